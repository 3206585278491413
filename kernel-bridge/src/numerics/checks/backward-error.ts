/** How far a problem must move for a given answer to solve it exactly. */
import type { FloatType } from '../../protocol/arrays';
import { DTYPES, type Floats, magnitude } from '../dtypes';
import { largest, Matrix } from '../matrix';
import { Refusal } from '../refusal';
import type { ICsr } from '../sparse/csr';
import { Workspace } from '../workspace';

export interface IResidual {
  /** b − A x, in Fortran order. */
  residual: Matrix;
  /** The backward error of the worst column; NaN for an answer that is not finite. */
  error: number;
  /** Some row passed only because its terms vanish. It may yet gain from refinement. */
  isLenient?: boolean;
}

/** Up to this backward error, refinement has nothing to gain. */
export function settledError(dtype: FloatType): number {
  return 16 * DTYPES[dtype].epsilon;
}

/** Stable solvers stay well below this, on any matrix. */
export function isAcceptable(error: number, dtype: FloatType): boolean {
  return error <= 256 * DTYPES[dtype].epsilon;
}

export function failedCheck(subject: string, error: number): Refusal {
  return new Refusal(
    'answer-doubtful',
    Number.isFinite(error)
      ? `${subject} failed its check, with a backward error of ${error.toExponential(0)}.`
      : `${subject} gave NaN or infinity.`
  );
}

/** A scale that overflowed proves nothing, so it must not pass as a small error. */
function ratio(residual: number, scale: number): number {
  return Number.isFinite(scale) ? residual && residual / scale : NaN;
}

/**
 * The residual against |A| |x| + |b|, in the 1-norm. Like partial pivoting,
 * that does not depend on how the columns are scaled.
 *
 * @param columnSums Of the magnitudes in A.
 */
export function normwiseError(
  residual: Matrix,
  columnSums: Float64Array,
  x: Matrix,
  b: Matrix
): number {
  const bSizes = b.sums().columns;
  const errors = residual.sums().columns.map((size, j) => {
    const column = x.column(j);
    let terms = bSizes[j];
    for (let i = 0; i < x.rows; i++) {
      terms += columnSums[i] * magnitude(column, i, x.width);
    }
    return ratio(size, terms);
  });
  return largest(errors);
}

/**
 * Whether each row's residual is settled against that row's own terms, so that
 * large unknowns hide no error in small ones. A few terms usually prove it.
 */
export function holdsInEveryRow(
  a: Matrix,
  x: Matrix,
  b: Matrix,
  residual: Matrix
): boolean {
  const { data, rows, width } = a;
  const [down, across] = [a.at(1, 0) / width, a.at(0, 1) / width];
  const limit = settledError(x.dtype);
  for (let column = 0; column < b.columns; column++) {
    const [xs, bs, rs] = [x, b, residual].map(each => each.column(column));
    for (let i = 0; i < rows; i++) {
      const needed = magnitude(rs, i, width) / limit;
      let terms = magnitude(bs, i, width);
      for (let step = 0; step < rows && terms < needed; step++) {
        const j = (i + step) % rows;
        terms +=
          magnitude(data, i * down + j * across, width) *
          magnitude(xs, j, width);
      }
      if (!(terms >= needed)) {
        return false;
      }
    }
  }
  return true;
}

const [residuals, rowTerms] = [new Workspace(), new Workspace()];

/**
 * Row by row, so that one huge row, such as a penalty, cannot hide the others.
 * Only a row that says "zero", and whose terms are all rounding noise beside
 * the whole answer, is measured against that: no solver could do better there.
 * The residual is valid until the next call.
 */
