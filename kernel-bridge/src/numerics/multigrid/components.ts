/** Finding the unknowns of a node, such as three displacements, from the matrix alone. */
import type { ICsr } from '../sparse/csr';
import { sampledLines } from '../sparse/pattern';

const COUNTS = [6, 4, 3, 2];
/** Of the entries' sizes, the share that may be left in a sum that cancels. */
const CANCELLED = 1e-3;

/**
 * Moving one component as a whole exerts no force on another, so in each row the entries of
 * every other component cancel. The numbering, by node or by component, that shows this is taken.
 */
export function componentsOf(matrix: ICsr): Uint8Array {
  const { order } = matrix;
  const layouts = COUNTS.filter(count => order % count === 0).flatMap(count => [
    (i: number) => i % count,
    (i: number) => Math.floor((i * count) / order)
  ]);
  const layout = layouts.find(each => cancels(matrix, each));
  const components = new Uint8Array(order);
  return layout ? components.map((_, i) => layout(i)) : components;
}

function cancels(matrix: ICsr, layout: (i: number) => number): boolean {
  const { indptr, indices, data } = matrix;
  const lines = sampledLines(matrix, 64);
  const fitting = lines.filter(i => {
    const [sums, sizes] = [0, 0].map(() => new Float64Array(COUNTS[0]));
    for (let k = indptr[i]; k < indptr[i + 1]; k++) {
      sums[layout(indices[k])] += data[k];
      sizes[layout(indices[k])] += Math.abs(data[k]);
    }
    sums[layout(i)] = sizes[layout(i)] = 0;
    const size = Math.max(...sizes);
    return sums.every(sum => Math.abs(sum) < CANCELLED * size);
  });
  // Rows beside a boundary have lost some of their entries.
  return 2 * fitting.length > lines.length;
}
