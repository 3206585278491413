/** Iterating with one matrix until its true residual, computed on the host, passes a test. */
import { settledError, subtractReal } from '../checks/backward-error';
import { DTYPES } from '../dtypes';
import { enterPhase } from '../phases';
import type { ICsr } from '../sparse/csr';
import { Cycle } from './cycle';
import { buildHierarchy, type IMeans } from './hierarchy';
import type { IKernels, Vector } from './kernels';
import { BICGSTAB, CG, type IKrylov } from './krylov';
import { type INormalForm, normalForm } from './normal-form';
import type { Watch } from './watch';

export interface ITest {
  /** How far the residual should fall before the first look. */
  firstGoal: number;
  /** By what factor the residual is still too large: at most one passes. `terms` is |b| + |A| |x|. */
  excess(x: Float64Array, residual: Float64Array, terms: Float64Array): number;
}

/** Below this share of where it began, the residual that a method carries along is no longer the true one. */
const DEEPEST = 1e-15;
/** A method judges by a norm and a test may judge by rows, so aiming at the limit would miss it. */
const MARGIN = 0.3;
/** Against its row's terms, a residual below this is rounding. */
const NOISE = settledError('float64') / 2;
/** A round for small rows can unsettle a large one, which the next must mend first. */
const MOST_SETBACKS = 3;
const REFINED = 1e-3;
/** Numbers below this have lost digits to underflow. */
const TINY = DTYPES.float64.smallest / DTYPES.float64.epsilon;

export class Iteration {
  /** It owns the kernels once it is made. */
  constructor(matrix: ICsr, flipped: ICsr, kernels: IKernels, means: IMeans) {
    enterPhase('coarsening');
    const form = normalForm(matrix, flipped);
    const { a, diagonal, inward, outward, pinned, hasOpposedLinks } = form;
    this.form = { diagonal, inward, outward, pinned, hasOpposedLinks };
    this._matrix = matrix;
    this._kernels = kernels;
    this._krylov = form.isSymmetric ? CG : BICGSTAB;
    this._work = [kernels.vector(matrix.order)];
    this._cycle = new Cycle(
      kernels,
      buildHierarchy(form, form.isSymmetric, means),
      this._work[0]
    );
    this.entries = this._cycle.entries + a.indices.length;
    [this._residual, this._terms, this._before] = [0, 0, 0].map(
      () => new Float64Array(matrix.order)
    );
  }

  readonly form: Omit<
    INormalForm,
    'a' | 'smooth' | 'components' | 'isSymmetric'
  >;
  /** How many stored entries one iteration multiplies. */
  readonly entries: number;

  get bytes(): number {
    return this._kernels.bytes + 6 * this._terms.byteLength;
  }

  /** Write an answer that passes the test; or the best that rounding allows, and return false. */
  converge(
    b: Float64Array,
    x: Float64Array,
    test: ITest,
    watch: Watch
  ): boolean {
    x.fill(0);
    let excess = Infinity;
    if (this.form.pinned.length > 0 || b.every(each => each === 0)) {
      excess = this._judge(b, x, test);
    } else {
      this._residual.set(b);
      this._terms.fill(0);
    }
    return this._settle(excess, test.firstGoal, b, x, test, watch);
  }

  /**
   * One step of refinement. What an iteration leaves of a residual is smooth, and so is
   * magnified by the whole condition number, unlike the rounding that factors leave.
   */
  refine(b: Float64Array, x: Float64Array, test: ITest, watch: Watch): boolean {
    const size = gather(this._residual, this._terms, this.form.inward, 0);
    const once = { firstGoal: REFINED, excess: () => 0 };
    if (size > 0) {
      this._round(size, REFINED, b, x, once, watch);
    }
    const excess = this._judge(b, x, test);
    return this._settle(excess, MARGIN / excess, b, x, test, watch);
  }

  dispose(): void {
    this._kernels.dispose();
  }

  private _settle(
    excess: number,
    goal: number,
    b: Float64Array,
    x: Float64Array,
    test: ITest,
    watch: Watch
  ): boolean {
    const { diagonal, inward, pinned } = this.form;
    for (let least = Infinity, setbacks = 0; !(excess <= 1);) {
      const loose = largestOf(pinned, this._residual, this._terms, diagonal);
      // Rows that are settled are left out. Their rounding would drown the rows whose terms are far smaller.
      const size = gather(this._residual, this._terms, inward, NOISE);
      const left = Math.max(size, loose);
      setbacks = left < least / 2 ? 0 : setbacks + 1;
      if (setbacks > MOST_SETBACKS || !(left < Infinity)) {
        return false;
      }
      const krylov = this._krylov;
      excess =
        size > 0
          ? this._round(size, goal, b, x, test, watch)
          : this._judge(b, x, test);
      least = krylov === this._krylov ? Math.min(least, left) : Infinity;
      goal = MARGIN / excess;
    }
    return true;
  }

