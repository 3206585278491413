/** Calls that are often far slower than another way to the same answer. */
import { eigenResidual } from './advice/eigenproblems';
import { residualOf, rightSideOf } from './advice/measures';
import { type Piece, py, recall } from './code';
import type { IAttempt } from './diagnosis';
import { largestIn, moduleFor, NUMPY, SPARSE, SPARSE_LINALG } from './dialect';
import { recognise } from './known-calls';
import { isArray, type Operand } from './operand';

export interface IRewrite {
  /** Patterns by which the kernel knows to ask: for the function's own name, and for the cell. */
  signs: { callee: string; cell: string };
  /** The call is the left side of the product that is rewritten. */
  isInProduct?: boolean;
  /** `null` if the call is not of this kind after all. */
  of(call: Operand): IRewritten | null;
}

export interface IRewritten {
  title: string;
  /** None where the operands are unknown. */
  attempts: Omit<IAttempt, 'title'>[];
  /** What to say where the gain cannot be measured. Without it, nothing is said then. */
  usually?: string;
}

export const REWRITES: Partial<Record<string, IRewrite>> = {
  inverse: {
    signs: { callee: 'inv|inverse', cell: '' },
    isInProduct: true,
    of: withNoInverse
  },
  densified: {
    signs: { callee: 'solve', cell: String.raw`\.to(array|dense)\(` },
    of: keptSparse
  },
  smallest: {
    signs: { callee: 'eigsh?', cell: `['"]SM['"]` },
    of: shiftInverted
  },
  iterations: {
    signs: { callee: 'cgs?|bicg(stab)?|l?gmres|minres|(tf)?qmr', cell: '' },
    of: solvedAtOnce
  }
};

export const REWRITE_SIGNS = Object.entries(REWRITES).map(([name, each]) => ({
  name,
  ...each?.signs,
  isInProduct: each?.isInProduct ?? false
}));

function withNoInverse(call: Operand): IRewritten | null {
  const title =
    'Solve the system, in place of multiplying by the inverse: that is less work, and more accurate.';
  const usually =
    '`solve(A, b)` is usually faster than `inv(A) @ b`, and more accurate.';
  if (recognise(call)?.task === 'inverse') {
    return { title, attempts: [], usually };
  }
  const [left, side] =
    call.form === 'method'
      ? [call.head, call.argument(0)]
      : [call.argument(0), call.argument(1)];
  const inverse = left && recognise(left);
  if (inverse?.task !== 'inverse' || inverse.changes.length || !side) {
    return null;
  }
  const { matrix } = inverse;
  // With a stack, a vector on the right is read differently.
  const isPlain =
    matrix.shape.length === 2 && [1, 2].includes(side.shape.length);
  const code = matrix.isSparse
    ? py`${SPARSE_LINALG}.spsolve(${matrix}, ${side})`
    : py`${moduleFor(matrix)}.linalg.solve(${matrix}, ${side})`;
  const keepsType =
    !side.isSparse &&
    !(matrix.isSparse && side.shape[1] === 1) &&
    [matrix, side].every(
      each => each.array?.library !== 'pandas' && !each.is('matrix')
    );
  return {
    title,
    attempts:
      isPlain && keepsType ? [{ code, measure: residualOf(matrix, side) }] : [],
    usually
  };
}

function keptSparse(call: Operand): IRewritten | null {
  const known = recognise(call);
  if (known?.task !== 'solve' || !known.second || known.matrix.isSparse) {
    return null;
  }
  const { matrix: dense, second: side } = known;
  const isConverted = ['toarray', 'todense'].includes(dense.callee);
  const matrix = isConverted && dense.head ? dense.head : dense;
  const sparse = py`${SPARSE}.csc_array(${matrix})`;
  const solved = py`${SPARSE_LINALG}.spsolve(${sparse}, ${side})`;
  const isPlain =
    ['numpy', 'scipy'].includes(matrix.array?.library ?? '') &&
    matrix.shape.length === 2 &&
    side.array?.library === 'numpy' &&
    !side.is('matrix') &&
    !known.changes.length;
  const measure = residualOf(matrix, side);
  return {
    title: 'Keep the matrix sparse, and solve with `spsolve`.',
    attempts: isPlain
      ? [
          side.shape[1] === 1
            ? {
                code: py`${solved}[:, None]`,
                measure: {
                  ...measure,
                  of: x => measure.of(matrix.isSparse ? py`${x}[:, 0]` : x)
                }
              }
            : { code: solved, measure }
        ]
      : [],
    usually: isConverted
      ? '`spsolve` on a large sparse matrix is usually much faster than `solve` on its dense copy.'
      : undefined
  };
}

function shiftInverted(call: Operand): IRewritten | null {
  const known = recognise(call);
  const which = call.argument(4, 'which');
  if (
    known?.task !== 'sparse-eigen' ||
    which?.scalar !== 'SM' ||
    call.argument(3, 'sigma') ||
    call.argument(null, 'mode')
  ) {
    return null;
  }
  const { matrix } = known;
  // A singular matrix, such as a graph's Laplacian, has no inverse at zero.
  const shifts = [0, py`-1e-9 * ${largestIn(matrix)}`];
  return {
    title:
      'Find the smallest eigenvalues by shift-invert: give `sigma`, and leave out `which`. They may come in another order.',
    attempts: isArray(matrix)
      ? shifts.map(sigma => ({
          code: recall(call, { set: { which: null, maxiter: null, sigma } }),
          measure: eigenResidual(call, matrix)
        }))
      : [],
    usually: matrix.is('LinearOperator')
      ? undefined
      : '`sigma=0` usually finds the smallest eigenvalues far sooner than `which="SM"`.'
  };
}

function solvedAtOnce(call: Operand): IRewritten | null {
  const known = recognise(call);
  const side = known?.second;
  if (
    known?.task !== 'iterative' ||
    call.library !== 'scipy' ||
    !known.matrix.isSparse ||
    !isArray(side) ||
    call.argument(null, 'callback')
  ) {
    return null;
  }
  const { matrix, name } = known;
  const exact = residualOf(matrix, side);
  const probe = py`(2 + ${NUMPY}.cos(${NUMPY}.arange(${matrix.shape[0]}.0) ** 2))`;
  const code: Piece = py`(${SPARSE_LINALG}.spsolve(${matrix}.tocsr(), ${rightSideOf(matrix, side)}), 0)`;
  return {
    title: `Use \`spsolve\` in place of \`${name}\`, in a routed cell: it factors the matrix, or iterates by multigrid.`,
    attempts: [
      {
        code,
        measure: { ...exact, of: result => exact.of(py`${result}[0]`) },
        // A singular matrix has many solutions, and each method finds another.
        guard: () =>
          py`${NUMPY}.allclose(${matrix} @ ${SPARSE_LINALG}.spsolve(${matrix}.tocsr(), ${probe}), ${probe}, atol=1e-3)`
      }
    ]
  };
}
