/** Whether to iterate before factoring, and for how long. */
import { type Prices, RISK } from '../../protocol/cost';
import type { IBudget } from '../multigrid/solver';
import type { IStored } from '../sparse/csr';
import { positionOf, sampledLines } from '../sparse/pattern';
import { USUAL_EFFORT } from './prices';
import { solving } from './weighing';

/** `doubtful` may converge, and `hopeless` cannot be tried. */
export type Outlook = 'good' | 'doubtful' | 'hopeless';

/** Who asks for factors means to solve several times. If it is many more, factors take over then. */
const UNKNOWN_LIFE = 10;
/** A matrix that keeps coming back is factored after all, so iterating must first gain this much: a share of its own price, or so many seconds. */
const LEAST_GAIN = { share: 0.5, seconds: 0.12 };
/** Below this share of its diagonal, a line's sum is rounding. */
const ROUNDING = 1e-6;
/** A link that outweighs the diagonal by more makes the smoother diverge. */
const HEAVY_LINK = 1.5;

/** From a few lines. Those of waves sum to less than zero, and those of a fast flow have heavy links. */
export function outlookOf(matrix: IStored): Outlook {
  const { indptr, data } = matrix;
  const lines = sampledLines(matrix);
  let bad = 0;
  for (const i of lines) {
    const diagonal = matrix.width === 1 && data[positionOf(matrix, i, i)];
    if (!diagonal) {
      return 'hopeless';
    }
    let [sum, heaviest] = [0, 0];
    for (let k = indptr[i]; k < indptr[i + 1]; k++) {
      sum += data[k] / diagonal;
      heaviest = Math.max(heaviest, Math.abs(data[k] / diagonal));
    }
    bad += sum < -ROUNDING || heaviest > HEAVY_LINK ? 1 : 0;
  }
  return 3 * bad > 2 * lines.length ? 'doubtful' : 'good';
}

export interface IDemand {
  /** Right-hand sides in this call; `null` where it only factors. */
  columns: number | null;
  /** How many solves the factors are expected to serve, if that is known. */
  solves: number | null;
}

export function lifeOf({ solves }: Pick<IDemand, 'solves'>): number {
  return solves ?? UNKNOWN_LIFE;
}

export function isIteratingQuicker(
  multigrid: Prices,
  other: Prices,
  demand: IDemand,
  outlook: Outlook
): boolean {
  const { columns } = demand;
  const total = (prices: Prices): number =>
    prices.factor +
    (columns === null
      ? lifeOf(demand) * prices.solve
      : solving(prices, columns));
  const own = total(multigrid);
  return (
    total(other) - own > Math.min(LEAST_GAIN.share * own, LEAST_GAIN.seconds) &&
    (outlook === 'good' ||
      (outlook === 'doubtful' && multigrid.factor <= RISK * other.factor))
  );
}

/** @param usual Multigrid's prices for the usual effort. */
export function budgetFor(
  { indices }: IStored,
  usual: Prices,
  other: Prices,
  yields: IBudget['yields']
): IBudget {
  const entriesPerSecond = (USUAL_EFFORT * indices.length) / usual.column;
  return {
    factor: other.factor * entriesPerSecond,
    column: other.solve * entriesPerSecond,
    yields
  };
}
