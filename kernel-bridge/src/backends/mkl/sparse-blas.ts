/** Real matrices in MKL's sparse BLAS, which keeps pointers into their arrays. */
import koffi from 'koffi';

import type { IRows } from '../../numerics/multigrid/rows';
import { Refusal } from '../../numerics/refusal';
import { view } from '../../platform/native';
import { allocationFailed } from '../memory';
import type { Mkl } from './library';

const DESCRIPTION = koffi.struct('MklMatrixDescription', {
  type: 'int',
  mode: 'int',
  diag: 'int'
});
const GENERAL = { type: 20, mode: 42, diag: 50 };
const [ZERO_BASED, NOT_TRANSPOSED, ALLOC_FAILED] = [0, 10, 2];

const CREATE =
  'int mkl_sparse_d_create_csr(void *, int, int, int, void *, void *, void *, void *)';
const DESTROY = 'int mkl_sparse_destroy(void *)';
const MULTIPLY = `int mkl_sparse_d_mv(int, double, void *, ${DESCRIPTION.name}, void *, double, void *)`;
const PRODUCT = 'int mkl_sparse_spmm(int, void *, void *, void *)';
const EXPORT =
  'int mkl_sparse_d_export_csr(void *, void *, void *, void *, void *, void *, void *, void *)';

export class MklMatrix {
  constructor(mkl: Mkl, matrix: IRows) {
    const { rows, columns, indptr, indices, data } = matrix;
    const cell = new BigUint64Array(1);
    // prettier-ignore
    requireSuccess(mkl.call(0, CREATE, cell, ZERO_BASED, rows, columns, indptr, indptr.subarray(1), indices, data));
    [this._mkl, this._matrix, this.handle] = [mkl, matrix, cell[0]];
  }

  readonly handle: bigint;

  /** y = α A x + β y. */
  multiply(
    alpha: number,
    x: Float64Array,
    beta: number,
    y: Float64Array
  ): void {
    const size = this._matrix.data.length;
    // prettier-ignore
    requireSuccess(this._mkl.call(size, MULTIPLY, NOT_TRANSPOSED, alpha, this.handle, GENERAL, x, beta, y));
  }

  dispose(): void {
    this._mkl.call(0, DESTROY, this.handle);
  }

  private readonly _mkl: Mkl;
  private readonly _matrix: IRows;
}

export function galerkin(mkl: Mkl, r: IRows, a: IRows, p: IRows): IRows {
  const disposals: (() => void)[] = [];
  const given = (matrix: IRows): bigint => {
    const made = new MklMatrix(mkl, matrix);
    disposals.push(() => made.dispose());
    return made.handle;
  };
  const product = (left: bigint, right: bigint): bigint => {
    const cell = new BigUint64Array(1);
    // prettier-ignore
    requireSuccess(mkl.call(a.data.length, PRODUCT, NOT_TRANSPOSED, left, right, cell));
    disposals.push(() => mkl.call(0, DESTROY, cell[0]));
    return cell[0];
  };
  try {
    return copied(mkl, product(product(given(r), given(a)), given(p)));
  } finally {
    disposals.reverse().forEach(dispose => dispose());
  }
}

function copied(mkl: Mkl, handle: bigint): IRows {
  const [base, rows, columns] = [0, 0, 0].map(() => new Int32Array(1));
  const [starts, ends, indices, data] = [0, 0, 0, 0].map(
    () => new BigUint64Array(1)
  );
  // prettier-ignore
  requireSuccess(mkl.call(0, EXPORT, handle, base, rows, columns, starts, ends, indices, data));
  // A product's rows follow one another, so their ends say all.
  const indptr = new Int32Array(rows[0] + 1);
  indptr.set(new Int32Array(view(ends[0], 4 * rows[0])), 1);
  const count = indptr[rows[0]];
  return {
    rows: rows[0],
    columns: columns[0],
    indptr,
    indices: new Int32Array(view(indices[0], 4 * count)).slice(),
    data: new Float64Array(view(data[0], 8 * count)).slice()
  };
}

function requireSuccess(status: number): void {
  if (status === ALLOC_FAILED) {
    throw allocationFailed("MKL's sparse BLAS could not allocate.");
  }
  if (status !== 0) {
    throw new Refusal(
      'solver-failed',
      `MKL's sparse BLAS failed with status ${status}.`
    );
  }
}
