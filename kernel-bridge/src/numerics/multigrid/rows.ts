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
