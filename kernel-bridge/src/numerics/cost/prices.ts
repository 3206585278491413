/**
 * A solver's time, from the size of a matrix and of its factors. The weights are
 * fitted by `npm run bench -- --fit`, and a solver's pace carries them to this machine.
 */
import type {
  Fill,
  Ordering,
  Pace,
  PricedMethod,
  Prices
} from '../../protocol/cost';
import type { IKernelSet } from '../multigrid/kernels';
import type { IPattern } from '../sparse/csr';
import WEIGHTS from './weights.json';

/** Nanoseconds for a call, a line, a stored entry and an entry of the factors; in factoring, for a flop too. */
interface IWeights {
  /** Of the machine on which they were fitted. */
  pace: Pace;
  factor: number[];
  solve: number[];
  column: number[];
}

export interface ISized extends IPattern {
  /** Numbers per entry. */
  width: number;
}

/** The trips of a call that brings a matrix. */
const TRIP_SECONDS = 1e-3;
/** Two measurements of one pace differ by up to this factor, on a machine that others use too. */
const PACE_NOISE = 1.7;
/** How much longer complex numbers take, to move and to multiply. */
const COMPLEX = { moving: 1.5, multiplying: 3.5 };

export function originalPrices(
  matrix: ISized,
  fill: Fill,
  ordering: Ordering,
  pace: Pace
): Prices {
  return prices(
    WEIGHTS[ordering],
    matrix,
    fill,
    part => pace[part] / WEIGHTS[ordering].pace[part]
  );
}

/**
 * With the copies, the trips and the checks. The library is taken to be as slow here
 * as the original, but for a difference that noise does not explain.
 */
export function bridgePrices(
  matrix: ISized,
  fill: Fill,
  method: PricedMethod,
  paces: { own: Pace | null; original: Pace }
): Prices {
  return prices(WEIGHTS[method], matrix, fill, part => {
    const theirs = paces.original[part] / WEIGHTS.columns.pace[part];
    const ours = paces.own
      ? paces.own[part] / WEIGHTS[method].pace[part]
      : theirs;
    return Math.min(Math.max(theirs, ours / PACE_NOISE), ours * PACE_NOISE);
  });
}

/** Where the original was not timed, prices are those of the machine on which the weights were fitted. */
export const FITTED_PACE: Pace = WEIGHTS.columns.pace;

/** Stored entries that multigrid multiplies for one right-hand side, for each of the matrix, on a plain mesh. */
export const USUAL_EFFORT = 130;

/** Assumed: the set-up runs in TypeScript, and a solve takes the time of its checks on the host. */
const ON_DEVICE: IWeights = {
  ...WEIGHTS.portable,
  solve: [1e7, 60, 20, 0],
  column: [1e7, 60, 20, 0]
};

/**
 * Its set-up stands for factoring.
 *
 * @param effort As a multiple of the usual one.
 */
export function multigridPrices(
  matrix: ISized,
  kernels: IKernelSet['name'],
  pace: Pace,
  effort = 1
): Prices {
  const weights = kernels === 'device' ? ON_DEVICE : WEIGHTS[kernels];
  const { factor, solve, column } = prices(
    weights,
    matrix,
    { entries: 0, flops: 0 },
    part => pace[part] / weights.pace[part]
  );
  return { factor, solve: effort * solve, column: effort * column };
}

/** For finding that a matrix is in the cache. */
export function lookupPrice({ indices, width }: ISized): number {
  return TRIP_SECONDS + 1e-9 * indices.length * (4 + 8 * width);
}

function prices(
  weights: IWeights,
  { order, indices, width }: ISized,
  fill: Fill,
  slowness: (part: keyof Pace) => number
): Prices {
  const [moving, multiplying] =
    width === 1 ? [1, 1] : [COMPLEX.moving, COMPLEX.multiplying];
  const light = ([call, line, entry, filled]: number[]): number =>
    1e-9 *
    (call +
      line * order +
      moving * (entry * indices.length + filled * fill.entries));
  const heavy = 1e-9 * multiplying * weights.factor[4] * fill.flops;
  return {
    factor:
      slowness('light') * light(weights.factor) + slowness('heavy') * heavy,
    solve: slowness('solve') * light(weights.solve),
    column: slowness('solve') * light(weights.column)
  };
}
