import { MANIFESTS } from '../backends/manifests';
import type { Outcome, KernelRequest } from '../messages/kernel';
import { sampleHost } from '../platform/machine';
import type { Mode } from '../protocol/common';
import { LEASE_SECONDS } from '../protocol/cost';
import type { Installation } from '../protocol/installation';
import type { Action, Effect } from '../protocol/monitor-messages';
import type { CacheStatus, Device, Status } from '../protocol/status';
import { CallLog } from './call-log';
import { RedoneCalls } from './redone-calls';
import { Router } from './router';
import { defaultCacheBudget } from './settings';
import { BackendState } from './supervision/backend-state';
import { CudaLibraries } from './supervision/cuda-libraries';
import { FailureHolders } from './supervision/failure-holders';
import type { IWorker } from './supervision/worker-process';

/** Answers one kernel's requests, one at a time. */
export class Bridge {
  constructor(options: Bridge.IOptions) {
    const { installation, workers } = options;
    this._options = options;
    this._backends = MANIFESTS.map(
      manifest =>
        new BackendState(
          manifest,
          installation,
          workers[manifest.device === 'gpu' ? 'cuda' : 'cpu']
        )
    );
    this._router = new Router(this._backends, options.onActivity);
    this._holders = new FailureHolders(options.sampleGpus, options.onActivity);
    this._redone = new RedoneCalls(options.sampleGpus);
    this._libraries = new CudaLibraries(installation);
  }

  /** Resolves to the reply, or to `null` for a request that gets none. */
  async handle(
    request: KernelRequest
  ): Promise<
    | Outcome
    | Status
    | { done: true }
    | { pid: number | null }
    | { holders: string | null }
    | null
  > {
    const { workers } = this._options;
    switch (request.type) {
      case 'prepare':
      case 'screen':
      case 'call': {
        const outcome = await this._router.route(request);
        this._calls.record(request, outcome);
        this._holders.notice(workers.cuda.handles);
        if (outcome.lane) {
          this._hearOfLaneCalls();
        }
        return outcome;
      }
      case 'redone': {
        const holders = await this._redone.holders(request.pid);
        this._calls.recordRedone(request, holders);
        return { holders };
      }
      case 'ping':
        await workers.cpu.request(request);
        return { pid: workers.cpu.pid };
      case 'status':
        await workers.cpu.request({ type: 'ping' });
        for (const backend of request.probe ? this._backends : []) {
          await backend.load(null);
        }
        this._gpus = await this._options.sampleGpus();
        return this.status();
      case 'release-gpu':
        await this._act('release');
        return { done: true };
      case 'clear-cache':
        await this._act('clear-cache');
        return { done: true };
      case 'retry':
        // Which GPUs a worker sees is settled when it starts.
        if (this._options.setVariables(request.variables)) {
          await workers.cuda.close();
        }
        await this._act('retry');
        return { done: true };
      case 'set-budget':
        await this._router.setCacheBudget(
          request.bytes ?? defaultCacheBudget(sampleHost().memory.total)
        );
        return null;
      case 'mode':
        this._mode = request.mode;
        return null;
      case 'release':
        this._router.held.release(request.handle);
        for (const worker of Object.values(workers)) {
          await worker.request(request);
        }
        return null;
    }
  }

  /** What the panel can ask for too. Like a request, it must wait its turn. */
  async act(action: Action): Promise<Effect> {
    const { cuda } = this._options.workers;
    const [hadWorker, before] = [cuda.pid !== null, this._cache()];
    await this._act(action);
    const after = this._cache();
    return {
      endedWorker: hadWorker && cuda.pid === null,
      dropped: Math.max(0, before.entries.length - after.entries.length),
      bytes: Math.max(0, before.bytes - after.bytes),
      kept: after.entries.length
    };
  }

  /** The GPUs in it are as of the kernel's last `status` request. */
  status(): Status {
    const { workers } = this._options;
    const backends = this._backends.map(backend => backend.status());
    const hasDriver = this._backends.some(
      ({ manifest }, index) =>
        manifest.device === 'gpu' && backends[index].library
    );
    return {
      mode: this._mode,
      devices: [...this._gpus, sampleHost()],
      backends,
      handles: this._holders.added(workers.cuda.handles),
      bridge: { pid: process.pid },
      workers: (['cpu', 'cuda'] as const).flatMap(kind => {
        const { pid } = workers[kind];
        return pid === null ? [] : [{ kind, pid }];
      }),
      cache: this._cache(),
      lastCall: this._calls.last,
      libraries: hasDriver ? this._libraries.status(workers.cuda.handles) : [],
      fallbacks: this._calls.fallbacks,
      activity: this._router.activity
    };
  }

  private async _act(action: Action): Promise<void> {
    const { cuda } = this._options.workers;
    switch (action) {
      case 'release':
        await cuda.close();
        cuda.forgetFailures();
        return this._router.held.forgetFallbacks();
      case 'retry':
        this._router.held.forgetFallbacks();
        this._libraries.forget();
        for (const backend of this._backends) {
          await backend.retry();
        }
        return;
      case 'clear-cache':
        return this._router.clearCache();
    }
  }

  private _cache(): CacheStatus {
    const { cpu, cuda } = this._options.workers;
    const caches: CacheStatus[] = [
      cpu.cache ?? { budget: cpu.cacheBudget, bytes: 0, entries: [] },
      ...(cuda.cache ? [cuda.cache] : [])
    ];
    return {
      budget: caches.reduce((sum, cache) => sum + cache.budget, 0),
      bytes: caches.reduce((sum, cache) => sum + cache.bytes, 0),
      entries: caches.flatMap(cache => cache.entries)
    };
  }

  /** Once the kernel's lease has run out, so that the panel counts them. */
  private _hearOfLaneCalls(): void {
    const { workers, onActivity } = this._options;
    this._laneTimer ??= setTimeout(
      () => void workers.cpu.request({ type: 'ping' }).then(onActivity),
      2000 * LEASE_SECONDS
    ).unref();
    this._laneTimer.refresh();
  }

  private _laneTimer: NodeJS.Timeout | undefined;
  private readonly _options: Bridge.IOptions;
  private readonly _backends: BackendState[];
  private readonly _router: Router;
  private readonly _libraries: CudaLibraries;
  private readonly _holders: FailureHolders;
  private readonly _redone: RedoneCalls;
  private readonly _calls = new CallLog();
  private _mode: Mode = 'auto';
  private _gpus: Device[] = [];
}

export namespace Bridge {
  export interface IOptions {
    installation: Installation;
    workers: Record<'cpu' | 'cuda', IWorker>;
    /** Called when the status changes between two replies, as when the call in progress moves on. */
    onActivity: () => void;
    sampleGpus: () => Promise<Device[]>;
    /** Replace the environment in which libraries are looked for and workers start. Says whether it changed. */
    setVariables: (variables: Record<string, string>) => boolean;
  }
}
