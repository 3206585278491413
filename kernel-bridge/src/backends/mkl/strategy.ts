/**
 * Minimum degree is several times quicker to find than nested dissection. On a
 * 2-D mesh it is as good, and on a 3-D one it can triple the factorization.
 */
import { looksPlanar } from '../../numerics/cost/glance';
import type { ICsr } from '../../numerics/sparse/csr';
import { graphWidth, isFlat } from '../../numerics/sparse/graph-width';
import { hasLeadingDiagonal } from '../../numerics/sparse/structure';
import type { SparseMethod } from '../../numerics/sparse/system';

/** Values of PARDISO's `iparm[1]`. */
export const Ordering = {
  minimumDegree: 0,
  serialDissection: 2,
  dissection: 3
};

/** Past this many operations per stored entry, analysing again is the lesser cost. */
const MOST_WORK_COUNTED = 25_000;
const MOST_ORDER_FOR_LU = 30_000;

/** One core's seconds for a stored entry, and for a unit of the width's cube. */
const SECONDS = { entry: 3e-7, cube: 1e-9 };
/**
 * After a product, the kernel's BLAS threads spin for about this long. Threads
 * that must wait for one another behind those make a short job several times longer.
 */
const SPINNING_SECONDS = 0.08;

/** Whether large entries must first move to the diagonal, since pivots are chosen almost statically. */
export function needsMatching(matrix: ICsr, method: SparseMethod): boolean {
  return method === 'lu' ? !hasLeadingDiagonal(matrix) : method !== 'cholesky';
}

export interface IStrategy {
  /** `null` where one is known. */
  ordering: number | null;
  isShort: boolean;
}

export function strategyFor(
  matrix: ICsr,
  method: SparseMethod,
  isMatched: boolean,
  isOrdered: boolean
): IStrategy {
  const entries = matrix.indices.length;
  const leastSeconds = entries * SECONDS.entry;
  const width =
    isOrdered && leastSeconds > SPINNING_SECONDS ? 0 : graphWidth(matrix);
  // For LU, the time of PARDISO's minimum degree grows much faster than the matrix.
  const isQuick =
    method === 'cholesky' || (!isMatched && matrix.order <= MOST_ORDER_FOR_LU);
  return {
    ordering: isOrdered
      ? null
      : isQuick && (isFlat(matrix, width) || looksPlanar(matrix))
        ? Ordering.minimumDegree
        : Ordering.dissection,
    isShort: leastSeconds + width ** 3 * SECONDS.cube <= SPINNING_SECONDS
  };
}

/** Judge minimum degree by the operations that its analysis counted. One that overflowed is negative. */
export function isGoodEnough({ indices }: ICsr, operations: number): boolean {
  return operations >= 0 && operations <= MOST_WORK_COUNTED * indices.length;
}
