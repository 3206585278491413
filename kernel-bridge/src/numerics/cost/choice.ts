/** One sparse call's choice between iterating, factoring and the original, in time and in memory. */
import { policyOf } from '../../protocol/causes';
import type {
  History,
  Ordering,
  PricedMethod,
  Quote
} from '../../protocol/cost';
import type { ForcedMethod } from '../../protocol/placement';
import { type IBudget, UNLIMITED } from '../multigrid/solver';
import { isUnsuited, unsuited } from '../multigrid/unsuited';
import { Refusal } from '../refusal';
import type { IStored } from '../sparse/csr';
import { looksSymmetric } from '../sparse/pattern';
import type { ISparseRoutines, SparseMethod } from '../sparse/system';
import { glance } from './glance';
import {
  budgetFor,
  isIteratingQuicker,
  lifeOf,
  type Outlook,
  outlookOf
} from './iterating';
import { likelyMethod } from './likely-method';
import { Offers, type Past, UNTRIED } from './offers';
import type { PatternRecord } from './pattern-record';
import { USUAL_EFFORT } from './prices';
import { type ISurvey, survey } from './survey';
import { afterLosses, type IOffer, solving, weigh } from './weighing';

/** The effort that stands for giving up, as a multiple of the usual. */
const MOST_EFFORT = 100;
/** The share of both triangles that each method stores. */
const TRIANGLES = { cholesky: 0.5, lu: 1, matched: 1 };

export class Choice {
  constructor(matrix: IStored, call: Choice.ICall) {
    this._matrix = matrix;
    this._call = call;
    this._offers = new Offers(matrix, call);
  }

  /** Once the call is weighed. */
  quote: Quote | null = null;

  /** Throws if the bridge would not gain even by its quickest method. It reads no value. */
  screen(): void {
    const outlook = this._matrix.width === 1 ? 'good' : 'hopeless';
    const thin = this._glance();
    if (!(thin && this._weigh(thin, 'cholesky', outlook, UNTRIED).iterates)) {
      this._weigh(this._survey(), 'cholesky', outlook, this._call.record());
    }
  }

  /**
   * How long multigrid may try before any other method; `null` where it should not.
   * Throws unless the bridge is expected to gain.
   */
  plan(): IBudget | null {
    const { history, routines, forced, isAuto, record } = this._call;
    record().requireValid(this._matrix);
    if (!history && !this._mayIterate) {
      return null;
    }
    if (forced === 'multigrid' && this._mayIterate) {
      return UNLIMITED;
    }
    const past = isAuto ? record() : UNTRIED;
    const [method, outlook] = [
      likelyMethod(this._matrix),
      outlookOf(this._matrix)
    ];
    // A sample shows only little fill. If multigrid gains even so, the whole pattern need not be read.
    const thin = this._glance();
    const found =
      thin && (!history || this._iterates(thin, method, outlook, past))
        ? thin
        : this._survey();
    const { factoring, iterates } = this._weigh(found, method, outlook, past);
    this._start = performance.now();
    const { original, bridge, columns } = factoring;
    if (!iterates) {
      const price = bridge.factor + (columns ? solving(bridge, columns) : 0);
      this._method = method;
      this._price = history ? price / past.correction : 0;
      return null;
    }
    if (!history && !routines.factor) {
      return UNLIMITED;
    }
    const isOriginalNext =
      history && (this._isAllThereIs || original.factor < bridge.factor);
    // Factors that the cache would drop at once could serve no later call.
    const bytes = 8 * TRIANGLES[method] * found.symmetric.entries;
    const yields = bytes > this._call.keptBytes ? 'within-call' : 'over-time';
    return budgetFor(
      this._matrix,
      this._offers.iterating(found, 1).bridge,
      isOriginalNext ? original : bridge,
      routines.factor ? yields : 'never'
    );
  }

  /** Throws if a direct method that was not priced would take longer than the original. */
  admit(method: SparseMethod): void {
    const { history } = this._call;
    const isFirst = this._tried++ === 0;
    if (!history) {
      return;
    }
    const isPlain = isFirst && (method === 'cholesky' || method === 'lu');
    if (
      isFirst &&
      this._method &&
      (method === 'cholesky' || this._method !== 'cholesky')
    ) {
      return;
    }
    const found = this._survey();
    const next = isPlain ? method : 'matched';
    const offer = this._offers.factoring(found, next, UNTRIED);
    if (
      weigh({ ...offer, later: Infinity }, history) &&
      !this._lack(found.free.entries)
    ) {
      throw leave('The method that this matrix needs is faster in the kernel.');
    }
  }

  /** Hears the entries multiplied for a right-hand side, or infinity where multigrid gave up. It outlasts the call. */
  learner(): (entries: number) => void {
    const record = this._call.record();
    const usual = USUAL_EFFORT * this._matrix.indices.length;
    return entries => (record.effort = Math.min(entries / usual, MOST_EFFORT));
  }

  succeeded(): void {
    if (this._price) {
      this._call.record().took(this._elapsed, this._price);
    }
  }

  /** What to throw for an error. A lack of memory stands only if the original would meet it too. */
  failed(error: unknown): unknown {
    if (this._tried) {
      this._call.record().lost(this._elapsed);
    }
    if (isUnsuited(error)) {
      return this._withNoFactors(error);
    }
    return wouldRaise(error) && this._lackOfOriginal() === null
      ? leave(
          'Our factors would not fit in memory, and those of the original may.'
        )
      : error;
  }

  private get _elapsed(): number {
    return (performance.now() - this._start) / 1000;
  }

