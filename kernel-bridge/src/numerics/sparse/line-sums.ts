/** What the sums of a matrix's rows prove, before any factorization. */
import { magnitude } from '../dtypes';
import type { ICsr } from './csr';

/**
 * Whether some rows refer only to one another and each sum to zero, as in a Laplacian with
 * no boundary or a Markov chain. Under any scaling, the condition number is then at least 1 / `share`.
 */
export function hasFloatingPart(
  matrix: ICsr,
  transposed: ICsr,
  share: number
): boolean {
  const { order, width, indptr, indices, data } = matrix;
  const isTied = new Uint8Array(order);
  const queue = new Int32Array(order);
  let end = 0;
  for (let i = 0; i < order; i++) {
    let real = 0;
    let imaginary = 0;
    let size = 0;
    let k = indptr[i];
    // In a mesh nearly every row's first link is to a row that is tied already, which spares the search.
    const leans =
      k < indptr[i + 1] && isTied[indices[k]] && data[k * width] !== 0;
    for (const last = leans ? k : indptr[i + 1]; k < last; k++) {
      real += data[k * width];
      imaginary += width === 2 ? data[2 * k + 1] : 0;
      size += magnitude(data, k, width);
    }
    if (
      leans ||
      !(Math.abs(real) + Math.abs(imaginary) < share * size && size < Infinity)
    ) {
      isTied[i] = 1;
      queue[end++] = i;
    }
  }
  const { indptr: starts, indices: rows, data: values } = transposed;
  for (let next = 0; next < end && end < order; next++) {
    const column = queue[next];
    for (let k = starts[column]; k < starts[column + 1]; k++) {
      if (!isTied[rows[k]] && magnitude(values, k, width) > 0) {
        isTied[rows[k]] = 1;
        queue[end++] = rows[k];
      }
    }
  }
  return end < order;
}

/** The sum of all entries. Below zero, a Hermitian matrix is not positive definite. */
export function hasNegativeTotal({ width, data }: ICsr): boolean {
  let total = 0;
  let size = 0;
  for (let k = 0; k < data.length; k += width) {
    total += data[k];
    size += Math.abs(data[k]);
  }
  return total < -1e-8 * size;
}
