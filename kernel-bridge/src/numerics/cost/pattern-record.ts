/** What is known of one pattern, and what its calls here really cost. */
import { type IStored, validate } from '../sparse/csr';
import type { ISurvey } from './survey';

const KEPT_TIMES = 3;
/** A longer run would not stay in the cache anyway. */
const MOST_RECYCLED = 64;

export class PatternRecord {
  survey: ISurvey | null = null;
  /** The seconds lost on each of the latest calls in a row that were refused. */
  losses: number[] = [];
  /** What multigrid last took here for a right-hand side, as a multiple of the usual. */
  effort = 1;
  /** Fingerprints of values whose factors gave way to a successor's. */
  readonly recycled = new Set<string>();
  /** One of those came back, so this pattern's factors are worth keeping. */
  isRevisited = false;

  /** Real times over prices. The first call also compiles code and maps memory, so one alone says nothing. */
  get correction(): number {
    return this._ratios.length > 1 ? Math.min(...this._ratios) : 1;
  }

  /** Its next factorization can reuse an ordering. */
  get isAnalysed(): boolean {
    return this._ratios.length > 0;
  }

  /** The indices are read once. */
  requireValid(matrix: IStored): void {
    if (
      !this._isValid ||
      matrix.data.length !== matrix.indices.length * matrix.width
    ) {
      validate(matrix);
      this._isValid = true;
    }
  }

  took(seconds: number, price: number): void {
    this._ratios = [...this._ratios, seconds / price].slice(-KEPT_TIMES);
    this.losses = [];
  }

  lost(seconds: number): void {
    this.losses = [...this.losses, seconds].slice(-KEPT_TIMES);
  }

  noteRecycled(values: string): void {
    if (this.recycled.size < MOST_RECYCLED) {
      this.recycled.add(values);
    }
  }

  private _isValid = false;
  private _ratios: number[] = [];
}
