/** Multigrid's kernels on MKL's sparse and vector BLAS. */
import koffi from 'koffi';

import type { IKernels } from '../../numerics/multigrid/kernels';
import { bytesOf, type IRows } from '../../numerics/multigrid/rows';
import { Refusal } from '../../numerics/refusal';
import { timeNative } from '../../system/native-time';
import type { Mkl } from './library';

const DESCRIPTION = koffi.struct('MklMatrixDescription', {
  type: 'int',
  mode: 'int',
  diag: 'int'
});
const GENERAL = { type: 20, mode: 42, diag: 50 };
const [ZERO_BASED, NOT_TRANSPOSED] = [0, 10];

const CREATE =
  'int mkl_sparse_d_create_csr(void *, int, int, int, void *, void *, void *, void *)';
const DESTROY = 'int mkl_sparse_destroy(void *)';
const MULTIPLY = `int mkl_sparse_d_mv(int, double, void *, ${DESCRIPTION.name}, void *, double, void *)`;
const COMBINE =
  'void cblas_daxpby(int, double, void *, int, double, void *, int)';
const COPY = 'void cblas_dcopy(int, void *, int, void *, int)';
const DOT = 'double cblas_ddot(int, void *, int, void *, int)';

/** With fewer numbers to read, waking a second thread costs more than it saves. */
const FEWEST_FOR_THREADS = 50_000;
/** MKL's rounding may depend on where a vector starts. */
const ALIGNMENT = 64;

interface IOperator {
  handle: bigint;
  /** MKL keeps pointers into its arrays. */
  matrix: IRows;
}

export class MklKernels implements IKernels<Float64Array, IOperator> {
  constructor(mkl: Mkl) {
    this._mkl = mkl;
  }

  bytes = 0;

  operator(matrix: IRows): IOperator {
    const { rows, columns, indptr, indices, data } = matrix;
    const cell = new BigUint64Array(1);
    // prettier-ignore
    requireSuccess(
      this._call(0, CREATE, cell, ZERO_BASED, rows, columns, indptr, indptr.subarray(1), indices, data)
    );
    const made = { handle: cell[0], matrix };
    this._operators.push(made);
    this.bytes += bytesOf(matrix);
    return made;
  }

  vector(length: number): Float64Array {
    const buffer = new ArrayBuffer(8 * length + ALIGNMENT);
    const past = Number(koffi.address(buffer) % BigInt(ALIGNMENT));
    this.bytes += buffer.byteLength;
    return new Float64Array(buffer, ALIGNMENT - past, length);
  }

  write(from: Float64Array, to: Float64Array): void {
    this._call(to.length, COPY, to.length, from, 1, to, 1);
  }

  read(from: Float64Array, to: Float64Array): void {
    this.write(from, to);
  }

  multiply(
    alpha: number,
    { handle, matrix }: IOperator,
    x: Float64Array,
    beta: number,
    z: Float64Array,
    y: Float64Array
  ): void {
    if (beta !== 0 && z !== y) {
      this.write(z, y);
    }
    // prettier-ignore
    requireSuccess(
      this._call(matrix.data.length, MULTIPLY, NOT_TRANSPOSED, alpha, handle, GENERAL, x, beta, y)
    );
  }

  combine(alpha: number, x: Float64Array, beta: number, y: Float64Array): void {
    this._call(y.length, COMBINE, y.length, alpha, x, 1, beta, y, 1);
  }

  dot(x: Float64Array, y: Float64Array): number {
    return this._call(x.length, DOT, x.length, x, 1, y, 1);
  }

  dispose(): void {
    for (const { handle } of this._operators.splice(0)) {
      this._call(0, DESTROY, handle);
    }
    this.bytes = 0;
  }

  private _call(size: number, prototype: string, ...args: unknown[]): number {
    const mkl = this._mkl;
    mkl.useThreads(size < FEWEST_FOR_THREADS ? 1 : mkl.threads);
    return timeNative(() => mkl.bind(prototype)(...args));
  }

  private readonly _mkl: Mkl;
  private readonly _operators: IOperator[] = [];
}

function requireSuccess(status: number): void {
  if (status !== 0) {
    throw new Refusal(
      'solver-failed',
      `MKL's sparse BLAS failed with status ${status}.`
    );
  }
}
