/** The prices of one call: by factors or by multigrid, each beside the original's. */
import type {
  History,
  Ordering,
  Pace,
  PricedMethod,
  Prices
} from '../../protocol/cost';
import type { IStored } from '../sparse/csr';
import type { ISparseRoutines } from '../sparse/system';
import { hasPace, paceOf } from './pace';
import type { PatternRecord } from './pattern-record';
import {
  bridgePrices,
  FITTED_PACE,
  lookupPrice,
  multigridPrices,
  originalPrices
} from './prices';
import { type ISurvey, originalFill } from './survey';
import type { IOffer } from './weighing';

/** The share of a first factorization's price that is left once the pattern is analysed. */
const REFACTORING = { cholesky: 0.7, lu: 0.6, matched: 0.7 };

export type Past = Pick<
  PatternRecord,
  'correction' | 'isAnalysed' | 'losses' | 'effort'
>;
export const UNTRIED: Past = {
  correction: 1,
  isAnalysed: false,
  losses: [],
  effort: 1
};

interface ICall {
  routines: ISparseRoutines;
  ordering: Ordering;
  history: History | null;
  columns: number | null;
  isRepeat: boolean;
}

export class Offers {
  constructor(matrix: IStored, call: ICall) {
    this._matrix = matrix;
    this._call = call;
    this._originalPace = call.history?.pace ?? FITTED_PACE;
  }

  factoring(found: ISurvey, method: PricedMethod, past: Past): IOffer {
    const ours = bridgePrices(this._matrix, found.symmetric, method, {
      own: this.pace(method),
      original: this._originalPace
    });
    const first = past.correction * ours.factor;
    const again = REFACTORING[method] * first;
    const factor = past.isAnalysed ? again : first;
    return this._offer(found, { ...ours, factor }, again);
  }

  /** @param effort As a multiple of the usual one. */
  iterating(found: ISurvey, effort: number): IOffer {
    const name = this._call.routines.kernels?.name ?? 'portable';
    const ours = multigridPrices(
      this._matrix,
      name,
      this._originalPace,
      effort
    );
    return this._offer(found, ours, ours.factor);
  }

  /** Let later prices rest on the library's own pace. Returns whether that is new. */
  measure(): boolean {
    const isNew = !this._mayMeasure;
    this._mayMeasure = true;
    return isNew;
  }

  /** A GPU was chosen for being faster than the CPU, so it is priced as one. */
  pace(method: PricedMethod): Pace | null {
    const { routines, history } = this._call;
    const { factor, place } = routines;
    return history &&
      factor &&
      place.device === null &&
      (this._mayMeasure || hasPace(factor))
      ? paceOf(factor, method === 'cholesky' ? method : 'lu')
      : null;
  }

  private _offer(found: ISurvey, bridge: Prices, again: number): IOffer {
    const { ordering, columns, isRepeat } = this._call;
    const matrix = this._matrix;
    const fill = originalFill(found, ordering);
    return {
      original: originalPrices(matrix, fill, ordering, this._originalPace),
      bridge,
      later: isRepeat ? lookupPrice(matrix) : again,
      columns
    };
  }

  private readonly _matrix: IStored;
  private readonly _call: ICall;
  private readonly _originalPace: Pace;
  private _mayMeasure = false;
}
