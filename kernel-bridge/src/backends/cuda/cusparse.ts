/** Multigrid's kernels on a GPU. Only dot products come back to the host during an iteration. */
import type { IKernels } from '../../numerics/multigrid/kernels';
import type { IRows } from '../../numerics/multigrid/rows';
import type { CArgument } from '../../system/c-library';
import type { Resources } from './context';
import { CUSPARSE } from './declarations';
import type { Handle } from './handle';

const C = CUSPARSE.constants;

interface IVector {
  length: number;
  address: bigint;
  descriptor: bigint;
}

interface IOperator {
  descriptor: bigint;
  /** Its size is known once there are vectors to multiply. */
  workspace?: bigint;
}

export class GpuKernels implements IKernels<IVector, IOperator> {
  constructor(sparse: Handle, blas: Handle) {
    [this._sparse, this._blas] = [sparse, blas];
    [this._sparseHandle, this._blasHandle] = [sparse.use(), blas.use()];
    this._resources = sparse.context.open();
  }

  get bytes(): number {
    return this._resources.bytes;
  }

  operator({ rows, columns, indptr, indices, data }: IRows): IOperator {
    const arrays = [indptr, indices, data].map(each =>
      this._resources.upload(each)
    );
    // prettier-ignore
    const descriptor = this._describe(
      'cusparseCreateCsr', 'cusparseDestroySpMat', rows, columns, indices.length, ...arrays,
      C.CUSPARSE_INDEX_32I, C.CUSPARSE_INDEX_32I, C.CUSPARSE_INDEX_BASE_ZERO, C.CUDA_R_64F
    );
    return { descriptor };
  }

  vector(length: number): IVector {
    const address = this._resources.allocate(8 * length);
    // prettier-ignore
    const descriptor = this._describe('cusparseCreateDnVec', 'cusparseDestroyDnVec', length, address, C.CUDA_R_64F);
    return { length, address, descriptor };
  }

  write(from: Float64Array, to: IVector): void {
    this._resources.upload(from, to.address);
  }

  read(from: IVector, to: Float64Array): void {
    this._resources.download(from.address, to);
  }

  multiply(
    alpha: number,
    a: IOperator,
    x: IVector,
    beta: number,
    z: IVector,
    y: IVector
  ): void {
    if (beta !== 0 && z !== y) {
      this.combine(1, z, 0, y);
    }
    // prettier-ignore
    const args = [
      this._sparseHandle, C.CUSPARSE_OPERATION_NON_TRANSPOSE, Float64Array.of(alpha), a.descriptor,
      x.descriptor, Float64Array.of(beta), y.descriptor, C.CUDA_R_64F, C.CUSPARSE_SPMV_ALG_DEFAULT
    ];
    if (a.workspace === undefined) {
      const size = new BigUint64Array(1);
      this._sparse.call('cusparseSpMV_bufferSize', ...args, size);
      a.workspace = this._resources.allocate(Number(size[0]));
    }
    this._sparse.call('cusparseSpMV', ...args, a.workspace);
  }

  combine(alpha: number, x: IVector, beta: number, y: IVector): void {
    const call = (name: string, ...args: CArgument[]): void =>
      this._blas.call(name, this._blasHandle, y.length, ...args, y.address, 1);
    const scale = (factor: number): void => {
      if (factor !== 1) {
        call('cublasDscal_v2', Float64Array.of(factor));
      }
    };
    if (beta === 0) {
      call('cublasDcopy_v2', x.address, 1);
      scale(alpha);
    } else {
      scale(beta);
      call('cublasDaxpy_v2', Float64Array.of(alpha), x.address, 1);
    }
  }

  dot(x: IVector, y: IVector): number {
    const result = new Float64Array(1);
    // prettier-ignore
    this._blas.call('cublasDdot_v2', this._blasHandle, x.length, x.address, 1, y.address, 1, result);
    return result[0];
  }

  dispose(): void {
    this._resources.dispose();
  }

  private _describe(
    create: string,
    destroy: string,
    ...args: CArgument[]
  ): bigint {
    const cell = new BigUint64Array(1);
    this._sparse.call(create, cell, ...args);
    this._resources.defer(() =>
      this._sparse.loaded.library.call(destroy, cell[0])
    );
    return cell[0];
  }

  private readonly _sparse: Handle;
  private readonly _blas: Handle;
  private readonly _sparseHandle: bigint;
  private readonly _blasHandle: bigint;
  private readonly _resources: Resources;
}
