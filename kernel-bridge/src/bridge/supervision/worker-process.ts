import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

import {
  WORKER_MEMORY_FD,
  WorkerMessage,
  type WorkerRequest,
  type WorkerResult,
  type WorkerSettings
} from '../../messages/worker';
import {
  ALLOCATOR_TUNING,
  crashOf,
  MemoryKills
} from '../../platform/processes';
import type { Handle, OnPhase, Problem } from '../../protocol/common';
import type { CacheStatus, HandleStatus } from '../../protocol/status';
import { handOver } from '../../system/children';
import { STOPPED_SECONDS, watchForStall, watchForStop } from './liveness';

/** What the bridge needs of a worker. */
export interface IWorker {
  /** `null` while no process runs, like `cache`, or while it is being closed. */
  readonly pid: number | null;
  readonly cache: CacheStatus | null;
  /** Once the process has ended, only those that failed. */
  readonly handles: HandleStatus[];
  /** In bytes, as last set. It outlives the process. */
  readonly cacheBudget: number;
  /** By back end, the calls that came straight from the kernel, as of the last reply. */
  readonly laneCalls: Record<string, number>;
  /**
   * Ask the worker, starting it if need be. Requests take turns. This never
   * rejects: a worker that dies, or passes a step's deadline, has refused.
   * Requests about the cache start no process.
   */
  request(request: WorkerRequest, onPhase?: OnPhase): Promise<WorkerResult>;
  /** Resolves when the process, if there is one, has freed all it had and is gone. */
  close(): Promise<void>;
  forgetFailures(): void;
}

/** The kernel's own settings of these win. */
const TUNING = {
  // Idle BLAS threads spin by default, which slows the kernel's own.
  OPENBLAS_THREAD_TIMEOUT: '22',
  KMP_BLOCKTIME: '1',
  GOMP_SPINCOUNT: '10000',
  ...ALLOCATOR_TUNING
};
const FULL_PRECISION = {
  NVIDIA_TF32_OVERRIDE: '0',
  CUBLAS_EMULATE_SINGLE_PRECISION: '0',
  CUBLAS_EMULATE_DOUBLE_PRECISION: '0'
};

const KEPT_OUTPUT = 2000;

/** Tending the cache, perhaps for another worker's sake, is not use. */
const UPKEEP = ['release', 'clear-cache', 'set-budget', 'ping'];

/** A worker process, replaced on the next request whenever it ends. */
export class WorkerProcess implements IWorker {
  constructor(options: WorkerProcess.IOptions) {
    this._options = options;
    this._memoryKills = options.memoryKills ?? new MemoryKills();
    this.cacheBudget = options.settings.cacheBudget;
  }

  cacheBudget: number;
  cache: CacheStatus | null = null;
  handles: HandleStatus[] = [];
  readonly laneCalls: Record<string, number> = {};

  get pid(): number | null {
    return this._closings ? null : (this._child?.pid ?? null);
  }

  request(request: WorkerRequest, onPhase?: OnPhase): Promise<WorkerResult> {
    const isUse = !UPKEEP.includes(request.type);
    if (request.type === 'set-budget') {
      this.cacheBudget = request.bytes;
    }
    return this._inTurn(async () => {
      this._onPhase = onPhase;
      if (isUse) {
        clearTimeout(this._idleTimer);
      } else if (!this._child) {
        return { type: 'done', reused: false };
      }
      const result = await this._ask((this._child ??= this._start()), request);
      if (result.type === 'refused' && result.endsWorker) {
        await this._kill();
      }
      const { idleSeconds } = this._options;
      if (isUse && idleSeconds !== null) {
        this._idleTimer = setTimeout(
          () => void this.close(),
          1000 * idleSeconds
        );
      }
      return result;
    });
  }

  close(): Promise<void> {
    this._closings++;
    return this._inTurn(async () => {
      if (this._child) {
        const failed = this.handles.filter(isFailed);
        await this._ask(this._child, { type: 'close' });
        this.handles = failed;
        await this._kill();
      }
      this._closings--;
    });
  }

  forgetFailures(): void {
    this.handles = this.handles.filter(each => !isFailed(each));
  }

  dispose(): void {
    this._child?.kill('SIGKILL');
  }

