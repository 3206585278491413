/** The coarse matrix R A P, one row at a time, so that no product of two is ever stored. */
import { sampledLines } from '../sparse/pattern';
import type { IRows } from './rows';

const SAMPLED_ROWS = 128;

/** Numbers that are summed by column. */
interface IAccumulator {
  /** Where each column's sum is, if that is at or past the row's start. */
  places: Int32Array;
  columns: Int32Array;
  values: Float64Array;
}

function accumulator(columns: number, room: number): IAccumulator {
  return {
    places: new Int32Array(columns).fill(-1),
    columns: new Int32Array(room),
    values: new Float64Array(room)
  };
}

/** Appends the product of some entries with a matrix as one row from `first`, and returns where it ends. */
function appendRow(
  from: number,
  to: number,
  rows: Int32Array,
  factors: Float64Array,
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  first: number,
  places: Int32Array,
  columns: Int32Array,
  values: Float64Array
): number {
  let count = first;
  for (let k = from; k < to; k++) {
    const factor = factors[k];
    for (let m = indptr[rows[k]], end = indptr[rows[k] + 1]; m < end; m++) {
      const j = indices[m];
      const place = places[j];
      if (place < first) {
        places[j] = count;
        columns[count] = j;
        values[count++] = factor * data[m];
      } else {
        values[place] += factor * data[m];
      }
    }
  }
  return count;
}

function forget({ places, columns }: IAccumulator, count: number): void {
  for (let k = 0; k < count; k++) {
    places[columns[k]] = -1;
  }
}

/** Gives a function that appends one row of R A P. */
function rowsOf(
  r: IRows,
  a: IRows,
  p: IRows
): (row: number, first: number, into: IAccumulator) => number {
  const half = accumulator(a.columns, a.columns);
  return (row, first, { places, columns, values }) => {
    // prettier-ignore
    const count = appendRow(
      r.indptr[row], r.indptr[row + 1], r.indices, r.data, a.indptr, a.indices, a.data,
      0, half.places, half.columns, half.values
    );
    forget(half, count);
    // prettier-ignore
    return appendRow(0, count, half.columns, half.values, p.indptr, p.indices, p.data, first, places, columns, values);
  };
}

/** About how many entries R A P has, from some of its rows. */
export function galerkinSize(r: IRows, a: IRows, p: IRows): number {
  const append = rowsOf(r, a, p);
  const one = accumulator(p.columns, p.columns);
  let total = 0;
  const rows = new Set(sampledLines({ order: r.rows }, SAMPLED_ROWS));
  for (const row of rows) {
    const count = append(row, 0, one);
    forget(one, count);
    total += count;
  }
  return (total / rows.size) * r.rows;
}

/** @param size About how many entries it has. */
export function galerkin(r: IRows, a: IRows, p: IRows, size: number): IRows {
  const append = rowsOf(r, a, p);
  const indptr = new Int32Array(r.rows + 1);
  const all = accumulator(p.columns, Math.ceil(1.25 * size) + p.columns);
  for (let row = 0; row < r.rows; row++) {
    if (indptr[row] + p.columns > all.columns.length) {
      const { columns, values } = accumulator(0, 2 * all.columns.length);
      columns.set(all.columns);
      values.set(all.values);
      Object.assign(all, { columns, values });
    }
    indptr[row + 1] = append(row, indptr[row], all);
  }
  return {
    rows: r.rows,
    columns: p.columns,
    indptr,
    indices: all.columns.subarray(0, indptr[r.rows]),
    data: all.values.subarray(0, indptr[r.rows])
  };
}
