import { Nvml } from '../../devices/nvml';
import type { FactorCache } from '../../numerics/cache/factor-cache';
import type { Kind, Operation } from '../../operations';
import type { ICallContext } from '../../operations/support/definition';
import { findCudaSets } from '../../platform/libraries';
import type { Installation } from '../../protocol/installation';
import type { Placement } from '../../protocol/placement';
import type { Device, HandleStatus } from '../../protocol/status';
import type { Rates } from '../../protocol/status';
import { formatBytes } from '../../system/bytes';
import type { CudaLibrary } from '../../system/nvidia';
import { type Guard, type IBackend, runOperation } from '../backend';
import { libraryFor } from '../manifest';
import {
  chooseSet,
  emptiestGpu,
  freeMemory,
  namedGpu,
  runnableSets
} from './choices';
import { AUTO_RESERVE, Context } from './context';
import { Driver, type IGpu } from './driver';
import { crowded } from './failures';
import { Handle } from './handle';
import { Libraries } from './libraries';
import { cuda } from './manifest';
import { measure } from './measure';
import { gpuRoutines } from './routines';

/** What a context and its handles may take, outside any allocation of ours. */
const CONTEXT_BYTES = 512 * 2 ** 20;

/** A GPU in use. */
interface IOpened {
  context: Context;
  handles: Map<string, Handle>;
  uses: number;
}

/** cuBLAS, cuSOLVER, cuSPARSE and cuDSS. Nothing is made on a device until a call needs it. */
export class CudaBackend implements IBackend {
  constructor({ path, installation, cache, guard }: CudaBackend.IOptions) {
    // The search may start a program, which is best done before the driver has threads.
    const installed = findCudaSets(installation);
    this._driver = new Driver(path);
    const sets = runnableSets(installed, this._driver);
    this._gpus = this._driver.gpus();
    const set = chooseSet(sets, this._gpus, this._driver);
    this._libraries = new Libraries(set, guard);
    this._cache = cache;
    this._guard = guard;
    this.version = `${set.major}, on a driver for ${this._driver.version}`;
  }

  readonly version: string;

  run(operation: Operation, call: ICallContext): boolean {
    const { device, handle } = this._enter(operation.kind, call.placement);
    return runOperation(
      cuda,
      gpuRoutines(device, handle, name => this._libraries.lack(name)),
      operation,
      call
    );
  }

  measure(placement: Placement): Rates {
    return this._guard('measuring the GPU', () =>
      measure(this._enter('product', placement).handle('cublas'))
    );
  }

  handles(): HandleStatus[] {
    const opened = [...this._opened.values()].flatMap(
      ({ context, handles, uses }) => [
        ...[...handles.values()].flatMap(handle => handle.status() ?? []),
        {
          library: 'context',
          device: context.gpu.id,
          path: this._driver.path,
          version: this._driver.version,
          state: 'ready' as const,
          created: 1,
          uses,
          lastError: null
        }
      ]
    );
    return [...opened, ...this._unopened.values()];
  }

  dispose(): void {
    this._opened.forEach(({ context }) => context.dispose());
    this._opened.clear();
  }

  private _enter(
    kind: Kind,
    placement: Placement
  ): { device: string; handle: (name: CudaLibrary, use?: string) => Handle } {
    // A missing library must not cost the device a context.
    const library = libraryFor(cuda, kind) as CudaLibrary;
    const canIterate =
      library === 'cudss' &&
      placement.method !== 'direct' &&
      !this._libraries.lack('cusparse');
    this._libraries.get(canIterate ? 'cusparse' : library);
    const gpu =
      namedGpu(this._gpus, placement.device, process.env.CUDA_DEVICE) ??
      this._defaultGpu();
    const opened = this._opened.get(gpu) ?? this._open(gpu, placement);
    const { context, handles } = opened;
    context.enter();
    context.isAuto = placement.isAuto;
    opened.uses++;
    const handle = (name: CudaLibrary, use = ''): Handle => {
      const found =
        handles.get(name + use) ??
        new Handle(this._libraries.get(name), context, this._guard);
      handles.set(name + use, found);
      return found;
    };
    return { device: gpu.id, handle };
  }

  /** The choice stays, or our own factorizations would drive us from one GPU to the next. */
  private _defaultGpu(): IGpu {
    if (!this._default || !this._opened.has(this._default)) {
      this._default =
        this._gpus.length > 1
          ? emptiestGpu(this._gpus, this._devices())
          : this._gpus[0];
    }
    return this._default;
  }

  private _open(gpu: IGpu, { isAuto }: Placement): IOpened {
    const free = isAuto ? freeMemory(gpu, this._devices()) : Infinity;
    if (free === null) {
      throw crowded(gpu, 'its free memory is unknown');
    }
    if (free < AUTO_RESERVE + CONTEXT_BYTES) {
      throw crowded(
        gpu,
        `less than ${formatBytes(AUTO_RESERVE)} would stay free`
      );
    }
    return this._guard('creating a CUDA context', () => {
      const context = this._contextOn(gpu);
      const opened = { context, handles: new Map(), uses: 0 };
      this._opened.set(gpu, opened);
      context.enter();
      this._cache.ceiling = Math.min(
        this._cache.ceiling,
        Math.floor(context.memory().total / 4)
      );
      return opened;
    });
  }

  /** A failure is kept as a handle's is, with the GPU's memory at its moment. */
  private _contextOn(gpu: IGpu): Context {
    try {
      this._unopened.delete(gpu);
      return new Context(this._driver, gpu, () => this._cache.evictOldest());
    } catch (error) {
      const memory = this._devices().find(({ id }) => id === gpu.id)?.memory;
      this._unopened.set(gpu, {
        library: 'context',
        device: gpu.id,
        path: this._driver.path,
        version: this._driver.version,
        state: 'failed',
        created: 0,
        uses: 0,
        lastError: error instanceof Error ? error.message : String(error),
        failure: { at: Date.now(), memory }
      });
      throw error;
    }
  }

  private _devices(): Device[] {
    return this._guard(
      'reading NVML',
      () => (this._nvml ??= Nvml.open())?.devices() ?? []
    );
  }

  private readonly _driver: Driver;
  private readonly _gpus: IGpu[];
  private readonly _libraries: Libraries;
  private readonly _cache: FactorCache;
  private readonly _guard: Guard;
  private readonly _unopened = new Map<IGpu, HandleStatus>();
  private readonly _opened = new Map<IGpu, IOpened>();
  private _default: IGpu | null = null;
  private _nvml: Nvml | null = null;
}

export namespace CudaBackend {
  export interface IOptions {
    /** Of the driver's library. */
    path: string;
    installation: Installation;
    cache: FactorCache;
    guard: Guard;
  }
}