  private _inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this._queue.then(task);
    this._queue = result;
    return result;
  }

  private async _ask(
    child: ChildProcess,
    request: WorkerRequest
  ): Promise<WorkerResult> {
    this._memoryKills.reset();
    const watch = watchForStop(child.pid, () =>
      this._end(child, {
        cause: 'backend-error',
        message: `The worker was stopped by a signal for ${STOPPED_SECONDS} s.`
      })
    );
    const stall = watchForStall(child.pid, () =>
      this._end(child, {
        cause: 'worker-out-of-memory',
        message: `The worker stalled for ${STOPPED_SECONDS} s near its memory limit (ulimit).`
      })
    );
    try {
      return await new Promise(resolve => {
        this._settle = resolve;
        // If this fails the worker has gone, and its exit says more than the error.
        child.send(request, () => undefined);
      });
    } finally {
      clearInterval(watch);
      clearInterval(stall);
    }
  }

  /** A process stuck in a driver may never go, so this waits only so long. */
  private async _kill(): Promise<void> {
    const child = this._child;
    if (child) {
      const gone = once(child, 'exit', { signal: AbortSignal.timeout(5000) });
      this._end(child, {
        cause: 'backend-error',
        message: 'The worker was closed.'
      });
      await gone.catch(() => undefined);
    }
  }

  private _start(): ChildProcess {
    const { script, laneFd } = this._options;
    const memory = handOver(this._options.memory, WORKER_MEMORY_FD);
    const settings = {
      ...this._options.settings,
      cacheBudget: this.cacheBudget,
      memory: memory.handle,
      hasLane: laneFd !== undefined
    };
    const child = fork(script, [JSON.stringify(settings)], {
      execArgv: ['--expose-gc', '--no-flush-bytecode'],
      env: { ...TUNING, ...process.env, ...FULL_PRECISION },
      stdio: ['ignore', 'pipe', 'pipe', memory.stdio, 'ipc', laneFd ?? 'ignore']
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on(
        'data',
        chunk => (output = (output + String(chunk)).slice(-KEPT_OUTPUT))
      );
    }
    child.on('message', raw => {
      const { data: message } = WorkerMessage.safeParse(raw);
      if (child !== this._child) {
        return;
      }
      if (!message) {
        this._end(child, {
          cause: 'backend-error',
          message: 'The worker sent a malformed reply.'
        });
      } else if (message.type === 'step') {
        this._beginStep(child, message.doing);
      } else if (message.type === 'phase') {
        this._onPhase?.(message.phase, message.progress);
      } else {
        output = '';
        ({ cache: this.cache, handles: this.handles } = message);
        for (const [name, count] of Object.entries(message.laneCalls ?? {})) {
          this.laneCalls[name] = (this.laneCalls[name] ?? 0) + count;
        }
        this._settle?.(message.result);
      }
    });
    child.on('error', error =>
      this._end(child, {
        cause: 'backend-error',
        message: `The worker did not start: ${error.message}.`
      })
    );
    child.on('close', (code, signal) => {
      // Our copies and our cache may be to blame, so the original has its turn.
      if (
        signal === 'SIGKILL' &&
        child === this._child &&
        this._memoryKills.take()
      ) {
        const message = 'The system ran out of memory, and killed the worker.';
        return this._end(child, { cause: 'worker-out-of-memory', message });
      }
      const crash = signal ?? crashOf(code);
      const ending = crash
        ? `was ended by ${crash}`
        : `exited with code ${code}`;
      const during = this._step ? ` while ${this._step.doing}` : '';
      const lastWords = output.trim().split('\n').at(-1);
      this._end(child, {
        cause: 'native-crash',
        message:
          `The worker ${ending}${during}.` +
          (lastWords ? ` It last printed: ${lastWords}` : '')
      });
    });
    return child;
  }

  private _beginStep(child: ChildProcess, doing: string | null): void {
    const { stepSeconds } = this._options;
    const problem: Problem = {
      cause: 'native-hang',
      message: `The worker hung for ${stepSeconds} s while ${doing}.`
    };
    clearTimeout(this._step?.deadline);
    this._step = doing
      ? {
          doing,
          deadline: setTimeout(
            () => this._end(child, problem),
            1000 * stepSeconds
          )
        }
      : null;
  }

  private _end(child: ChildProcess, problem: Problem): void {
    if (child === this._child) {
      child.kill('SIGKILL');
      this._beginStep(child, null);
      this._child = this.cache = null;
      this.handles = this.handles.filter(isFailed);
      this._settle?.({ type: 'refused', problem });
      this._options.onEnd();
    }
  }

  private readonly _options: WorkerProcess.IOptions;
  private readonly _memoryKills: MemoryKills;
  private _child: ChildProcess | null = null;
  private _closings = 0;
  private _queue: Promise<unknown> = Promise.resolve();
  private _settle: ((result: WorkerResult) => void) | null = null;
  private _onPhase: OnPhase | undefined;
  private _step: { doing: string; deadline: NodeJS.Timeout } | null = null;
  private _idleTimer: NodeJS.Timeout | undefined;
}

export namespace WorkerProcess {
  export interface IOptions {
    script: string;
    settings: Omit<WorkerSettings, 'memory'>;
    memory: Handle;
    laneFd?: number;
    /** The deadline for loading a library or creating a handle. */
    stepSeconds: number;
    /** After this long with no request, it is closed. */
    idleSeconds: number | null;
    onEnd: () => void;
    memoryKills?: MemoryKills;
  }
}

function isFailed(handle: HandleStatus): boolean {
  return handle.state === 'failed';
}
