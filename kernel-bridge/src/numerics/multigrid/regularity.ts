/** An iteration also converges on a singular matrix whose system has solutions, so regularity is shown apart. */
import { probeVector } from '../checks/condition';
import type { IScaling } from '../sparse/structure';
import type { Iteration } from './iteration';
import { unsuited } from './unsuited';
import type { Watch } from './watch';

/** The least share of each row's load that the proof must keep. */
const LEAST_KEPT = 0.1;
/**
 * About 0.5 of the probe lies along a null vector, and never leaves the residual.
 * So a singular matrix passes this about once in 100,000 times.
 */
const PROBE_LEFT = 1e-5;
/** How much the probe may understate the inverse, having little along the worst direction. */
const PROBE_DOUBT = 100;

/** A bound on the norm of the scaled matrix's inverse. Throws a `Refusal` if it finds none. */
export function inverseBound(
  iteration: Iteration,
  scaling: IScaling,
  watch: () => Watch
): number {
  const bound =
    (iteration.form.hasOpposedLinks && byProof(iteration, scaling, watch())) ||
    byProbe(iteration, scaling, watch());
  if (!bound) {
    throw unsuited('was tried, and could not show that the matrix is regular');
  }
  return bound;
}

/** With no positive link, any y > 0 with A y > 0 bounds the inverse's ∞-norm by max y / min A y. */
function byProof(
  iteration: Iteration,
  { rows, columns }: IScaling,
  watch: Watch
): number {
  const loads = signed(rows, iteration.form.diagonal);
  const y = new Float64Array(rows.length);
  let lost = 1;
  const isLoaded = iteration.converge(
    loads,
    y,
    {
      firstGoal: 0.1,
      excess: (_, residual, terms) =>
        (lost = mostLost(loads, residual, terms)) / (1 - LEAST_KEPT)
    },
    watch
  );
  return isLoaded ? largestIfPositive(y, columns) / (1 - lost) : 0;
}

function signed(sizes: Float64Array, signs: Float64Array): Float64Array {
  const values = new Float64Array(sizes.length);
  for (let i = 0; i < values.length; i++) {
    values[i] = signs[i] < 0 ? -sizes[i] : sizes[i];
  }
  return values;
}

/** The largest share of a load that A y may lack, with the rounding in that product. */
function mostLost(
  loads: Float64Array,
  residual: Float64Array,
  terms: Float64Array
): number {
  let most = 0;
  for (let i = 0; i < loads.length; i++) {
    const rounding = (16 * Number.EPSILON * terms[i]) / Math.abs(loads[i]);
    most = Math.max(most, residual[i] / loads[i] + rounding);
  }
  return most;
}

function largestIfPositive(y: Float64Array, factors: Float64Array): number {
  let most = 0;
  for (let i = 0; i < y.length; i++) {
    if (!(y[i] > 0)) {
      return 0;
    }
    most = Math.max(most, y[i] * factors[i]);
  }
  return most;
}

/** Only a regular matrix can solve for an arbitrary right-hand side. */
function byProbe(
  iteration: Iteration,
  { rows, columns }: IScaling,
  watch: Watch
): number {
  const probe = probeVector('float64', rows.length).data.map(
    (each, i) => each * rows[i]
  ) as Float64Array;
  const image = new Float64Array(rows.length);
  const isSolved = iteration.converge(
    probe,
    image,
    {
      firstGoal: PROBE_LEFT / Math.sqrt(rows.length),
      excess: (_, residual) => lengthOf(residual, rows, true) / PROBE_LEFT
    },
    watch
  );
  return isSolved ? PROBE_DOUBT * lengthOf(image, columns, false) : 0;
}

function lengthOf(
  values: Float64Array,
  scales: Float64Array,
  divides: boolean
): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    squares += (divides ? values[i] / scales[i] : values[i] * scales[i]) ** 2;
  }
  return Math.sqrt(squares);
}