  private get _mayIterate(): boolean {
    const { routines, forced } = this._call;
    return routines.kernels !== undefined && forced !== 'direct';
  }

  /** After a GPU that cannot factor, `auto` still has the CPU's factors. */
  private get _isAllThereIs(): boolean {
    const { routines, history } = this._call;
    return !routines.factor && !(history && routines.place.device !== null);
  }

  private _glance(): ISurvey | null {
    const thin = glance(this._matrix, this._call.ordering === 'natural');
    return thin && { free: thin, symmetric: thin };
  }

  private _survey(): ISurvey {
    const record = this._call.record();
    record.requireValid(this._matrix);
    return (record.survey ??= survey(this._matrix));
  }

  /** Whether multigrid would come before the direct methods. */
  private _iterates(
    found: ISurvey,
    method: PricedMethod,
    outlook: Outlook,
    past: Past
  ): boolean {
    const { history, columns } = this._call;
    return (
      this._mayIterate &&
      (this._isAllThereIs ||
        isIteratingQuicker(
          this._offers.iterating(found, effortOf(outlook, past)).bridge,
          this._offers.factoring(found, method, past).bridge,
          { columns, solves: history?.solves ?? null },
          outlook
        ) ||
        this._lack(TRIANGLES[method] * found.symmetric.entries) !== null)
    );
  }

  /** Throws where the original is expected to be faster. */
  private _weigh(
    found: ISurvey,
    method: PricedMethod,
    outlook: Outlook,
    past: Past
  ): { factoring: IOffer; iterates: boolean } {
    const { history, routines } = this._call;
    let factoring = this._offers.factoring(found, method, past);
    const iterating = this._offers.iterating(found, effortOf(outlook, past));
    const iterates = this._iterates(found, method, outlook, past);
    if (!history) {
      return { factoring, iterates };
    }
    if (!iterates && !routines.factor) {
      throw unsuited('is not expected to be faster than factors');
    }
    // Timing the library takes a tenth of a second, so it waits for a call that may be taken.
    if (!iterates && !weigh(factoring, history) && this._offers.measure()) {
      factoring = this._offers.factoring(found, method, past);
    }
    const { original, bridge } = iterates ? iterating : factoring;
    const later = iterates
      ? weigh(iterating, { ...history, solves: lifeOf(history) })
      : (weigh(factoring, history) ?? afterLosses(past.losses, history));
    // Time is no reason to run what could end the kernel.
    const askAfter = later && !this._lack(found.free.entries) ? later : null;
    const basis = { ...found, method, pace: this._offers.pace(method) };
    // An iteration's solves may be slower than the original's, and must not move to factors that cannot fit.
    const isBarred =
      iterates &&
      iterating.columns === null &&
      this._lack(found.symmetric.entries) !== null;
    const factor = isBarred ? Number.MAX_SAFE_INTEGER : original.factor;
    this.quote = { original: { ...original, factor }, bridge, basis, askAfter };
    if (askAfter) {
      throw routines.factor
        ? leave('The kernel is expected to be faster.', routines.slowness)
        : unsuited('is not expected to be faster than the kernel');
    }
    return { factoring, iterates };
  }

  /** Multigrid was all that the back end had. */
  private _withNoFactors(error: Refusal): Refusal {
    const { slowness } = this._call.routines;
    return (
      this._lackOfOriginal()?.with(error) ??
      new Refusal(error.problem.cause, error.message, { fix: slowness })
    );
  }

  /** `null` if the original's factors may fit. */
  private _lackOfOriginal(): Refusal | null {
    const matrix = this._matrix;
    // Whoever orders such a matrix may know how to avoid all fill.
    if (this._call.ordering === 'natural' && !looksSymmetric(matrix)) {
      return null;
    }
    // Its copy comes first, since the survey takes about as much.
    return (
      this._lack(matrix.indices.length) ??
      this._lack(this._survey().free.entries)
    );
  }

  /** `null` if the host has room for so many of the matrix's values. */
  private _lack(entries: number): Refusal | null {
    const { data, width } = this._matrix;
    try {
      this._call.routines.reserve?.(entries * width * data.BYTES_PER_ELEMENT);
      return null;
    } catch (error) {
      return wouldRaise(error) ? error : null;
    }
  }

  private readonly _matrix: IStored;
  private readonly _call: Choice.ICall;
  private readonly _offers: Offers;
  /** The direct method that was priced, if that is the plan. */
  private _method: PricedMethod | null = null;
  private _price = 0;
  private _tried = 0;
  private _start = performance.now();
}

export namespace Choice {
  export interface ICall {
    routines: ISparseRoutines;
    /** Finding it takes reading the whole pattern. */
    record: () => PatternRecord;
    ordering: Ordering;
    /** `null` where the bridge must take the call. */
    history: History | null;
    columns: number | null;
    isRepeat: boolean;
    /** The choice may depend on earlier calls. */
    isAuto: boolean;
    forced?: ForcedMethod;
    /** The largest factors that later calls could use. */
    keptBytes: number;
  }
}

function effortOf(outlook: Outlook, past: Past): number {
  return outlook === 'hopeless' ? MOST_EFFORT : past.effort;
}

function wouldRaise(error: unknown): error is Refusal {
  return (
    error instanceof Refusal && policyOf(error.problem).raises === 'MemoryError'
  );
}

function leave(...sentences: (string | undefined)[]): Refusal {
  return new Refusal('kernel-is-better', sentences.filter(Boolean).join(' '));
}
