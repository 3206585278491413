import type { Problem } from '../../protocol/common';

const FAILURES_BEFORE_PAUSE = 3;
const FIRST_PAUSE_MILLISECONDS = 30_000;
const LONGEST_PAUSE_MILLISECONDS = 600_000;

/** A run of failures. While it lasts, each pause is twice the one before. */
export class Backoff {
  /** The latest failure. */
  problem: Problem | null = null;
  /** Its time, in milliseconds since 1970. */
  at = 0;

  get isPausing(): boolean {
    return performance.now() < this._until;
  }

  /** @param atOnce Trying again soon would be slow, or could only fail. */
  fail(problem: Problem, atOnce: boolean): void {
    this.problem = problem;
    this._failures = Math.max(
      this._failures + 1,
      atOnce ? FAILURES_BEFORE_PAUSE : 0
    );
    if (this._failures >= FAILURES_BEFORE_PAUSE) {
      const pause =
        FIRST_PAUSE_MILLISECONDS *
        2 ** (this._failures - FAILURES_BEFORE_PAUSE);
      this._until =
        performance.now() + Math.min(pause, LONGEST_PAUSE_MILLISECONDS);
    }
  }

  private _failures = 0;
  private _until = 0;
}
