/** A matrix as multigrid takes it: with a unit diagonal, and without its boundary conditions. */
import { probeVector } from '../checks/condition';
import type { ICsr } from '../sparse/csr';
import type { IGrid } from './coarsening';
import { componentsOf } from './components';
import { dot, multiply } from './portable-kernels';
import { diagonalOf, type IRows } from './rows';
import { unsuited } from './unsuited';

export interface INormalForm extends IGrid {
  diagonal: Float64Array;
  /** Factors that take a residual to this form, and a correction back. Both are zero for a pinned unknown. */
  inward: Float64Array;
  outward: Float64Array;
  /** The unknowns that an identity or penalty row decides, or that no other row refers to. */
  pinned: Int32Array;
  /** No entry has the sign of its row's diagonal. */
  hasOpposedLinks: boolean;
  /** Nearly enough for CG. */
  isSymmetric: boolean;
}

/** Between unit diagonals. Leaving out such a link changes the other rows by its square. */
const NEGLIGIBLE_LINK = 1e-6;
const NEGLIGIBLE_ASYMMETRY = 1e-9;

export function normalForm(matrix: ICsr, flipped: ICsr): INormalForm {
  const { order, indptr, indices, data } = matrix;
  const diagonal = diagonalOf(indptr, indices, data);
  const empty = diagonal.indexOf(0);
  if (empty >= 0) {
    throw unsuited(`needs a diagonal with no zero, and row ${empty} has one`);
  }
  const [smooth, inward, outward] = [0, 0, 0].map(
    () => new Float64Array(order)
  );
  takeRoots(diagonal, smooth, outward);
  const pinned = Int32Array.from(
    new Set(
      [...new Set([matrix, flipped])].flatMap(each =>
        unlinked(each.indptr, each.indices, each.data, outward)
      )
    )
  );
  pinned.forEach(i => (outward[i] = 0));
  const a = {
    rows: order,
    columns: order,
    indptr,
    indices,
    data: new Float64Array(data.length)
  };
  // prettier-ignore
  const hasOpposedLinks = normalize(indptr, indices, data, diagonal, inward, outward, a.data);
  return {
    a,
    smooth,
    components: componentsOf(matrix),
    diagonal,
    inward,
    outward,
    pinned,
    hasOpposedLinks,
    isSymmetric:
      (matrix === flipped && hasOneSign(diagonal)) || actsSymmetrically(a)
  };
}

function takeRoots(
  diagonal: Float64Array,
  roots: Float64Array,
  reciprocals: Float64Array
): void {
  for (let i = 0; i < diagonal.length; i++) {
    roots[i] = Math.sqrt(Math.abs(diagonal[i]));
    reciprocals[i] = 1 / roots[i];
  }
}

function unlinked(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  factors: Float64Array
): number[] {
  const found = [];
  for (let i = 0; i < factors.length; i++) {
    const end = indptr[i + 1];
    let k = indptr[i];
    while (
      k < end &&
      (indices[k] === i ||
        Math.abs(data[k]) * factors[i] * factors[indices[k]] < NEGLIGIBLE_LINK)
    ) {
      k++;
    }
    if (k === end) {
      found.push(i);
    }
  }
  return found;
}

/** Fills `inward` and `values`, and returns whether all links oppose their diagonals. */
function normalize(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  diagonal: Float64Array,
  inward: Float64Array,
  outward: Float64Array,
  values: Float64Array
): boolean {
  let isOpposed = true;
  for (let i = 0, k = 0; i < diagonal.length; i++) {
    const sign = diagonal[i] < 0 ? -1 : 1;
    const factor = (inward[i] = sign * outward[i]);
    for (const end = indptr[i + 1]; k < end; k++) {
      const j = indices[k];
      values[k] = j === i ? 1 : data[k] * factor * outward[j];
      isOpposed &&= j === i || sign * data[k] <= 0;
    }
  }
  return isOpposed;
}

function hasOneSign(values: Float64Array): boolean {
  let positive = 0;
  for (let i = 0; i < values.length; i++) {
    positive += values[i] > 0 ? 1 : 0;
  }
  return positive % values.length === 0;
}

/** Whether uᵀ A v equals vᵀ A u for arbitrary vectors. The patterns of A and Aᵀ need not agree. */
function actsSymmetrically({ rows, indptr, indices, data }: IRows): boolean {
  const both = probeVector('float64', 2 * rows).data as Float64Array;
  const [u, v] = [both.subarray(0, rows), both.subarray(rows)];
  const image = new Float64Array(rows);
  const form = (left: Float64Array, right: Float64Array): number => {
    multiply(1, indptr, indices, data, right, 0, image, image);
    return dot(left, image);
  };
  return (
    Math.abs(form(u, v) - form(v, u)) <= NEGLIGIBLE_ASYMMETRY * rows ** 0.5
  );
}
