/** Multigrid's kernels on MKL's sparse and vector BLAS. */
import koffi from 'koffi';

import type { IKernels, IKernelSet } from '../../numerics/multigrid/kernels';
import { bytesOf, type IRows } from '../../numerics/multigrid/rows';
import type { Mkl } from './library';
import { galerkin, MklMatrix } from './sparse-blas';

const COMBINE =
  'void cblas_daxpby(int, double, void *, int, double, void *, int)';
const COPY = 'void cblas_dcopy(int, void *, int, void *, int)';
const DOT = 'double cblas_ddot(int, void *, int, void *, int)';

/** MKL's rounding may depend on where a vector starts. */
const ALIGNMENT = 64;

export function mklKernels(mkl: Mkl): IKernelSet {
  return {
    name: 'threaded',
    galerkin: (r, a, p) => galerkin(mkl, r, a, p),
    open: () => new MklKernels(mkl)
  };
}

class MklKernels implements IKernels<Float64Array, MklMatrix> {
  constructor(mkl: Mkl) {
    this._mkl = mkl;
  }

  bytes = 0;

  operator(matrix: IRows): MklMatrix {
    const made = new MklMatrix(this._mkl, matrix);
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
    this._mkl.call(to.length, COPY, to.length, from, 1, to, 1);
  }

  read(from: Float64Array, to: Float64Array): void {
    this.write(from, to);
  }

  multiply(
    alpha: number,
    a: MklMatrix,
    x: Float64Array,
    beta: number,
    z: Float64Array,
    y: Float64Array
  ): void {
    if (beta !== 0 && z !== y) {
      this.write(z, y);
    }
    a.multiply(alpha, x, beta, y);
  }

  combine(alpha: number, x: Float64Array, beta: number, y: Float64Array): void {
    this._mkl.call(y.length, COMBINE, y.length, alpha, x, 1, beta, y, 1);
  }

  dot(x: Float64Array, y: Float64Array): number {
    return this._mkl.call(x.length, DOT, x.length, x, 1, y, 1);
  }

  dispose(): void {
    this._operators.splice(0).forEach(each => each.dispose());
    this.bytes = 0;
  }

  private readonly _mkl: Mkl;
  private readonly _operators: MklMatrix[] = [];
}
