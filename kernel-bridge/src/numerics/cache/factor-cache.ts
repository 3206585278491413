import type { Quote } from '../../protocol/cost';
import type { CacheStatus } from '../../protocol/status';
import { PatternRecord } from '../cost/pattern-record';
import type { BorrowedMatrix } from '../dense/borrowed-matrix';
import type { LinearSystem } from '../linear-system';
import type { Matrix } from '../matrix';
import type { Aggregates } from '../multigrid/hierarchy';
import { Recent } from '../recent';
import { Refusal } from '../refusal';
import type { IPlace } from '../solver';
import type { Analysis, ISparseFactors } from '../sparse/system';
import { RefusedMatrices } from './refused-matrices';

type Listing = CacheStatus['entries'][number];

/** Everything that makes two matrices equal. */
export interface IMatrixKey extends IPlace, Pick<Listing, 'format' | 'dtype'> {
  /** Whatever else changes the meaning of the arrays, such as their layout. */
  variant: string;
  /** The fingerprints of a sparse matrix's index arrays, or a dense one's order. */
  pattern: string;
  /** The fingerprint of its values. */
  values: string;
}

/** Of matrices that differ at most in their values. */
export type Likeness = Omit<IMatrixKey, 'values'>;

export interface IFactored {
  system: LinearSystem;
  /** Where the system reads a dense matrix. */
  borrowed?: BorrowedMatrix;
  analysis?: Analysis;
  aggregates?: Aggregates;
  reusedAnalysis?: boolean;
  /** Its rounding may depend on the matrices that came before it. */
  followsOthers?: boolean;
  /** The latest sparse factors that it made. */
  latest?: { factors?: ISparseFactors };
  quote?: Quote | null;
}

export type IFound = Pick<IFactored, 'system' | 'quote'> & { reused: boolean };

export type Source =
  | {
      key: IMatrixKey;
      factor: () => IFactored;
      shared?: Matrix;
      /** Only factors that a first call would make again may serve. */
      isRepeatable: boolean;
    }
  | { key: null; place: IPlace };

interface IEntry extends IFactored {
  key: IMatrixKey;
  hits: number;
  handles: Set<number>;
}

/** Every reply lists the entries, so their number is bounded too. */
const MOST_ENTRIES = 64;
const MOST_PATTERNS = 64;
/** Two matrices on one pattern may be taking turns. */
const KEPT_UNUSED = 2;

/**
 * Factorizations, by the content of their matrices.
 *
 * The least recently used go first when the budget is exceeded. One that a
 * handle holds counts against the budget, but stays until it is released.
 */
export class FactorCache {
  constructor(budget: number) {
    this._budget = budget;
  }

  /** What the device can spare, whatever the user asks for. */
  ceiling = Infinity;

  get budget(): number {
    return Math.min(this._budget, this.ceiling);
  }

  set budget(bytes: number) {
    this._budget = bytes;
  }

  /**
   * The system for a matrix, made by `factor` unless an equal one is here.
   * Call `trim` when done with it.
   *
   * @param source Has no key if the handle should already be known.
   */
  obtain(source: Source, handle: number | null): IFound {
    const found = [...this._entries].findLast(entry =>
      source.key
        ? isAlike(entry.key, source.key) &&
          entry.key.values === source.key.values &&
          !(
            source.isRepeatable &&
            (entry.followsOthers || entry.system.hasMovedOn)
          )
        : handle !== null &&
          entry.handles.has(handle) &&
          isSamePlace(entry.key, source.place)
    );
    let entry: IEntry;
    if (found) {
      entry = found;
      entry.hits++;
    } else if (source.key) {
      const { key, factor } = source;
      // A GPU may fail by chance, and that must count against it each time.
      const factored =
        key.device === null
          ? this._refused.attempt(JSON.stringify(key), factor)
          : factor();
      entry = { ...factored, key, hits: 0, handles: new Set() };
    } else {
      throw new Refusal(
        'unknown-handle',
        'The factorization is no longer here.'
      );
    }
    this._entries.delete(entry);
    this._entries.add(entry);
    this._inUse = entry;
    if (source.key && source.shared) {
      entry.borrowed?.renew(source.shared);
    }
    if (handle !== null) {
      entry.borrowed?.keep();
      entry.handles.add(handle);
    }
    const { system, quote } = entry;
    return { system, quote, reused: found !== undefined };
  }

