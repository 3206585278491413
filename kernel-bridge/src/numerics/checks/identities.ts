/**
 * Checks of results that another device computed. Both sides of an identity
 * are applied to one arbitrary vector, which costs no more than reading them.
 */
import type { FloatType } from '../../protocol/arrays';
import { DTYPES, magnitude } from '../dtypes';
import type { Matrix } from '../matrix';
import { Refusal, requireFinite } from '../refusal';
import { failedCheck } from './backward-error';
import { probeVector } from './condition';
import {
  type IReading,
  type LinearMap,
  norm,
  termSizes,
  times
} from './linear-maps';

/** However many roundings there were, a looser check would prove nothing. */
const LOOSEST = 1e-3;

interface IIdentity {
  subject: string;
  /** Each side is a product, written as usual: its last map is applied first. */
  left: LinearMap[];
  right: LinearMap[];
  /** The matrix whose type and number of columns the sides have. */
  like: Matrix;
  /** The size of the terms, and about how many roundings each has met. */
  scale: number;
  roundings: number;
}

function requireSmall(
  subject: string,
  gap: number,
  scale: number,
  roundings: number,
  dtype: FloatType
): void {
  const { epsilon, smallest } = DTYPES[dtype];
  // Near underflow cuSOLVER loses digits that LAPACK keeps by scaling, and no check could tell.
  if (!Number.isFinite(scale) || (scale > 0 && scale < smallest / epsilon)) {
    throw new Refusal(
      'non-finite-input',
      'The numbers are too large or too small to check, or not finite.'
    );
  }
  const tolerance = Math.min(4 * (roundings + 8) * epsilon, LOOSEST);
  if (!(gap <= tolerance * scale)) {
    throw failedCheck(subject, gap / scale);
  }
}

function requireIdentity({
  subject,
  left,
  right,
  like,
  scale,
  roundings
}: IIdentity): void {
  const probe = probeVector(DTYPES[like.dtype].double, like.columns);
  const [one, other] = [left, right].map(maps =>
    maps.reduceRight((vector, map) => map(vector), probe.clone())
  );
  one.data.forEach((part, i) => (one.data[i] = part - (other.data[i] ?? 0)));
  requireSmall(subject, norm(one), scale, roundings, like.dtype);
}

/** A decomposition of `a` is backward stable: it multiplies out to `a`, up to rounding. */
export function requireEqualTo(
  a: Matrix,
  left: LinearMap[],
  right = [times(a)]
): void {
  const roundings = Math.max(a.rows, a.columns);
  requireIdentity({
    subject: 'The decomposition',
    left,
    right,
    like: a,
    scale: norm(a),
    roundings
  });
}

export function requireOrthonormal(q: Matrix): void {
  requireIdentity({
    subject: 'The basis',
    left: [times(q, { trans: 'H' }), times(q)],
    right: [],
    like: q,
    scale: Math.sqrt(q.columns),
    roundings: q.rows
  });
}

/** With no vectors, this is all that can be checked: the values have the matrix's norm. */
export function requireSameNorm(a: Matrix, values: Matrix): void {
  const scale = norm(a);
  requireSmall(
    'The decomposition',
    Math.abs(norm(values) - scale),
    scale,
    Math.max(a.rows, a.columns),
    a.dtype
  );
}

/**
 * a b = c, row by row and with the columns of `b` brought to one size, so that
 * no scaling of the operands can hide an error.
 */
function requireProduct(
  subject: string,
  a: Matrix,
  reading: IReading,
  b: Matrix,
  c: Matrix
): void {
  const { epsilon, smallest, double } = DTYPES[c.dtype];
  const { width } = c;
  const probe = probeVector(double, c.columns);
  const weights = b
    .sums()
    .columns.map(sum => 1 / Math.max(sum, smallest / epsilon));
  requireFinite(weights, 'matrix');
  probe.data.forEach(
    (part, i) => (probe.data[i] = part * weights[Math.floor(i / width)])
  );
  const [got, expected] = [times(c)(probe), times(a, reading)(times(b)(probe))];
  const sizes = termSizes(a, termSizes(b, weights), reading);
  requireFinite(sizes, 'result');
  got.data.forEach((part, i) => (got.data[i] = part - expected.data[i]));
  // Terms of one sign round in one direction, hence the whole length and not its root.
  const tolerance = Math.min((b.rows + 32) * epsilon, LOOSEST);
  const underflow =
    b.rows * smallest * epsilon * weights.reduce((sum, weight) => sum + weight);
  sizes.forEach((size, i) => {
    const gap = magnitude(got.data, i, width);
    const scale = size + magnitude(expected.data, i, width);
    if (!(gap <= tolerance * scale + underflow)) {
      throw failedCheck(subject, gap / scale);
    }
  });
}

export function checkProduct(a: Matrix, b: Matrix, c: Matrix): void {
  requireFinite(c.data, 'result');
  requireProduct('The product', a, {}, b, c);
}

export function checkTriangularSolve(
  a: Matrix,
  reading: IReading,
  b: Matrix,
  x: Matrix
): void {
  requireFinite(x.data, 'result');
  requireProduct('The solve', a, reading, x, b);
}
