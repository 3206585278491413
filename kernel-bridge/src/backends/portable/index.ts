import type { FactorCache } from '../../numerics/cache/factor-cache';
import { PORTABLE } from '../../numerics/multigrid/portable-kernels';
import type { ISparseRoutines } from '../../numerics/sparse/system';
import type { Operation } from '../../operations';
import type { ICallContext } from '../../operations/support/definition';
import { type IBackend, runOperation } from '../backend';
import { reserveBeside } from '../memory';
import { portable } from './manifest';

/** Sparse solves by multigrid alone, with no native library. */
export class PortableBackend implements IBackend {
  constructor(cache: FactorCache) {
    this._routines = {
      place: { backend: portable.name, device: null },
      reserve: reserveBeside(cache),
      kernels: PORTABLE
    };
  }

  readonly version = `Node ${process.versions.node}`;

  run(operation: Operation, context: ICallContext): boolean {
    return runOperation(portable, this._routines, operation, context);
  }

  private readonly _routines: ISparseRoutines;
}
