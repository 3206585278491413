import type { FactorCache } from '../../numerics/cache/factor-cache';
import type { ISparseRoutines } from '../../numerics/sparse/system';
import type { Operation } from '../../operations';
import type { ICallContext } from '../../operations/support/definition';
import { type IBackend, runOperation } from '../backend';
import { reserveBeside } from '../memory';
import { PardisoFactors } from './factors';
import { mklKernels } from './kernels';
import { Mkl } from './library';
import { mkl as manifest } from './manifest';
import { refusingOversize } from './oversize';

/** Sparse solves on MKL PARDISO. */
export class MklBackend implements IBackend {
  constructor(path: string, cache: FactorCache) {
    const mkl = (this._mkl = new Mkl(path));
    const reserve = reserveBeside(cache);
    this.version = mkl.version;
    this._routines = {
      place: { backend: manifest.name, device: null },
      reserve,
      kernels: mklKernels(mkl),
      factor: refusingOversize(
        (...args) => new PardisoFactors(mkl, reserve, ...args)
      )
    };

    // MKL loads its threading and compute layers on first use, and exits if
    // one is missing. That must count as a failure to load.
    const one = {
      indptr: Int32Array.of(0, 1),
      indices: Int32Array.of(0),
      data: Float64Array.of(1)
    };
    const matrix = { order: 1, width: 1, ...one } as const;
    new PardisoFactors(
      mkl,
      () => undefined,
      matrix,
      'cholesky',
      new Map()
    ).dispose();
  }

  readonly version: string;

  run(operation: Operation, context: ICallContext): boolean {
    this._mkl.limitThreads(context.placement.threads);
    this._mkl.isRepeatable = !context.placement.isAuto;
    return runOperation(manifest, this._routines, operation, context);
  }

  private readonly _mkl: Mkl;
  private readonly _routines: ISparseRoutines;
}
