/** Refusing a sparse matrix whose analysis alone could exhaust the memory. */
import { ownMemoryLeft } from '../../devices/memory-left';
import { runUntil } from '../../numerics/phases';
import type { ICsr } from '../../numerics/sparse/csr';
import { hasLeadingDiagonal } from '../../numerics/sparse/structure';
import { patternAmong, sweep } from '../../numerics/sparse/subgraph';
import type { Factor } from '../../numerics/sparse/system';
import { OutOfMemory } from '../memory';

/** Each trial has this many times the nodes of the one before. */
const GROWTH = 1.5;

/** @param factor Reserves memory between its analysis and its factoring. */
export function refusingOversize(factor: Factor): Factor {
  return (matrix, method, analysis) => {
    if (analysis.size === 0 && mayNotFit(matrix.order, matrix)) {
      tryParts(factor, matrix, method === 'lu');
    }
    return factor(matrix, method, analysis);
  };
}

/**
 * Where a graph has no small cuts, as a network has none, PARDISO's analysis
 * takes minutes and up to a tenth of the factors' memory. So growing parts
 * are analysed first, and the first that does not fit ends the call.
 */
function tryParts(factor: Factor, matrix: ICsr, isLu: boolean): void {
  const { nodes, widest } = sweep(matrix);
  // Moving entries to the diagonal gives another graph, which may have far less fill.
  if (!mayNotFit(widest, matrix) || (isLu && !hasLeadingDiagonal(matrix))) {
    return;
  }
  const sizes = [];
  for (let n = nodes.length / GROWTH; mayNotFit(n, matrix); n /= GROWTH) {
    sizes.unshift(Math.ceil(n));
  }
  for (const size of sizes) {
    const part = patternAmong(matrix, nodes.subarray(0, size));
    try {
      runUntil('factoring', () => factor(part, 'cholesky', new Map()));
    } catch (error) {
      throw error instanceof OutOfMemory
        ? new OutOfMemory(error.needed, error.left, 'more than')
        : error;
    }
  }
}

/** Whether a dense triangle of this order is too large. */
function mayNotFit(order: number, { width }: ICsr): boolean {
  const bytes = 4 * width * order ** 2;
  return order > 1 && bytes > ownMemoryLeft(bytes);
}
