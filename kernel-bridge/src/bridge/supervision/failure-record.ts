import type { Kind } from '../../operations';
import { policyOf } from '../../protocol/causes';
import type { Problem } from '../../protocol/common';
import { paused } from '../wording';
import { Backoff } from './backoff';

/** Failures to load pause the whole back end. */
const LOADING = 'loading';

/** How a back end has fared, for its loading, each of its libraries and each kind of call. */
export class FailureRecord {
  /** @param libraryFor The library that runs a kind. One can be paused while the others work. */
  constructor(libraryFor: (kind: Kind) => string) {
    this._libraryFor = libraryFor;
  }

  get isClean(): boolean {
    return this._backoffs.size === 0;
  }

  /** One missing library leaves the others usable, so it does not count here. */
  get latest(): (Problem & { failedAt: number }) | undefined {
    return [...this._backoffs]
      .flatMap(([scope, { problem, at }]) =>
        problem && (scope === LOADING || policyOf(problem).blame !== 'absent')
          ? [{ ...problem, failedAt: at }]
          : []
      )
      .at(-1);
  }

  /** Why such a call is not to be tried for now. */
  pause(kind: Kind | null): Problem | null {
    const scopes = kind ? [LOADING, this._libraryFor(kind), kind] : [LOADING];
    const problem = scopes
      .map(scope => this._backoffs.get(scope))
      .find(backoff => backoff?.isPausing)?.problem;
    return problem && policyOf(problem).blame !== 'absent'
      ? paused(problem)
      : (problem ?? null);
  }

  /** `null` is the loading. */
  succeeded(kind: Kind | null): void {
    for (const scope of kind ? [this._libraryFor(kind), kind] : [LOADING]) {
      this._backoffs.delete(scope);
    }
  }

  failedToLoad(problem: Problem): void {
    this._renewed(LOADING).fail(problem, true);
  }

  /** One kind of call may use two libraries, so its faults are its own. */
  failed(kind: Kind, problem: Problem): void {
    this._renewed(kind).fail(problem, false);
  }

  /**
   * @param isForeseen The call was too large and was never tried, which says nothing of the next.
   * @returns Whether it counted as a failure.
   */
  refused(kind: Kind, problem: Problem, isForeseen = false): boolean {
    const { blame } = policyOf(problem);
    if (isForeseen) {
      this._renewed(kind).problem = problem;
    } else if (blame === 'fault') {
      this.failed(kind, problem);
      return true;
    } else if (blame === 'absent' || blame === 'lasting') {
      this._renewed(this._libraryFor(kind)).fail(problem, true);
      return true;
    }
    return false;
  }

  clear(): void {
    this._backoffs.clear();
  }

  private _renewed(scope: string): Backoff {
    const backoff = this._backoffs.get(scope) ?? new Backoff();
    this._backoffs.delete(scope);
    this._backoffs.set(scope, backoff);
    backoff.at = Date.now();
    return backoff;
  }

  private readonly _libraryFor: (kind: Kind) => string;
  /** The latest failure last. A success removes its own. */
  private readonly _backoffs = new Map<string, Backoff>();
}
