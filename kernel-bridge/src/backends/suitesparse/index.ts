import { dirname } from 'node:path';

import type { FactorCache } from '../../numerics/cache/factor-cache';
import { PORTABLE } from '../../numerics/multigrid/portable-kernels';
import { Refusal } from '../../numerics/refusal';
import type { ISparseRoutines } from '../../numerics/sparse/system';
import type { Operation } from '../../operations';
import type { ICallContext } from '../../operations/support/definition';
import { ADVICE } from '../../platform/libraries';
import { type IBackend, runOperation } from '../backend';
import { reserveBeside } from '../memory';
import { Cholmod } from './cholmod';
import { findUmfpack, suitesparse } from './manifest';
import { Umfpack } from './umfpack';

/** Sparse solves on an installed SuiteSparse. Parts of it are GPL, so we never ship it. */
export class SuiteSparseBackend implements IBackend {
  /** @param path Of CHOLMOD. UMFPACK lies beside it. */
  constructor(path: string, cache: FactorCache) {
    const reserve = reserveBeside(cache);
    const cholmod = new Cholmod(path, reserve);
    const umfpackPath = findUmfpack(dirname(path));
    if (!umfpackPath) {
      throw new Error('UMFPACK is not beside it.');
    }
    const umfpack = new Umfpack(umfpackPath, reserve);
    this.version = cholmod.version;
    this._threadSetters = cholmod.library.threadSetters();
    this._routines = {
      place: { backend: suitesparse.name, device: null },
      reserve,
      // It has no threaded product of its own to offer.
      kernels: PORTABLE,
      slowness: cholmod.library.hasTunedBlas()
        ? undefined
        : `SuiteSparse is linked to a slow BLAS; ${ADVICE.fastBlas}`,
      factor: (matrix, method, analysis) => {
        switch (method) {
          case 'cholesky':
            return cholmod.factor(matrix, analysis);
          case 'lu':
            return umfpack.factor(matrix);
          default:
            // LU comes next.
            throw new Refusal(
              'solver-failed',
              'SuiteSparse has no LDLᵀ with pivoting.'
            );
        }
      }
    };
  }

  readonly version: string;

  run(operation: Operation, context: ICallContext): boolean {
    const { threads } = context.placement;
    if (threads) {
      this._threadSetters.forEach(set => set(threads));
    }
    return runOperation(suitesparse, this._routines, operation, context);
  }

  private readonly _routines: ISparseRoutines;
  private readonly _threadSetters: ((threads: number) => unknown)[];
}
