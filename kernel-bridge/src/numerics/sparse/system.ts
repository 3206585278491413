import type { FloatType } from '../../protocol/arrays';
import { sparseResidual } from '../checks/backward-error';
import {
  conditionLimit,
  nearlySingular,
  requireNormal
} from '../checks/condition';
import type { Symmetry } from '../dense/structure';
import { DTYPES } from '../dtypes';
import { direct, type IFactors } from '../factors';
import { LinearSystem } from '../linear-system';
import { least } from '../matrix';
import type { IKernelSet } from '../multigrid/kernels';
import { type IMultigrid, withMultigrid } from '../multigrid/method';
import { once } from '../once';
import { requireFinite } from '../refusal';
import type { IMethod, IOperator, IPlace } from '../solver';
import { byteLength, type ICsr, transpose } from './csr';
import { hasFloatingPart, hasNegativeTotal } from './line-sums';
import {
  equilibrate,
  hasPositiveDiagonal,
  isSymmetric,
  symmetryOf
} from './structure';

/** The two symmetries stand for an indefinite LDLᴴ or LDLᵀ factorization. */
export type SparseMethod = 'cholesky' | Symmetry | 'lu';

/** Fill-reducing orderings found for one pattern, by the library's name for each way to order it. */
export type Analysis = Map<string, Int32Array>;

export interface ISparseFactors extends IFactors {
  /**
   * Factor new values on the same pattern in this one's memory, and with its whole
   * analysis. This one is then gone, unless the result is `null`.
   */
  refactor?(matrix: ICsr, method: SparseMethod): ISparseFactors | null;
}

/** May use the analysis if it covers the method, and add to it if not. */
export type Factor = (
  matrix: ICsr,
  method: SparseMethod,
  analysis: Analysis
) => ISparseFactors;

/** What a back end offers for sparse systems: a way to factor, kernels to iterate with, or both. */
export interface ISparseRoutines {
  readonly place: IPlace;
  factor?: Factor;
  kernels?: IKernelSet;
  /** Throws a `Refusal` unless the host has this many bytes to spare. A library on the CPU has it. */
  reserve?: (bytes: number) => void;
  /** Why the library is slower here than it could be, as a sentence. */
  slowness?: string;
}

/** Pivoting adds fill to Cholesky's triangle, and LU has two triangles. */
const FOOTPRINTS: Record<SparseMethod, number> = {
  cholesky: 1,
  hermitian: 2,
  symmetric: 2,
  lu: 3
};

export function sparseSystem(
  ...problem: Parameters<typeof sparseProblem>
): LinearSystem {
  const { operator, methods } = sparseProblem(...problem);
  return new LinearSystem(operator, methods);
}

/**
 * A sparse matrix and the ways to solve with it, always in double precision: in single,
 * a solver that does not pivot freely has too few digits to refine its way back.
 *
 * @param stored The index and value arrays, read as rows whatever the format. They must have passed `validate`.
 */
export function sparseProblem(
  stored: ICsr,
  { format, dtype }: { format: 'csr' | 'csc'; dtype: FloatType },
  analysis: Analysis,
  { factor }: Pick<ISparseRoutines, 'factor'>,
  multigrid: IMultigrid | null = null
): { operator: IOperator; methods: IMethod[] } {
  requireFinite(stored.data, 'matrix');
  const flipped = isSymmetric(stored) ? stored : transpose(stored);
  const [a, aTransposed] =
    format === 'csr' ? [stored, flipped] : [flipped, stored];
  const scaling = equilibrate(a, aTransposed);
  requireNormal(Math.min(least(scaling.rows), least(scaling.columns)), dtype);
  const share = 1 / conditionLimit(dtype);
  if (
    hasFloatingPart(a, aTransposed, share) ||
    (a !== aTransposed && hasFloatingPart(aTransposed, a, share))
  ) {
    throw nearlySingular(conditionLimit(dtype), 'at least');
  }

  const symmetry = once(() => symmetryOf(a, aTransposed, scaling));
  const factoring = (
    method: SparseMethod,
    applies: () => boolean
  ): IMethod[] =>
    factor
      ? [
          direct({
            name: method === 'cholesky' || method === 'lu' ? method : 'ldl',
            footprint: FOOTPRINTS[method],
            applies,
            factor: () => factor(a, method, analysis)
          })
        ]
      : [];
  const methods = [
    factoring(
      'cholesky',
      () =>
        symmetry() === 'hermitian' &&
        hasPositiveDiagonal(a) &&
        !hasNegativeTotal(a)
    ),
    factoring('hermitian', () => symmetry() === 'hermitian'),
    factoring('symmetric', () => symmetry() === 'symmetric'),
    factoring('lu', () => true)
  ].flat();

  return {
    operator: {
      order: a.order,
      dtype: DTYPES[dtype].double,
      precision: dtype,
      bytes:
        (flipped === stored ? 1 : 2) * byteLength(stored) +
        2 * scaling.rows.byteLength,
      scaling,
      norm: scaling.norm,
      residual: (x, b, transposed) =>
        sparseResidual(transposed ? aTransposed : a, x, b)
    },
    methods: multigrid
      ? withMultigrid(methods, { a, flipped: aTransposed, scaling }, multigrid)
      : methods
  };
}
