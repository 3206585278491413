/** Giving up an iteration early, once its rate says that something else would be quicker. */
import { RISK } from '../../protocol/cost';
import { enterPhase } from '../phases';
import { unsuited } from './unsuited';

/** Whatever the alternative costs, a solve ends here. */
export const MOST_ITERATIONS = 3000;
/** A residual often rises before it falls, so the rate means nothing sooner. */
const FEWEST_ITERATIONS = 12;

/** Follows one solve. It counts iterations and reads no clock, so that a call can be repeated bit for bit. */
export class Watch {
  /**
   * @param allowed How many iterations the alternative is worth.
   * @param goal How far the residual must fall, to judge the rate by.
   */
  constructor(phase: 'checking' | 'iterating', allowed: number, goal: number) {
    this._phase = phase;
    this._allowed = Math.min(allowed, MOST_ITERATIONS);
    this._goal = Math.log10(goal);
  }

  get iterations(): number {
    return this._best.length - 1;
  }

  /** The iterations that the whole goal takes at the rate so far. */
  get expected(): number {
    return (this.iterations * this._goal) / Math.min(this._latest, -1);
  }

  /** The method starts anew, from the present residual. */
  restart(): void {
    this._start = this._latest;
  }

  /** Throws a `Refusal` to give up. */
  note(shareOfStart: number): void {
    const now = this._start + Math.log10(Math.max(shareOfStart, 1e-17));
    const best = Math.min(this._latest, now);
    const count = this._best.push(best) - 1;
    enterPhase(this._phase, { iterations: count, residual: 10 ** best });
    if (!(now < Infinity)) {
      throw unsuited(`was tried, and diverged in iteration ${count}`);
    }
    if (count < Math.max(FEWEST_ITERATIONS, RISK * this._allowed)) {
      return;
    }
    const half = Math.ceil(count / 2);
    const rate = (this._best[count - half] - best) / half;
    const left = Math.max(best - this._goal, 1) / rate;
    if (left > this._allowed || count > 2 * this._allowed) {
      throw this.stalled();
    }
  }

  stalled(): Error {
    const left = (10 ** this._latest).toExponential(0);
    const how =
      this._latest > this._goal
        ? `with ${left} of the residual left`
        : 'in which the residual fell, but not to rounding in every row';
    return unsuited(
      `was tried, and gave up after ${this.iterations} iterations ${how}`
    );
  }

  private get _latest(): number {
    return this._best[this._best.length - 1];
  }

  private readonly _phase: 'checking' | 'iterating';
  private readonly _allowed: number;
  private readonly _goal: number;
  /** The logarithm of the least residual, after each iteration. */
  private readonly _best = [0];
  private _start = 0;
}
