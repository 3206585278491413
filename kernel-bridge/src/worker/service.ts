import type { Guard, IBackend } from '../backends/backend';
import { allocationFailed, returnMemory } from '../backends/memory';
import {
  type WorkerMessage,
  type WorkerRequest,
  type WorkerResult,
  type WorkerSettings
} from '../messages/worker';
import { FactorCache } from '../numerics/cache/factor-cache';
import { Operands } from '../numerics/operands';
import { watchPhases } from '../numerics/phases';
import { Refusal } from '../numerics/refusal';
import { definitionOf } from '../operations';
import type { ICallContext } from '../operations/support/definition';
import { followMemory, viewsIn } from '../platform/native';
import { addressSpaceLeft, isNearLimit } from '../platform/processes';
import type { BackendName } from '../protocol/common';
import type { Installation } from '../protocol/installation';
import type { Placement } from '../protocol/placement';
import { nativeSeconds } from '../system/native-time';
import { phaseFilter } from './phase-filter';

export type BackendFactories = Partial<
  Record<
    BackendName,
    (options: {
      path: string;
      installation: Installation;
      cache: FactorCache;
      guard: Guard;
    }) => IBackend
  >
>;

/** Answers the bridge's requests, synchronously. It never throws. */
export class WorkerService {
  constructor(options: WorkerService.IOptions) {
    this._options = options;
    this._memory = followMemory(options.settings.memory);
    this._cache = new FactorCache(options.settings.cacheBudget);
    // Under a ulimit, most of the room must stay for the libraries and the running call.
    this._cache.ceiling = Math.floor(addressSpaceLeft() / 4);
  }

  handle(request: WorkerRequest): void {
    let result: WorkerResult;
    this._context = null;
    try {
      result = this._perform(request);
    } catch (error) {
      const { problem, flags } = asRefusal(error);
      result = { type: 'refused', problem, quote: this._quote, ...flags };
    }
    this._cache.trim();
    const handles = [...this._loaded.values()].flatMap(
      backend => backend.handles?.() ?? []
    );
    this._options.send({
      type: 'reply',
      result,
      cache: this._cache.status(),
      handles,
      laneCalls: this._laneCalls
    });
    this._laneCalls = {};
  }

  /** Run the last solve with these factors again. If it fails, the kernel sends it the long way. */
  repeat(handle: number, trans: string): boolean {
    const request = this._repeatable.get(handle)?.[trans];
    if (!request) {
      return false;
    }
    const { backend, path, operation, placement } = request;
    try {
      this._load(backend, path).run(
        operation,
        this._contextFor(placement, false)
      );
    } catch {
      this._cache.trim();
      return false;
    }
    this._laneCalls[backend] = (this._laneCalls[backend] ?? 0) + 1;
    return true;
  }

  private _contextFor(placement: Placement, isNew = true): ICallContext {
    const operands = new Operands(viewsIn(this._memory(isNew)));
    return (this._context = { operands, cache: this._cache, placement });
  }

  private get _quote(): ICallContext['quote'] {
    return this._context?.quote;
  }

  private _perform(request: WorkerRequest): WorkerResult {
    const done = { type: 'done', reused: false } as const;
    if (request.type === 'release') {
      this._cache.release(request.handle);
      this._repeatable.delete(request.handle);
      return done;
    }
    if (request.type === 'ping') {
      return done;
    }
    if (request.type === 'clear-cache') {
      this._cache.evictUnheld();
      // Whoever asked may be waiting for the memory.
      returnMemory();
      return done;
    }
    if (request.type === 'set-budget') {
      this._cache.budget = request.bytes;
      return done;
    }
    if (request.type === 'close') {
      this._guard('closing', () => {
        this._cache.clear();
        this._loaded.forEach(backend => backend.dispose?.());
      });
      return done;
    }
    const backend = this._load(request.backend, request.path);
    if (request.type === 'load') {
      return { type: 'loaded', version: backend.version };
    }
    const { placement } = request;
    if (request.type === 'run') {
      const context = this._contextFor(placement);
      const { operation } = request;
      const before = nativeSeconds();
      const reused = watchPhases(
        phaseFilter(operation, (phase, progress) =>
          this._options.send({ type: 'phase', phase, progress })
        ),
        () => backend.run(operation, context)
      );
      const held = definitionOf(operation.kind).traits.heldFactors(operation);
      // The lane carries no count of iterations.
      const isRepeatable =
        !!this._options.settings.hasLane &&
        held?.bringsMatrix === false &&
        context.solved?.iterations === null;
      if (isRepeatable) {
        const earlier = this._repeatable.get(held.id);
        this._repeatable.set(held.id, { ...earlier, [held.trans]: request });
      }
      const native = nativeSeconds() - before;
      return {
        type: 'done',
        reused,
        native,
        quote: context.quote,
        solved: context.solved,
        isRepeatable
      };
    }
    if (!backend.measure) {
      throw new TypeError(`${request.backend} cannot be measured.`);
    }
    return { type: 'measured', rates: backend.measure(placement) };
  }

  private _load(name: BackendName, path: string): IBackend {
    let backend = this._loaded.get(path);
    if (!backend) {
      const create = this._options.backends[name];
      if (!create) {
        throw new TypeError(`This worker has no back end ${name}.`);
      }
      const { installation } = this._options.settings;
      const options = {
        path,
        installation,
        cache: this._cache,
        guard: this._guard
      };
      backend = this._guard(`loading ${path}`, () => create(options));
      this._loaded.set(path, backend);
    }
    return backend;
  }

  private readonly _guard: Guard = (doing, step) => {
    const outer = this._doing;
    this._options.send({ type: 'step', doing: (this._doing = doing) });
    try {
      return step();
    } finally {
      this._options.send({ type: 'step', doing: (this._doing = outer) });
    }
  };

  private readonly _options: WorkerService.IOptions;
  private _context: ICallContext | null = null;
  private _laneCalls: Record<BackendName, number> = {};
  /** By handle, then by transposition. */
  private readonly _repeatable = new Map<
    number,
    Partial<Record<string, WorkerRequest & { type: 'run' }>>
  >();
  private _doing: string | null = null;
  private readonly _cache: FactorCache;
  private readonly _memory: ReturnType<typeof followMemory>;
  private readonly _loaded = new Map<string, IBackend>();
}

export namespace WorkerService {
  export interface IOptions {
    backends: BackendFactories;
    settings: WorkerSettings;
    send: (message: WorkerMessage) => void;
  }
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) {
    return error;
  }
  const text = (error instanceof Error ? error.message : String(error)).replace(
    /\.?$/,
    '.'
  );
  return /allocat/i.test(text)
    ? allocationFailed(text)
    : new Refusal(
        'backend-error',
        `The worker met an unexpected error: ${text}`,
        { endsWorker: isNearLimit() }
      );
}
