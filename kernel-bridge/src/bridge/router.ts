import type { Call, Outcome } from '../messages/kernel';
import type { WorkerRequest } from '../messages/worker';
import type { OnPhase } from '../protocol/common';
import { definitionOf } from '../operations';
import { policyOf } from '../protocol/causes';
import { ActivityTracker, type IActivity } from './activity';
import { groundsInWords } from './grounds';
import { HeldFactors } from './held-factors';
import { type IPassed, Passage } from './passage';
import { memoryObstacle } from './planning/dense-memory';
import { plan, serving } from './planning/planner';
import type { BackendState } from './supervision/backend-state';

/** Takes a call down its chain of back ends. */
export class Router {
  /** @param onActivity Told whenever `activity` changes. */
  constructor(
    backends: readonly BackendState[],
    onActivity: () => void = () => undefined
  ) {
    this._backends = backends;
    this._activity = new ActivityTracker(onActivity);
  }

  readonly held = new HeldFactors();

  /** The call in progress, once it has run for a tenth of a second. */
  get activity(): IActivity | null {
    return this._activity.current;
  }

  /** Run a call. For `prepare`, only load what it needs, and say where it would go. */
  async route(call: Call): Promise<Outcome> {
    try {
      return await this._route(call);
    } finally {
      this._activity.end();
    }
  }

  /** Drop every factorization that no live object holds. A running call ends first. */
  clearCache(): Promise<void> {
    return this._tellWorkers({ type: 'clear-cache' });
  }

  /** Set the budget of each worker, present or future. A running call ends first. */
  setCacheBudget(bytes: number): Promise<void> {
    return this._tellWorkers({ type: 'set-budget', bytes });
  }

  private async _route(call: Call): Promise<Outcome> {
    const held = this.held.find(call);
    const { chain, missing } = held
      ? { chain: [held.backend], missing: null }
      : await plan(this._backends, call);
    const earlier = held && call.mode !== 'auto' ? held.passed : [];
    const passage = new Passage(call, missing, earlier);

    const lack = await memoryObstacle(call, () => this.clearCache());
    const ended = lack && passage.endedBy(lack);
    if (ended) {
      return ended;
    }
    if (chain.length > 0) {
      return this._descend(call, chain, passage, held !== null);
    }
    return passage.outcome({
      note: 'The kernel is expected to be faster.',
      // Asking would cost a short call a tenth of its time, and no driver arrives meanwhile.
      ...(missing?.cause === 'driver-missing' && {
        staysInKernelBelow: definitionOf(call.operation.kind).threshold
          .staysInKernelBelow
      })
    });
  }

  /** @param isHeld The call names factors, and brings no matrix. */
  private async _descend(
    call: Call,
    chain: BackendState[],
    passage: Passage,
    isHeld: boolean
  ): Promise<Outcome> {
    for (const backend of chain) {
      if (call.strict && passage.isFallback) {
        break;
      }
      const result = await this._ask(backend, call, passage);
      if (!('problem' in result)) {
        return result;
      }
      const { problem } = result;
      const isOnGpu = backend.manifest.device === 'gpu';
      const ended = passage.endedBy(problem);
      if (ended) {
        return ended;
      }
      // Without the matrix, no other back end can take over from a GPU.
      if (problem.cause === 'unknown-handle' || (isHeld && isOnGpu)) {
        return passage.outcome({ resend: true });
      }
      passage.passed.push(result);
      if (!isOnGpu && policyOf(problem).next === 'kernel') {
        break;
      }
    }
    return passage.outcome();
  }

  /** The call's outcome, or why this back end has none. */
  private async _ask(
    backend: BackendState,
    call: Call,
    passage: Passage
  ): Promise<Outcome | IPassed> {
    const { name } = backend.manifest;
    const enter: OnPhase = (phase, progress) =>
      this._activity.enter(call.function, name, phase, progress);
    enter('loading');
    const obstacle = await backend.load(call.operation.kind);
    if (obstacle) {
      return { backend, problem: obstacle, wasTried: false };
    }
    if (call.type === 'prepare') {
      return passage.outcome({ backend: name });
    }
    enter('computing');
    const result = await backend.run(call, enter);
    if ('quote' in result && result.quote) {
      passage.quote = result.quote;
    }
    if (result.type === 'refused') {
      return { backend, problem: result.problem, wasTried: true };
    }
    if (call.type === 'screen') {
      return passage.outcome({ backend: name });
    }
    await passage.overrule(backend);
    this.held.note(call, backend, passage.passed);
    return passage.outcome({
      backend: name,
      note: this._lacksGpuRoutine(call)
        ? 'There is no GPU routine for this call.'
        : null,
      ...(result.type === 'done' && {
        reused: result.reused,
        native: result.native,
        solved: result.solved,
        why: groundsInWords({
          call,
          manifest: backend.manifest,
          isFirst: passage.passed.length === 0,
          reused: result.reused,
          solved: result.solved
        }),
        lane: (result.isRepeatable && backend.worker.pid) || undefined
      })
    });
  }

  /** No fallback, since nothing failed, but not what mode `gpu` leads one to expect. */
  private _lacksGpuRoutine(call: Call): boolean {
    return (
      call.mode === 'gpu' && serving(this._backends, 'gpu', call).length === 0
    );
  }

  private async _tellWorkers(request: WorkerRequest): Promise<void> {
    const workers = new Set(this._backends.map(backend => backend.worker));
    await Promise.all([...workers].map(worker => worker.request(request)));
  }

  private readonly _activity: ActivityTracker;
  private readonly _backends: readonly BackendState[];
}
