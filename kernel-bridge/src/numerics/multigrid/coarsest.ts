import type { IRows } from './rows';

/** By Gauss–Jordan with partial pivoting. A product with it needs no kernel of its own, and no trip to the host. */
export function inverted({ rows: n, indptr, indices, data }: IRows): IRows {
  const lines = Array.from({ length: n }, (_, i) => {
    const line = new Float64Array(2 * n);
    for (let k = indptr[i]; k < indptr[i + 1]; k++) {
      line[indices[k]] = data[k];
    }
    line[n + i] = 1;
    return line;
  });
  for (let j = 0; j < n; j++) {
    for (let i = j + 1; i < n; i++) {
      if (Math.abs(lines[i][j]) > Math.abs(lines[j][j])) {
        [lines[i], lines[j]] = [lines[j], lines[i]];
      }
    }
    for (let i = 0; i < n; i++) {
      if (i !== j) {
        subtract(lines[i], lines[i][j] / lines[j][j], lines[j], j);
      }
    }
  }
  return {
    rows: n,
    columns: n,
    indptr: new Int32Array(n + 1).map((_, i) => i * n),
    indices: new Int32Array(n * n).map((_, k) => k % n),
    data: new Float64Array(n * n).map((_, k) => {
      const i = Math.floor(k / n);
      return lines[i][n + (k % n)] / lines[i][i];
    })
  };
}

function subtract(
  line: Float64Array,
  factor: number,
  pivotLine: Float64Array,
  from: number
): void {
  for (let k = from; k < line.length; k++) {
    line[k] -= factor * pivotLine[k];
  }
}
