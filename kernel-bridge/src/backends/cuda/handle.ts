import { Refusal } from '../../numerics/refusal';
import type { HandleFailure, HandleStatus } from '../../protocol/status';
import { formatBytes } from '../../system/bytes';
import type { CArgument } from '../../system/c-library';
import { timeNative } from '../../system/native-time';
import { LIBRARY_NAMES } from '../../system/nvidia';
import type { Guard } from '../backend';
import type { Context } from './context';
import { CUBLAS, CUDSS_BY_VERSION } from './declarations';
import { FREE_MEMORY, statusName } from './failures';
import { cudssVersion, type ILoaded } from './libraries';

/** What a handle may take for its own workspace. */
const HANDLE_BYTES = 128 * 2 ** 20;

const LIFE_CYCLES = {
  cublas: { create: 'cublasCreate_v2', destroy: 'cublasDestroy_v2' },
  cusolver: { create: 'cusolverDnCreate', destroy: 'cusolverDnDestroy' },
  cusparse: { create: 'cusparseCreate', destroy: 'cusparseDestroy' },
  cudss: { create: 'cudssCreate', destroy: 'cudssDestroy' }
};

/** A library's one handle in one context. It lasts as long as the context. */
export class Handle {
  constructor(
    readonly loaded: ILoaded,
    readonly context: Context,
    guard: Guard
  ) {
    this._guard = guard;
  }

  /** The handle for one more use, created if this is the first. */
  use(): bigint {
    // Asked for, a handle is tried whatever is free: its own failure says the most.
    if (this._pointer === null && this.context.isAuto) {
      this.context.requireFree(HANDLE_BYTES);
    }
    this._pointer ??= this._guard(
      `creating a ${LIBRARY_NAMES[this.loaded.name]} handle`,
      () => this._create()
    );
    this._uses++;
    return this._pointer;
  }

  /** Call one of the library's functions. Throws a `Refusal` unless it succeeds. */
  call(name: string, ...args: CArgument[]): void {
    this._require(name, this._statusOf(name, args));
  }

  /** The same, but the answer is `false` if the library does not support what is asked. */
  callIfSupported(name: string, ...args: CArgument[]): boolean {
    const status = this._statusOf(name, args);
    if (statusName(status, this.loaded.constants).includes('NOT_SUPPORTED')) {
      return false;
    }
    this._require(name, status);
    return true;
  }

  /** `null` until it has been tried. */
  status(): HandleStatus | null {
    if (this._pointer === null && this._lastError === null) {
      return null;
    }
    return {
      library: this.loaded.name,
      device: this.context.gpu.id,
      path: this.loaded.path,
      version: this.loaded.version,
      state: this._pointer === null ? 'failed' : 'ready',
      created: this._created,
      uses: this._uses,
      lastError: this._lastError,
      failure: this._failure
    };
  }

  private _statusOf(name: string, args: CArgument[]): number {
    return timeNative(() => this.loaded.library.call(name, ...args));
  }

  private _require(name: string, status: number): void {
    if (status === 0) {
      return;
    }
    const { seen } = this._record(name, status);
    if (seen.includes('ALLOC_FAILED')) {
      throw new Refusal(
        'gpu-out-of-memory',
        `The GPU is out of memory: ${seen}`,
        { fix: FREE_MEMORY }
      );
    }
    // cuDSS also fails for a structurally singular matrix, so the next back end must settle the blame.
    const cause = name === 'cudssExecute' ? 'solver-failed' : 'gpu-error';
    throw new Refusal(
      seen.includes('ARCH_MISMATCH') ? 'unsupported-gpu-arch' : cause,
      seen
    );
  }

  private _create(): bigint {
    const { name, library, version } = this.loaded;
    const { create, destroy } = LIFE_CYCLES[name];
    const cell = new BigUint64Array(1);
    const status = library.call(create, cell);
    if (status !== 0) {
      // A pointer that it wrote all the same is never used, unless the library asks to have it destroyed.
      if (
        cell[0] !== 0n &&
        name === 'cudss' &&
        CUDSS_BY_VERSION[cudssVersion(version)].destroysFailedHandle
      ) {
        library.call(destroy, cell[0]);
      }
      const { seen, free, total } = this._record(create, status);
      throw new Refusal(
        'handle-create-failed',
        `A ${LIBRARY_NAMES[name]} handle could not be created, with ${formatBytes(free)} of ${formatBytes(total)} free: ${seen}`,
        free < 2 ** 29 ? { fix: FREE_MEMORY } : {}
      );
    }
    this._created++;
    return this.context.keeping(resources => {
      resources.defer(() => library.call(destroy, cell[0]));
      if (name === 'cublas') {
        // This mode keeps full precision: no TF32.
        this.call(
          'cublasSetMathMode',
          cell[0],
          CUBLAS.constants.CUBLAS_DEFAULT_MATH
        );
      }
      return cell[0];
    });
  }

  /** Keeps an error with the GPU's memory at its moment. */
  private _record(
    name: string,
    status: number
  ): { seen: string; free: number; total: number } {
    const seen = `${name} returned ${statusName(status, this.loaded.constants)}.`;
    this._lastError = seen;
    this._failure = { at: Date.now() };
    // A sticky error would be the real cause, and only the driver tells of it.
    this.context.synchronize();
    const { free, total } = this.context.memory();
    this._failure.memory = { total, used: total - free };
    return { seen, free, total };
  }

  private readonly _guard: Guard;
  private _pointer: bigint | null = null;
  private _created = 0;
  private _uses = 0;
  private _failure: HandleFailure | undefined;
  private _lastError: string | null = null;
}
