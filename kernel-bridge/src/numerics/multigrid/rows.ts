/** The rectangular sparse matrices of a hierarchy. The loops take only arrays, which V8 compiles once. */

/** By rows, whose columns are distinct and in any order. */
export interface IRows {
  rows: number;
  columns: number;
  indptr: Int32Array;
  indices: Int32Array;
  data: Float64Array;
}

export function transposed(a: IRows): IRows {
  const result = {
    rows: a.columns,
    columns: a.rows,
    indptr: new Int32Array(a.columns + 1),
    indices: new Int32Array(a.indices.length),
    data: new Float64Array(a.indices.length)
  };
  // prettier-ignore
  scatter(a.indptr, a.indices, a.data, result.indptr, result.indices, result.data);
  return result;
}

function scatter(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  starts: Int32Array,
  rows: Int32Array,
  values: Float64Array
): void {
  for (let k = 0; k < indices.length; k++) {
    starts[indices[k] + 1]++;
  }
  for (let j = 1; j < starts.length; j++) {
    starts[j] += starts[j - 1];
  }
  const next = starts.slice();
  for (let i = 0, k = 0; i < indptr.length - 1; i++) {
    for (const end = indptr[i + 1]; k < end; k++) {
      const target = next[indices[k]]++;
      rows[target] = i;
      values[target] = data[k];
    }
  }
}

/** `null` if it would have more than `most` entries. */
export function product(a: IRows, b: IRows, most: number): IRows | null {
  const indptr = new Int32Array(a.rows + 1);
  // Pages that are never written take no memory, which spares a pass for counting.
  const room = Math.ceil(Math.min(most, a.rows * b.columns)) + b.columns;
  const [indices, data] = [new Int32Array(room), new Float64Array(room)];
  const places = new Int32Array(b.columns).fill(-1);
  // prettier-ignore
  const count = accumulate(a.indptr, a.indices, a.data, b.indptr, b.indices, b.data, indptr, indices, data, places);
  return count < 0
    ? null
    : {
        rows: a.rows,
        columns: b.columns,
        indptr,
        indices: indices.subarray(0, count),
        data: data.subarray(0, count)
      };
}

/** Gustavson's method. Returns the number of entries, or −1 once a row might not fit. */
function accumulate(
  aStarts: Int32Array,
  aColumns: Int32Array,
  aValues: Float64Array,
  bStarts: Int32Array,
  bColumns: Int32Array,
  bValues: Float64Array,
  starts: Int32Array,
  columns: Int32Array,
  values: Float64Array,
  places: Int32Array
): number {
  let count = 0;
  for (let i = 0, k = 0; i < starts.length - 1; i++) {
    if (count + places.length > columns.length) {
      return -1;
    }
    const first = count;
    for (const end = aStarts[i + 1]; k < end; k++) {
      const factor = aValues[k];
      const last = bStarts[aColumns[k] + 1];
      for (let m = bStarts[aColumns[k]]; m < last; m++) {
        const j = bColumns[m];
        const place = places[j];
        if (place < first) {
          places[j] = count;
          columns[count] = j;
          values[count++] = factor * bValues[m];
        } else {
          values[place] += factor * bValues[m];
        }
      }
    }
    starts[i + 1] = count;
  }
  return count;
}

/** Zero where none is stored. */
export function diagonalOf(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array
): Float64Array {
  const diagonal = new Float64Array(indptr.length - 1);
  for (let i = 0; i < diagonal.length; i++) {
    for (let k = indptr[i], end = indptr[i + 1]; k < end; k++) {
      if (indices[k] === i) {
        diagonal[i] = data[k];
        break;
      }
    }
  }
  return diagonal;
}

/** Multiply rows and columns by factors, in place. */
export function rescale(
  { indptr, indices, data }: IRows,
  rows: Float64Array | null,
  columns: Float64Array | null
): void {
  for (let i = 0, k = 0; i < indptr.length - 1; i++) {
    const factor = rows ? rows[i] : 1;
    for (const end = indptr[i + 1]; k < end; k++) {
      data[k] *= columns ? factor * columns[indices[k]] : factor;
    }
  }
}

export function bytesOf({ indptr, indices, data }: IRows): number {
  return indptr.byteLength + indices.byteLength + data.byteLength;
}
