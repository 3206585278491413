/** Ever coarser versions of a matrix, built on the host. Each has a unit diagonal. */
import { fingerprint } from '../cache/fingerprint';
import { sampledLines } from '../sparse/pattern';
import { aggregate, type IGrid, prolongation, strengthsOf } from './coarsening';
import { galerkin, galerkinSize } from './galerkin';
import type { IKernelSet } from './kernels';
import { diagonalOf, type IRows, rescale, transposed } from './rows';
import { unsuited } from './unsuited';

export interface ILevel {
  a: IRows;
  /** To and from the next level; the last has none. */
  transfer: { restrict: IRows; prolong: IRows } | null;
}

/** For each level of an earlier matrix on the same pattern: a fingerprint of its strong links, and its aggregates. */
export type Aggregates = { links: string; owners: Int32Array }[];

export interface IMeans {
  kernels: IKernelSet;
  /** They serve only where the strong links are the same, so they never change the result. They are updated. */
  aggregates: Aggregates;
}

/** Up to this order, a level is inverted. */
export const COARSEST_ORDER = 100;
/** The most entries in a coarse matrix, for each of the finer one. A network's would pass it. */
const MOST_GROWTH = 1.5;
/** Of the Jacobi step that smooths the prolongation. */
const DAMPING = { symmetric: 0.8, general: 2 / 3 };
/** Up to here, an unsymmetric level is coarsened like a symmetric one. */
const MOST_DRIFT = 0.35;
/** Where every row's sum is this share of its diagonal, smoothing is enough. */
const DOMINANCE = 0.02;
/** A level that keeps more of the unknowns is not worth its cost. */
const MOST_KEPT = 0.6;

export function buildHierarchy(
  finest: IGrid,
  isSymmetric: boolean,
  means: IMeans
): ILevel[] {
  const levels: ILevel[] = [];
  for (let grid: IGrid | undefined = finest; grid;) {
    const step: IStep | null =
      grid.a.rows > COARSEST_ORDER && !isDominant(grid)
        ? coarsen(grid, isSymmetric, means, levels.length)
        : null;
    levels.push({ a: grid.a, transfer: step?.transfer ?? null });
    grid = step?.coarse;
  }
  return levels;
}

interface IStep {
  transfer: ILevel['transfer'];
  coarse: IGrid;
}

function coarsen(
  grid: IGrid,
  isSymmetric: boolean,
  { kernels, aggregates: known }: IMeans,
  depth: number
): IStep | null {
  const { a } = grid;
  const strengths = strengthsOf(grid);
  const links = [a.indptr, a.indices, strengths].map(fingerprint).join();
  if (known.at(depth)?.links !== links) {
    known[depth] = { links, owners: aggregate(a, strengths) };
  }
  const { owners } = known[depth];
  if (owners[a.rows] === 0 || owners[a.rows] > MOST_KEPT * a.rows) {
    return null;
  }
  const isDiffusive = isSymmetric || driftOf(a) < MOST_DRIFT;
  for (const damping of [
    isSymmetric ? DAMPING.symmetric : DAMPING.general,
    0
  ]) {
    const prolong = prolongation(grid, strengths, owners, damping);
    // Smoothing both sides turns upwind differences into central ones, on which the smoother diverges.
    const restrict = transposed(
      isDiffusive ? prolong : prolongation(grid, strengths, owners, 0)
    );
    const size = galerkinSize(restrict, a, prolong);
    const coarse =
      size <= MOST_GROWTH * a.indices.length &&
      (kernels.galerkin ?? galerkin)(restrict, a, prolong, size);
    const smooth = coarse && rootsOf(coarse);
    if (coarse && !smooth && (isSymmetric || !damping)) {
      throw unsuited('was tried, and its coarse matrices were not definite');
    }
    if (smooth) {
      const factors = smooth.map(each => 1 / each);
      rescale(coarse, factors, factors);
      rescale(prolong, null, factors);
      rescale(restrict, factors, null);
      const components = inherited(grid.components, owners);
      return {
        transfer: { restrict, prolong },
        coarse: { a: coarse, smooth, components }
      };
    }
  }
  return null;
}

/** Of the diagonal; `null` unless that is positive. */
function rootsOf({ indptr, indices, data }: IRows): Float64Array | null {
  const roots = diagonalOf(indptr, indices, data).map(Math.sqrt);
  return roots.every(each => each > 0 && each < Infinity) ? roots : null;
}

/** How unlike some links are to their mirror images: 0 for diffusion, and 1 for a flow alone. */
function driftOf({ rows, indptr, indices, data }: IRows): number {
  let [odd, even] = [0, 0];
  for (const i of sampledLines({ order: rows }, 128)) {
    for (let k = indptr[i]; k < indptr[i + 1]; k++) {
      const j = indices[k];
      const at = indices.subarray(indptr[j], indptr[j + 1]).indexOf(i);
      const mirror = at < 0 ? 0 : data[indptr[j] + at];
      odd += Math.abs(data[k] - mirror);
      even += j === i ? 0 : Math.abs(data[k]) + Math.abs(mirror);
    }
  }
  return odd / even;
}

function inherited(components: Uint8Array, owners: Int32Array): Uint8Array {
  const coarse = new Uint8Array(owners[components.length]);
  for (let i = 0; i < components.length; i++) {
    if (owners[i] >= 0) {
      coarse[owners[i]] = components[i];
    }
  }
  return coarse;
}

function isDominant({ a, smooth }: IGrid): boolean {
  const { indptr, indices, data } = a;
  for (let i = 0, k = 0; i < smooth.length; i++) {
    let sum = 0;
    for (const end = indptr[i + 1]; k < end; k++) {
      sum += data[k] * smooth[indices[k]];
    }
    if (sum < DOMINANCE * smooth[i]) {
      return false;
    }
  }
  return true;
}
