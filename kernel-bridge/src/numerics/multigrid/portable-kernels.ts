/** The kernels in TypeScript, on one thread. */
import type { IKernels, IKernelSet } from './kernels';
import { bytesOf, type IRows } from './rows';

export class PortableKernels implements IKernels<Float64Array, IRows> {
  bytes = 0;

  operator(matrix: IRows): IRows {
    this.bytes += bytesOf(matrix);
    return matrix;
  }

  vector(length: number): Float64Array {
    this.bytes += length * Float64Array.BYTES_PER_ELEMENT;
    return new Float64Array(length);
  }

  write(from: Float64Array, to: Float64Array): void {
    to.set(from);
  }

  read(from: Float64Array, to: Float64Array): void {
    to.set(from);
  }

  multiply(
    alpha: number,
    { indptr, indices, data }: IRows,
    x: Float64Array,
    beta: number,
    z: Float64Array,
    y: Float64Array
  ): void {
    multiply(alpha, indptr, indices, data, x, beta, z, y);
  }

  combine(alpha: number, x: Float64Array, beta: number, y: Float64Array): void {
    combine(alpha, x, beta, y);
  }

  dot(x: Float64Array, y: Float64Array): number {
    return dot(x, y);
  }

  dispose(): void {
    this.bytes = 0;
  }
}

export const PORTABLE: IKernelSet = {
  name: 'portable',
  open: () => new PortableKernels()
};

export function multiply(
  alpha: number,
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  x: Float64Array,
  beta: number,
  z: Float64Array,
  y: Float64Array
): void {
  for (let i = 0, k = 0; i < y.length; i++) {
    const end = indptr[i + 1];
    let even = 0;
    let odd = 0;
    for (; k < end - 1; k += 2) {
      even += data[k] * x[indices[k]];
      odd += data[k + 1] * x[indices[k + 1]];
    }
    if (k < end) {
      even += data[k] * x[indices[k]];
      k++;
    }
    y[i] = alpha * (even + odd) + (beta === 0 ? 0 : beta * z[i]);
  }
}

function combine(
  alpha: number,
  x: Float64Array,
  beta: number,
  y: Float64Array
): void {
  for (let i = 0; i < y.length; i++) {
    y[i] = alpha * x[i] + (beta === 0 ? 0 : beta * y[i]);
  }
}

export function dot(x: Float64Array, y: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) {
    sum += x[i] * y[i];
  }
  return sum;
}
