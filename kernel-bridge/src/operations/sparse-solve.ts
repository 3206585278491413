/** Sparse solves, checked, with factors, hierarchies and orderings that are reused. */
import * as z from 'zod';

import type {
  IFactored,
  IMatrixKey,
  Likeness
} from '../numerics/cache/factor-cache';
import { fingerprint } from '../numerics/cache/fingerprint';
import { Choice } from '../numerics/cost/choice';
import { once } from '../numerics/once';
import {
  type Analysis,
  type Factor,
  type ISparseFactors,
  type ISparseRoutines,
  sparseSystem
} from '../numerics/sparse/system';
import { Sparse } from '../protocol/arrays';
import { History, Ordering } from '../protocol/cost';
import { defineOperation, type ICallContext } from './support/definition';
import {
  heldFactors,
  SOLVE_FIELDS,
  solveByHandle,
  solveWith
} from './support/solving';
import { entries, sizeOf, work } from './support/work';

/** The least that our copies, and a library's ordering, take for each stored entry. */
const BYTES = { copies: 24, ordering: 56 };

const schema = z.object({
  kind: z.literal('sparse-solve'),
  matrix: Sparse.nullable(),
  ordering: Ordering.optional(),
  /** With it, the call may be left to the kernel. */
  history: History.optional(),
  ...SOLVE_FIELDS
});
type SparseSolve = z.infer<typeof schema>;

export const sparseSolve = defineOperation(schema, {
  traits: {
    storage: 'sparse',
    keepsRounding: false,
    factoredEntries: ({ matrix }) => (matrix ? entries(matrix.data) : 0),
    heldFactors
  },
  threshold: {
    small: 2000,
    askFrom: 20_000,
    waitFrom: 50_000,
    staysInKernelBelow: 0
  },
  cost: {
    // The fill is unknown before the analysis. This is that of a 2-D mesh, the least favourable.
    onGpu: ({ matrix }) =>
      matrix && {
        ...work(matrix.data, 2 * entries(matrix.data) ** 1.5, 0.1),
        isSingle: false
      },
    // Only the worker sees the pattern, so it does the weighing.
    gainsOnCpu: () => true,
    originalBytes: () => 0
  },
  check: 'residual',
  selfTests: {
    'sparse solve (general)': 'scipy.sparse.linalg.spsolve(banded(general), b)',
    'sparse solve (positive)':
      'scipy.sparse.linalg.spsolve(banded(positive), b)'
  },
  run
});

function run(
  routines: ISparseRoutines,
  operation: SparseSolve,
  context: ICallContext
): boolean {
  const { matrix } = operation;
  if (!matrix) {
    return solveByHandle(routines.place, operation, context);
  }
  const { operands, cache, placement } = context;
  const [indptr, indices] = [matrix.indptr, matrix.indices].map(each =>
    operands.integers(each)
  );
  const { data, dtype, width } = operands.matrix(matrix.data);
  const shared = { order: indptr.length - 1, width, indptr, indices, data };
  let pattern: string | undefined;
  const likeness = (): Likeness => ({
    ...routines.place,
    format: matrix.format,
    dtype,
    variant: '',
    pattern: (pattern ??= [indptr, indices].map(fingerprint).join())
  });
  const isRepeatable = !placement.isAuto && routines.place.device === null;
  const isHeld = operation.handle !== null;
  const choice = new Choice(shared, {
    routines,
    record: () => cache.recordOf(likeness()),
    ordering: operation.ordering ?? 'columns',
    history: (placement.method !== 'multigrid' && operation.history) || null,
    columns: operation.system && sizeOf(operation.system.x)[1],
    isRepeat: placement.isRepeat,
    isAuto: placement.isAuto,
    forced: placement.method,
    keptBytes: isHeld ? Infinity : isRepeatable ? 0 : cache.budget
  });

  if (placement.isScreening) {
    try {
      // Factors in the cache cost nothing, whatever they would have cost.
      if (!(
        placement.isRepeat &&
        cache.hasOrder(shared.order) &&
        cache.predecessorOf(likeness())
      )) {
        choice.screen();
      }
      return false;
    } finally {
      context.quote = choice.quote;
    }
  }

  const plan = once(() => choice.plan());
  // A method that takes over in a later call is neither weighed nor given another's factors.
  let isFirstCall = true;
  const factor = (key: IMatrixKey): IFactored => {
    const budget = plan();
    const predecessor = cache.predecessorOf(key);
    const analysis = predecessor?.analysis ?? (new Map() as Analysis);
    const aggregates = predecessor?.aggregates ?? [];
    const [isAnalysed, finest] = [analysis.size > 0, aggregates.at(0)];
    const { factor: byLibrary, kernels, reserve } = routines;
    reserve?.(BYTES.copies * width * indices.length);
    const stored = {
      ...shared,
      indptr: indptr.slice(),
      indices: indices.slice(),
      data: new Float64Array(data)
    };
    const latest: IFactored['latest'] = {};
    const factorBy: Factor | undefined =
      byLibrary &&
      ((a, method) => {
        let recycled: ISparseFactors | null = null;
        if (isFirstCall && placement.mayDecline) {
          choice.admit(method);
          recycled = cache.recycle(
            key,
            spare => spare.latest?.factors?.refactor?.(a, method) ?? null
          );
        }
        reserve?.(BYTES.ordering * indices.length);
        return (latest.factors = recycled ?? byLibrary(a, method, analysis));
      });
    const multigrid =
      kernels && placement.method !== 'direct'
        ? { kernels, aggregates, budget, reserve, onEffort: choice.learner() }
        : null;
    return {
      system: sparseSystem(
        stored,
        { format: matrix.format, dtype },
        analysis,
        { factor: factorBy },
        multigrid
      ),
      analysis,
      aggregates,
      reusedAnalysis: budget
        ? !!finest && finest === aggregates[0]
        : isAnalysed,
      // When multigrid yields to factors depends on all that was solved with it.
      followsOthers: budget
        ? placement.isAuto || isHeld
        : isAnalysed && placement.isAuto,
      latest,
      quote: choice.quote
    };
  };
  try {
    // The method decides the rounding, so a repeatable call shares only a system of its own plan.
    const method = placement.method ?? (isRepeatable && plan() && 'multigrid');
    const key = {
      ...likeness(),
      values: [fingerprint(data), method || '', method && isHeld ? 'held' : '']
        .join(' ')
        .trim()
    };
    const found = cache.obtain(
      { key, factor: () => factor(key), isRepeatable },
      operation.handle
    );
    choice.quote ??= found.quote ?? null;
    const reused = solveWith(found, operation, context);
    choice.succeeded();
    return reused;
  } catch (error) {
    throw choice.failed(error);
  } finally {
    isFirstCall = false;
    context.quote = choice.quote;
  }
}