  /** The latest matrix of this kind and pattern, whatever its values. */
  predecessorOf(key: Likeness): IFactored | undefined {
    return [...this._entries].findLast(entry => isAlike(entry.key, key));
  }

  hasOrder(order: number): boolean {
    return [...this._entries].some(({ system }) => system.order === order);
  }

  recordOf(key: Likeness): PatternRecord {
    const identity = JSON.stringify({ ...key, values: null });
    const record = this._patterns.get(identity) ?? new PatternRecord();
    this._patterns.set(identity, record);
    return record;
  }

  /**
   * In a run of new values on one pattern, such as Newton's steps, the oldest factors are
   * offered to the next. They leave the cache if `take` uses them, or throws.
   */
  recycle<T>(key: IMatrixKey, take: (spare: IFactored) => T | null): T | null {
    const record = this.recordOf(key);
    record.isRevisited ||= record.recycled.has(key.values);
    const unused = [...this._entries].filter(
      entry => isAlike(entry.key, key) && !entry.hits && !entry.handles.size
    );
    if (record.isRevisited || unused.length < KEPT_UNUSED) {
      return null;
    }
    const [spare] = unused;
    let taken: T | null | undefined;
    try {
      return (taken = take(spare));
    } finally {
      if (taken !== null) {
        record.noteRecycled(spare.key.values);
        this._evict(spare);
      }
    }
  }

  release(handle: number): void {
    this._entries.forEach(entry => entry.handles.delete(handle));
  }

  /** Make room in the middle of a call. Returns whether there was anything to evict. */
  evictOldest(): boolean {
    const oldest = [...this._entries].find(
      entry => entry.handles.size === 0 && entry !== this._inUse
    );
    if (oldest) {
      this._evict(oldest);
    }
    return oldest !== undefined;
  }

  evictUnheld(): void {
    this._refused.clear();
    this._patterns.clear();
    for (const entry of this._entries) {
      if (entry.handles.size === 0) {
        this._evict(entry);
      }
    }
  }

  clear(): void {
    this._entries.forEach(entry => this._evict(entry));
  }

  /** Evict what is spent or beyond the budget. */
  trim(): void {
    this._inUse = null;
    // One that could never fit must not push out the others on its way through.
    for (const entry of this._entries) {
      if (
        entry.system.isSpent ||
        (entry.handles.size === 0 && entry.system.bytes > this.budget)
      ) {
        this._evict(entry);
      }
    }
    let bytes = this._bytes();
    for (const entry of this._entries) {
      if (
        entry.handles.size === 0 &&
        (bytes > this.budget || this._entries.size > MOST_ENTRIES)
      ) {
        bytes -= entry.system.bytes;
        this._evict(entry);
      }
    }
  }

  status(): CacheStatus {
    const entries = [...this._entries]
      .reverse()
      .map(({ key, system, hits, reusedAnalysis = false, handles }) => ({
        backend: key.backend,
        format: key.format,
        dtype: key.dtype,
        order: system.order,
        method: system.method,
        iterations: system.iterations,
        bytes: system.bytes,
        hits,
        reusedAnalysis,
        held: handles.size > 0
      }));
    return { budget: this.budget, bytes: this._bytes(), entries };
  }

  private _bytes(): number {
    return [...this._entries].reduce(
      (sum, entry) => sum + entry.system.bytes,
      0
    );
  }

  private _evict(entry: IEntry): void {
    entry.system.dispose();
    this._entries.delete(entry);
  }

  /** Least recently used first. */
  private readonly _entries = new Set<IEntry>();
  private readonly _refused = new RefusedMatrices();
  private readonly _patterns = new Recent<PatternRecord>(MOST_PATTERNS);
  private _inUse: IEntry | null = null;
  private _budget: number;
}

function isSamePlace(a: IPlace, b: IPlace): boolean {
  return a.backend === b.backend && a.device === b.device;
}

function isAlike(a: IMatrixKey, b: Likeness): boolean {
  return (
    isSamePlace(a, b) &&
    a.format === b.format &&
    a.dtype === b.dtype &&
    a.variant === b.variant &&
    a.pattern === b.pattern
  );
}
