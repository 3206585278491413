import koffi, { type LibraryHandle } from 'koffi';

import { isNearLimit } from '../../platform/processes';
import { timeNative } from '../../system/native-time';
import { allocationFailed, onReturningMemory } from '../memory';

const LP64_INTERFACE = 0;
const NO_MEMORY = -2;
/** What PARDISO's analysis may take for each byte of the matrix's values. */
const ANALYSIS_SHARE = 10;
/** With fewer numbers to read, waking a second thread costs more than it saves. */
const FEWEST_FOR_THREADS = 50_000;

/** The arguments of `pardiso`, all by reference. */
type Pardiso = (...args: (ArrayBufferView | null)[]) => void;

type Routine = (...args: unknown[]) => unknown;

/** The few functions of MKL that PARDISO and multigrid need. */
export class Mkl {
  constructor(path: string) {
    this._library = koffi.load(path);
    // Our indices have 32 bits, whatever MKL_INTERFACE_LAYER says.
    this._library.func('int MKL_Set_Interface_Layer(int)')(LP64_INTERFACE);
    const pardiso = this._library.func(
      'pardiso',
      'void',
      Array<string>(16).fill('void *')
    );
    this.pardiso = (...args) => {
      timeNative(() => void pardiso(...args));
      requireAllocated(args);
    };
    onReturningMemory(this._library.func('void MKL_Free_Buffers()'));

    this._setThreads = this._library.func('void MKL_Set_Num_Threads(int)');
    this._mostThreads = this.threads = this._library.func(
      'int MKL_Get_Max_Threads()'
    )() as number;

    const text = Buffer.alloc(256);
    this._library.func('void MKL_Get_Version_String(void *, int)')(
      text,
      text.length - 1
    );
    this.version =
      /Version (\d[\d.]*)/.exec(text.toString('latin1'))?.[1] ?? 'unknown';
  }

  readonly version: string;
  readonly pardiso: Pardiso;
  /** How many the present call may use. */
  threads: number;
  /** The present call must round as it would with an empty cache. */
  isRepeatable = false;

  /** MKL's own variables, such as MKL_NUM_THREADS, remain a limit. */
  limitThreads(limit: number | null): void {
    this.threads = Math.min(limit ?? Infinity, this._mostThreads);
  }

  /**
   * Call one of its functions by its C prototype.
   *
   * @param size About how many numbers it reads.
   */
  call(size: number, prototype: string, ...args: unknown[]): number {
    const routine = this._bound.get(prototype) ?? this._library.func(prototype);
    this._bound.set(prototype, routine);
    this.useThreads(size < FEWEST_FOR_THREADS ? 1 : this.threads);
    return timeNative(() => routine(...args) as number);
  }

  useThreads(count: number): void {
    if (count !== this._inUse) {
      this._setThreads((this._inUse = count));
    }
  }

  private _inUse = 0;
  private readonly _bound = new Map<string, Routine>();
  private readonly _setThreads: (count: number) => void;
  private readonly _mostThreads: number;
  /** Garbage collection would unload the library. */
  private readonly _library: LibraryHandle;
}

/** PARDISO also reports no memory for some tiny matrices, so it is believed only near a limit. */
function requireAllocated(args: Parameters<Pardiso>): void {
  const [values, settings, status] = [
    args[6],
    args[11],
    args[15]
  ] as Int32Array[];
  if (status[0] === NO_MEMORY) {
    const estimate = 1024 * (settings[15] + settings[16]);
    if (isNearLimit(estimate + ANALYSIS_SHARE * values.byteLength)) {
      throw allocationFailed('PARDISO could not allocate.');
    }
  }
}