  /** One run of the Krylov method. It pauses for each test, since a restart would forget what it has learnt. */
  private _round(
    size: number,
    firstGoal: number,
    b: Float64Array,
    x: Float64Array,
    test: ITest,
    watch: Watch
  ): number {
    const [kernels, work] = [this._kernels, this._work];
    while (work.length < this._krylov.vectors) {
      work.push(kernels.vector(x.length));
    }
    this._before.set(x);
    divide(this._residual, size);
    kernels.write(this._residual, work[1]);
    kernels.combine(0, work[1], 0, work[0]);
    const start = Math.sqrt(kernels.dot(work[1], work[1]));
    const look = (): number => {
      kernels.read(work[0], x);
      correct(x, size, this.form.outward, this._before);
      return this._judge(b, x, test);
    };
    watch.restart();
    let [goal, excess] = [firstGoal, Infinity];
    for (const length of this._krylov.steps(kernels, this._cycle, work)) {
      const share = length / start;
      watch.note(share);
      if (share <= Math.max(goal, DEEPEST)) {
        const earlier = excess;
        excess = look();
        if (!(excess > 1 && excess < earlier / 2 && share > DEEPEST)) {
          return excess;
        }
        goal = (share * MARGIN) / excess;
      }
    }
    // CG breaks down on an indefinite matrix, and BiCGStab by chance.
    this._krylov = BICGSTAB;
    return look();
  }

  private _judge(b: Float64Array, x: Float64Array, test: ITest): number {
    const { indptr, indices, data } = this._matrix;
    pin(indptr, indices, data, this.form.pinned, this.form.diagonal, b, x);
    subtractReal(indptr, indices, data, x, b, this._residual, this._terms);
    allowForUnderflow(this._terms, this.form.diagonal);
    return test.excess(x, this._residual, this._terms);
  }

  private readonly _matrix: ICsr;
  private readonly _kernels: IKernels;
  private readonly _cycle: Cycle;
  private readonly _work: Vector[];
  private readonly _residual: Float64Array;
  private readonly _terms: Float64Array;
  private readonly _before: Float64Array;
  private _krylov: IKrylov;
}

/** Solve each pinned unknown's row for it. */
function pin(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  pinned: Int32Array,
  diagonal: Float64Array,
  b: Float64Array,
  x: Float64Array
): void {
  for (const i of pinned) {
    let rest = b[i];
    for (let k = indptr[i]; k < indptr[i + 1]; k++) {
      rest -= indices[k] === i ? 0 : data[k] * x[indices[k]];
    }
    x[i] = rest / diagonal[i];
  }
}

/** Take a residual to the normal form, in place, and return its largest entry. */
function gather(
  residual: Float64Array,
  terms: Float64Array,
  inward: Float64Array,
  noise: number
): number {
  let most = 0;
  for (let i = 0; i < residual.length; i++) {
    const isSettled = Math.abs(residual[i]) <= noise * terms[i];
    residual[i] = isSettled ? 0 : residual[i] * inward[i];
    most = Math.max(most, Math.abs(residual[i]));
  }
  return most;
}

/** Of these rows' residuals that are not settled, in the normal form. */
function largestOf(
  rows: Int32Array,
  residual: Float64Array,
  terms: Float64Array,
  diagonal: Float64Array
): number {
  let most = 0;
  for (const i of rows) {
    const size = Math.abs(residual[i]);
    if (size > NOISE * terms[i]) {
      most = Math.max(most, size / Math.sqrt(Math.abs(diagonal[i])));
    }
  }
  return most;
}

function allowForUnderflow(terms: Float64Array, diagonal: Float64Array): void {
  for (let i = 0; i < terms.length; i++) {
    terms[i] += TINY * Math.abs(diagonal[i]);
  }
}

function divide(values: Float64Array, divisor: number): void {
  for (let i = 0; i < values.length; i++) {
    values[i] /= divisor;
  }
}

function correct(
  x: Float64Array,
  size: number,
  outward: Float64Array,
  before: Float64Array
): void {
  for (let i = 0; i < x.length; i++) {
    x[i] = before[i] + size * (outward[i] * x[i]);
  }
}
