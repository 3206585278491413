/** One step of smoothed aggregation, on a matrix with a unit diagonal. */
import type { IRows } from './rows';

/** A level's matrix, and what is known of its smooth errors. */
export interface IGrid {
  a: IRows;
  /** The vector that the matrix nearly annihilates, in each component. It is positive. */
  smooth: Float64Array;
  /** Which of a node's unknowns each one is. Only like ones are aggregated. */
  components: Uint8Array;
}

/** A link is strong from this share of its row's strongest. */
const STRONG_SHARE = 0.25;
/** A row whose links weigh less beside its diagonal is left to the smoother. */
const LEAST_PULL = 0.2;

const [WEAK, STRONG, MUTUAL] = [0, 1, 2];
const [FREE, LEFT_OUT] = [-1, -2];

/** For each stored entry, whether its row leans on it, and whether that is returned. */
export function strengthsOf({ a, smooth, components }: IGrid): Uint8Array {
  const { indptr, indices, data } = a;
  const strongest = strongestLinks(indptr, indices, data, smooth, components);
  return grade(indptr, indices, data, smooth, components, strongest);
}

function strongestLinks(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  smooth: Float64Array,
  components: Uint8Array
): Float64Array {
  const strongest = new Float64Array(smooth.length);
  for (let i = 0, k = 0; i < smooth.length; i++) {
    let most = 0;
    let pull = 0;
    for (const end = indptr[i + 1]; k < end; k++) {
      const weight = -data[k] * smooth[indices[k]];
      if (weight > 0 && components[indices[k]] === components[i]) {
        most = weight > most ? weight : most;
        pull += weight;
      }
    }
    strongest[i] = pull < LEAST_PULL * smooth[i] ? Infinity : most * smooth[i];
  }
  return strongest;
}

function grade(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  smooth: Float64Array,
  components: Uint8Array,
  strongest: Float64Array
): Uint8Array {
  const strengths = new Uint8Array(indices.length);
  for (let i = 0, k = 0; i < smooth.length; i++) {
    const least = STRONG_SHARE * strongest[i];
    for (const end = indptr[i + 1]; k < end; k++) {
      const j = indices[k];
      const weight = -data[k] * smooth[j] * smooth[i];
      if (weight >= least && components[j] === components[i]) {
        strengths[k] = weight >= STRONG_SHARE * strongest[j] ? MUTUAL : STRONG;
      }
    }
  }
  return strengths;
}

/** Each unknown's aggregate, or a negative number for none; and last, how many there are. */
export function aggregate(
  { indptr, indices }: IRows,
  strengths: Uint8Array
): Int32Array {
  const order = indptr.length - 1;
  const owners = new Int32Array(order + 1).fill(FREE);
  let count = 0;
  // A node whose mutual neighbours are all free takes them.
  for (let i = 0; i < order; i++) {
    const end = indptr[i + 1];
    let links = 0;
    let k = indptr[i];
    for (; owners[i] === FREE && k < end; k++) {
      if (strengths[k] === MUTUAL) {
        if (owners[indices[k]] !== FREE) {
          break;
        }
        links++;
      }
    }
    if (k === end && links > 0) {
      for (k = indptr[i]; k < end; k++) {
        if (strengths[k] === MUTUAL) {
          owners[indices[k]] = count;
        }
      }
      owners[i] = count++;
    }
  }
  // The rest join a neighbour. Each round reads the one before, so that no chain forms.
  for (let round = 0; round < 2; round++) {
    const before = owners.slice();
    for (let i = 0; i < order; i++) {
      let best = WEAK;
      let isLinked = false;
      for (let k = indptr[i]; before[i] === FREE && k < indptr[i + 1]; k++) {
        isLinked ||= strengths[k] !== WEAK;
        if (strengths[k] > best && before[indices[k]] >= 0) {
          best = strengths[k];
          owners[i] = before[indices[k]];
        }
      }
      if (owners[i] === FREE && round === 1) {
        owners[i] = isLinked ? count++ : LEFT_OUT;
      }
    }
  }
  owners[order] = count;
  return owners;
}

/** The smooth vector cut into aggregates, then damped by one Jacobi step along the strong links. */
export function prolongation(
  { a, smooth }: IGrid,
  strengths: Uint8Array,
  owners: Int32Array,
  damping: number
): IRows {
  const room = damping ? a.indices.length : a.rows;
  const indptr = new Int32Array(a.rows + 1);
  const [indices, data] = [new Int32Array(room), new Float64Array(room)];
  // prettier-ignore
  interpolate(a.indptr, a.indices, a.data, smooth, strengths, owners, damping, indptr, indices, data);
  return {
    rows: a.rows,
    columns: owners[a.rows],
    indptr,
    indices: indices.subarray(0, indptr[a.rows]),
    data: data.subarray(0, indptr[a.rows])
  };
}

function interpolate(
  indptr: Int32Array,
  indices: Int32Array,
  data: Float64Array,
  smooth: Float64Array,
  strengths: Uint8Array,
  owners: Int32Array,
  damping: number,
  starts: Int32Array,
  columns: Int32Array,
  values: Float64Array
): void {
  const places = new Int32Array(owners[smooth.length]).fill(-1);
  let count = 0;
  for (let i = 0; i < smooth.length; starts[++i] = count) {
    if (owners[i] < 0) {
      continue;
    }
    const first = count;
    places[owners[i]] = count;
    columns[count++] = owners[i];
    let pull = 0;
    let leak = 0;
    for (let k = indptr[i], end = indptr[i + 1]; damping && k < end; k++) {
      const term = data[k] * smooth[indices[k]];
      const owner = owners[indices[k]];
      leak += term;
      if (strengths[k] !== WEAK) {
        pull -= term;
        if (owner >= 0) {
          if (places[owner] < first) {
            places[owner] = count;
            columns[count++] = owner;
          }
          values[places[owner]] -= term;
        }
      }
    }
    // Weak links count as part of the diagonal, so that the smooth vector is kept.
    const share = pull > 0 ? damping : 0;
    const factor = share && (share * smooth[i]) / (pull + Math.max(leak, 0));
    for (let m = first; m < count; m++) {
      values[m] *= factor;
    }
    values[first] += (1 - share) * smooth[i];
  }
}
