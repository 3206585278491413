/** All that multigrid asks of a library. */
import type { IRows } from './rows';

/** Only the kernels that made one know what it is. */
export type Vector = object;
export type Operator = object;

/** The matrices and vectors of one hierarchy, on the host or on a GPU. */
export interface IKernels<V = Vector, M = Operator> {
  /** The memory of all that it has made. */
  readonly bytes: number;
  /** It may keep the arrays. */
  operator(matrix: IRows): M;
  vector(length: number): V;
  write(from: Float64Array, to: V): void;
  read(from: V, to: Float64Array): void;
  /** y = α A x + β z, where `z` may be `y`. If β is zero, `z` is not read. */
  multiply(alpha: number, a: M, x: V, beta: number, z: V, y: V): void;
  /** y = α x + β y. If β is zero, `y` is not read. */
  combine(alpha: number, x: V, beta: number, y: V): void;
  dot(x: V, y: V): number;
  dispose(): void;
}

/** What a back end offers for iterating. */
export interface IKernelSet {
  /** Names the weights that price it. */
  name: 'threaded' | 'portable' | 'device';
  /** R A P on the host, where the library is quicker at it than TypeScript. */
  galerkin?: (r: IRows, a: IRows, p: IRows) => IRows;
  open(): IKernels;
}