export function sparseResidual(matrix: ICsr, x: Matrix, b: Matrix): IResidual {
  const { order, width, indptr, indices, data } = matrix;
  const residual = new Matrix(
    residuals.take(b.data.length),
    b.dtype,
    order,
    b.columns
  );
  const subtract = width === 1 ? subtractReal : subtractComplex;
  const terms = rowTerms.take(order);
  let error = 0;
  let isLenient = false;
  for (let column = 0; column < b.columns; column++) {
    const [xs, bs, rs] = [x, b, residual].map(each => each.column(column));
    subtract(indptr, indices, data, xs, bs, rs, terms);
    const found = worstRow(indptr, data, xs, bs, rs, terms);
    error = Math.max(error, found[0]);
    isLenient ||= found[1] > 0;
  }
  return { residual, error, isLenient };
}

// The loops below take only arrays. Code that reads our objects is compiled
// anew after each garbage collection, and runs ten times slower meanwhile.

const { epsilon: EPSILON, smallest: SMALLEST } = DTYPES.float64;

/** rs = bs − A xs, and terms = |bs| + |A| |xs|. */
export function subtractReal(
  indptr: Int32Array,
  indices: Int32Array,
  data: Floats,
  xs: Floats,
  bs: Floats,
  rs: Floats,
  terms: Floats
): void {
  for (let i = 0, k = 0; i < terms.length; i++) {
    let sum = 0;
    let size = Math.abs(bs[i]);
    for (const end = indptr[i + 1]; k < end; k++) {
      const term = data[k] * xs[indices[k]];
      sum += term;
      size += Math.abs(term);
    }
    rs[i] = bs[i] - sum;
    terms[i] = size;
  }
}

function subtractComplex(
  indptr: Int32Array,
  indices: Int32Array,
  data: Floats,
  xs: Floats,
  bs: Floats,
  rs: Floats,
  terms: Floats
): void {
  for (let i = 0, k = 0; i < terms.length; i++) {
    let real = 0;
    let imaginary = 0;
    let size = magnitude(bs, i, 2);
    for (const end = indptr[i + 1]; k < end; k++) {
      const j = indices[k];
      real += data[2 * k] * xs[2 * j] - data[2 * k + 1] * xs[2 * j + 1];
      imaginary += data[2 * k] * xs[2 * j + 1] + data[2 * k + 1] * xs[2 * j];
      size += magnitude(data, k, 2) * magnitude(xs, j, 2);
    }
    rs[2 * i] = bs[2 * i] - real;
    rs[2 * i + 1] = bs[2 * i + 1] - imaginary;
    terms[i] = size;
  }
}

/** The largest error of a row, and how many rows passed only because their terms vanish. */
function worstRow(
  indptr: Int32Array,
  data: Floats,
  xs: Floats,
  bs: Floats,
  rs: Floats,
  terms: Floats
): Float64Array {
  const width = xs.length === terms.length ? 1 : 2;
  const found = new Float64Array(2);
  let xSize = -1;
  for (let i = 0; i < terms.length; i++) {
    const size = magnitude(rs, i, width);
    // Nearly every row ends here, with no division: it is not the worst, and needs no leniency.
    if (
      terms[i] < Infinity &&
      size <= found[0] * terms[i] &&
      (size <= EPSILON * terms[i] || magnitude(bs, i, width) !== 0)
    ) {
      continue;
    }
    let error = ratio(size, terms[i] + SMALLEST);
    if (error > EPSILON && magnitude(bs, i, width) === 0) {
      xSize = xSize < 0 ? largestMagnitude(xs, width) : xSize;
      let rowSize = 0;
      for (let k = indptr[i]; k < indptr[i + 1]; k++) {
        rowSize += magnitude(data, k, width);
      }
      if (terms[i] < 100 * EPSILON * (rowSize * xSize)) {
        error = ratio(size, rowSize * xSize);
        found[1]++;
      }
    }
    // NaN must stay once it is there.
    if (error > found[0] || Number.isNaN(error)) {
      found[0] = error;
    }
  }
  return found;
}

function largestMagnitude(values: Floats, width: number): number {
  let most = 0;
  for (let i = 0; i < values.length / width; i++) {
    const size = magnitude(values, i, width);
    most = size > most || Number.isNaN(size) ? size : most;
  }
  return most;
}
