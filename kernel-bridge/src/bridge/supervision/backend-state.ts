import { type IManifest, libraryFor } from '../../backends/manifest';
import type { Call } from '../../messages/kernel';
import type { WorkerResult } from '../../messages/worker';
import type { Kind } from '../../operations';
import { policyOf } from '../../protocol/causes';
import type { OnPhase, Problem } from '../../protocol/common';
import type { Installation } from '../../protocol/installation';
import type { BackendStatus, Rates } from '../../protocol/status';
import { placementOf } from '../planning/placement';
import { RateMeter } from '../planning/rate-meter';
import { brokenLibrary } from '../wording';
import { FailureRecord } from './failure-record';
import { Location } from './location';
import type { IWorker } from './worker-process';

const UNMEASURED: Problem = {
  cause: 'backend-error',
  message: 'It was not measured.'
};

/** One back end as the bridge sees it: it is loaded and called in a worker, unless it is missing or paused. */
export class BackendState {
  constructor(
    readonly manifest: IManifest,
    installation: Installation,
    readonly worker: IWorker
  ) {
    this._location = new Location(() => manifest.locate(installation));
    this._failures = new FailureRecord(
      kind => libraryFor(manifest, kind) ?? manifest.name
    );
  }

  readonly rates = new RateMeter({
    path: () => this._location.path,
    measure: call => this._measure(call)
  });

  /** Why it cannot take such a call, as far as is known without starting anything. */
  obstacle(kind: Kind | null): Problem | null {
    const { found } = this._location;
    return typeof found === 'string' ? this._failures.pause(kind) : found;
  }

  /** Load the library if need be. Resolves to why it cannot take such a call, or `null`. */
  async load(kind: Kind | null): Promise<Problem | null> {
    const obstacle = this.obstacle(kind);
    if (obstacle || this._isLoaded) {
      return obstacle;
    }
    const library = this._library(null);
    const result = await this.worker.request({ type: 'load', ...library });
    if (result.type === 'loaded') {
      this._loaded = { version: result.version, pid: this.worker.pid };
      this._failures.succeeded(null);
    }
    if (result.type !== 'refused') {
      return null;
    }
    const problem =
      this.manifest.device === 'cpu'
        ? brokenLibrary(result.problem, library.path)
        : result.problem;
    this._failures.failedToLoad(problem);
    await this._closeIfUseless();
    return problem;
  }

  /** Run a call, once `load` has succeeded. */
  async run(call: Call, onPhase: OnPhase): Promise<WorkerResult> {
    const { operation } = call;
    const result = await this.worker.request(
      {
        type: 'run',
        ...this._library(call),
        placement: placementOf(call),
        operation
      },
      onPhase
    );
    if (call.type === 'call' || result.type === 'refused') {
      await this._note(operation.kind, result);
      this._calls += result.type === 'done' ? 1 : 0;
    }
    return result;
  }

  /** Count a refusal that a later back end has shown to be wrong. */
  blame(kind: Kind, problem: Problem): Promise<void> {
    this._failures.failed(kind, problem);
    return this._closeIfUseless();
  }

  /** Forget its failures. A worker that had any is replaced. */
  async retry(): Promise<void> {
    if (!this._failures.isClean) {
      await this.worker.close();
    }
    this._failures.clear();
    this.rates.forget();
    this.worker.forgetFailures();
    this._location.forget();
  }

  status(): BackendStatus {
    const { found } = this._location;
    const problem = typeof found === 'string' ? this._failures.latest : found;
    return {
      name: this.manifest.name,
      state: this._state(problem),
      ...problem,
      ...(typeof found === 'string' && { library: found }),
      ...(this._loaded && { version: this._loaded.version }),
      calls: this._calls + (this.worker.laneCalls[this.manifest.name] ?? 0),
      rates: this.rates.latest
    };
  }

  private async _measure(call: Call): Promise<Rates | Problem> {
    const obstacle = await this.load('product');
    // If the user has released the device meanwhile, it must stay released.
    if (obstacle || !this._isLoaded) {
      return obstacle ?? UNMEASURED;
    }
    const result = await this.worker.request({
      type: 'measure',
      ...this._library(null),
      placement: placementOf(call)
    });
    await this._note('product', result);
    if (result.type === 'measured') {
      return result.rates;
    }
    return result.type === 'refused' ? result.problem : UNMEASURED;
  }

  private _state(problem: Problem | undefined): BackendStatus['state'] {
    if (problem) {
      return policyOf(problem).blame === 'absent' ? 'unavailable' : 'failed';
    }
    return this._isLoaded ? 'ready' : 'idle';
  }

  private get _isLoaded(): boolean {
    return this.worker.pid !== null && this._loaded?.pid === this.worker.pid;
  }

  private _library(call: Call | null): {
    backend: string;
    path: string;
  } {
    const { name: backend, isKernelsOwn } = this.manifest;
    return {
      backend,
      path: (isKernelsOwn && call?.blas?.path) || this._location.path
    };
  }

  private async _note(kind: Kind, result: WorkerResult): Promise<void> {
    if (result.type !== 'refused') {
      this._failures.succeeded(kind);
    } else if (
      this._failures.refused(kind, result.problem, result.isForeseen)
    ) {
      await this._closeIfUseless();
    }
  }

  /** A context with no working handle would hold device memory for nothing. */
  private async _closeIfUseless(): Promise<void> {
    const isUseful = this.worker.handles.some(
      each => each.library !== 'context' && each.state === 'ready'
    );
    if (this.manifest.device === 'gpu' && !isUseful) {
      await this.worker.close();
    }
  }

  private readonly _location: Location;
  private readonly _failures: FailureRecord;
  private _loaded: { version: string; pid: number | null } | null = null;
  private _calls = 0;
}
