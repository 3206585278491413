/** Multigrid as a method in a system's chain. */
import { isAcceptable, settledError } from '../checks/backward-error';
import { conditionLimit } from '../checks/condition';
import { DTYPES } from '../dtypes';
import type { Matrix } from '../matrix';
import type { IDemand, IOperator, ISolver } from '../solver';
import type { ICsr } from '../sparse/csr';
import type { IScaling } from '../sparse/structure';
import type { Aggregates, IMeans } from './hierarchy';
import { type ITest, Iteration } from './iteration';
import { inverseBound } from './regularity';
import { unsuited } from './unsuited';
import { Watch } from './watch';

export interface IProblem extends IMeans {
  a: ICsr;
  /** `a` itself, if that is symmetric. */
  flipped: ICsr;
  scaling: IScaling;
  /** Hears how many stored entries a right-hand side took to multiply. */
  onEffort: (entries: number) => void;
}

/** What the next method would cost, in stored entries multiplied. */
export interface IBudget {
  factor: number;
  column: number;
  /** Whether the next method may take over for the sake of many right-hand sides: in one call, or over all. */
  yields: 'never' | 'within-call' | 'over-time';
}

export const UNLIMITED: IBudget = {
  factor: Infinity,
  column: 0,
  yields: 'never'
};

const SETTLED = settledError('float64');
/** Of the residual, where the first test comes. A smooth answer, whose terms are large, passes soon after. */
const FIRST_GOAL = 1e-10;
/** About how far the residual must fall for an answer to pass. */
const USUAL_GOAL = 1e-14;
/** Where the condition could make more of a settled residual, the answer is refined. */
const NEGLIGIBLE_ERROR = 1e-9;

export class MultigridSolver implements ISolver {
  constructor(problem: IProblem, operator: IOperator, budget: IBudget) {
    this._problem = problem;
    this._operator = operator;
    this._budget = budget;
    // This stands if it gives up.
    problem.onEffort(Infinity);
    this._plain = this._build(problem.a, problem.flipped, problem.aggregates);
  }

  readonly isRough = false;
  iterations = 0;

  get bytes(): number {
    return this._plain.bytes + (this._transposed?.bytes ?? 0);
  }

  /** It yields once staying has lost what factoring costs, so at worst it takes twice the best time. */
  suits({ columns }: IDemand): boolean {
    const { factor, column, yields } = this._budget;
    const earlier = yields === 'over-time' ? this._loss : 0;
    const ahead = columns * (this._effort - column);
    return yields === 'never' || Math.max(earlier, ahead) <= factor;
  }

  solve(b: Matrix, transposed: boolean): void {
    const { a, flipped, onEffort } = this._problem;
    onEffort(Infinity);
    const iteration =
      transposed && a !== flipped
        ? (this._transposed ??= this._build(flipped, a, []))
        : this._plain;
    for (let j = 0; j < b.columns; j++) {
      const x = b.column(j) as Float64Array;
      const watch = this._watch('iterating', iteration);
      let error = NaN;
      const load = x.slice();
      const test: ITest = {
        firstGoal: FIRST_GOAL,
        excess: (_, residual, terms) =>
          (error = worstError(residual, terms)) / SETTLED
      };
      if (iteration.converge(load, x, test, watch) && this._isSensitive) {
        iteration.refine(load, x, test, watch);
      }
      if (!isAcceptable(error, 'float64')) {
        throw watch.stalled();
      }
      this.iterations += watch.iterations;
      const effort = watch.iterations * iteration.entries;
      this._loss += effort - this._budget.column;
      // A right-hand side of zeros says nothing of the next.
      this._effort = effort || this._effort;
    }
    onEffort(this._effort);
  }

  condition(): number {
    const { norm, precision } = this._operator;
    const watches: Watch[] = [];
    const bound = inverseBound(this._plain, this._problem.scaling, () => {
      watches.unshift(this._watch('checking', this._plain));
      return watches[0];
    });
    // It is only a bound, so factors must say whether the matrix is to blame.
    if (!(norm * bound <= conditionLimit(precision))) {
      throw unsuited('was tried, and found that the matrix may be singular');
    }
    this._isSensitive = norm * bound * SETTLED > NEGLIGIBLE_ERROR;
    this._effort = watches[0].expected * this._plain.entries;
    this._problem.onEffort(this._effort);
    return norm * bound;
  }

  dispose(): void {
    this._transposed?.dispose();
    this._plain.dispose();
  }

  private _build(a: ICsr, flipped: ICsr, aggregates: Aggregates): Iteration {
    const kernels = this._problem.kernels.open();
    try {
      return new Iteration(a, flipped, kernels, {
        ...this._problem,
        aggregates
      });
    } catch (error) {
      kernels.dispose();
      throw error;
    }
  }

  private _watch(phase: 'checking' | 'iterating', iteration: Iteration): Watch {
    const { factor, column } = this._budget;
    return new Watch(phase, (factor + column) / iteration.entries, USUAL_GOAL);
  }

  private readonly _problem: IProblem;
  private readonly _operator: IOperator;
  private readonly _budget: IBudget;
  private readonly _plain: Iteration;
  private _transposed: Iteration | null = null;
  private _isSensitive = false;
  /** For one right-hand side. */
  private _effort = 0;
  /** Over all solves, beside what they would have taken with factors. */
  private _loss = 0;
}

/**
 * Stricter than the system's check, which forgives a row whose terms vanish beside the whole
 * answer. Factors get such rows right unasked, and an iteration would leave noise in them.
 */
function worstError(residual: Float64Array, terms: Float64Array): number {
  const { smallest } = DTYPES.float64;
  let worst = 0;
  for (let i = 0; i < terms.length; i++) {
    const size = Math.abs(residual[i]);
    if (!(size <= worst * terms[i] && terms[i] < Infinity)) {
      if (!(terms[i] < Infinity)) {
        return NaN;
      }
      worst = Math.max(worst, size / (terms[i] + smallest));
    }
  }
  return worst;
}
