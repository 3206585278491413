/** An iterative method in the chain, beside direct ones. */
import { describe, expect, it } from 'vitest';

import { OutOfMemory } from '../../src/backends/memory';
import { LinearSystem } from '../../src/numerics/linear-system';
import { unsuited } from '../../src/numerics/multigrid/unsuited';
import { Refusal } from '../../src/numerics/refusal';
import type { IMethod } from '../../src/numerics/solver';
import { sparseProblem } from '../../src/numerics/sparse/system';
import { column, csr } from './fixtures';

type Rows = number[][];

const ORDER = 30;
const X = Array.from({ length: ORDER }, (_, i) => 2 + Math.sin(i));
const NEAR_X = X.map(value => expect.closeTo(value, 12));

const sum = (values: number[]) => values.reduce((a, b) => a + b);
const times = (rows: Rows, x: number[]) =>
  rows.map(row => sum(row.map((entry, j) => entry * x[j])));
const flip = (rows: Rows) => rows.map((_, j) => rows.map(row => row[j]));
const tridiagonal = (below: number, middle: number, above: number): Rows =>
  X.map((_, i) => X.map((_, j) => [below, middle, above][j - i + 1] ?? 0));

const SYMMETRIC = tridiagonal(-1, 4, -1);
const UNSYMMETRIC = tridiagonal(-1, 4, -2);

/** Gauss–Seidel. It has no transpose, and Varah's bound for a dominant diagonal is its condition. */
function gaussSeidel(rows: Rows, mostSweeps = 200) {
  const tries: boolean[] = [];
  const size = (values: number[]) => Math.max(...values.map(Math.abs));
  const method: IMethod = {
    name: 'gauss-seidel',
    footprint: 0,
    setUp: () => ({
      bytes: 0,
      isRough: false,
      iterations: 0,
      suits: ({ transposed }) => !transposed,
      condition() {
        const sums = rows.map(row => sum(row.map(Math.abs)));
        const margin = Math.min(
          ...rows.map((row, i) => 2 * Math.abs(row[i]) - sums[i])
        );
        if (margin <= 0) {
          throw new Refusal('solver-failed', 'Nothing shows it to be regular.');
        }
        return Math.max(...sums) / margin;
      },
      solve({ data }, transposed) {
        tries.push(transposed);
        const [b, x] = [[...data], X.map(() => 0)];
        const isClose = () =>
          size(times(rows, x).map((value, i) => b[i] - value)) <=
          16 * Number.EPSILON * size(b);
        for (let sweep = 0; sweep < mostSweeps && !isClose(); sweep++) {
          rows.forEach(
            (row, i) => (x[i] += (b[i] - times([row], x)[0]) / row[i])
          );
        }
        data.set(x);
        if (!isClose()) {
          throw unsuited('gave up');
        }
      },
      dispose: () => undefined
    })
  };
  return { method, tries };
}

function eliminate(rows: Rows, b: number[]): number[] {
  const work = rows.map((row, i) => [...row, b[i]]);
  work.forEach((pivotRow, k) => {
    for (const row of work.filter(each => each !== pivotRow)) {
      const share = row[k] / pivotRow[k];
      pivotRow.forEach((entry, j) => (row[j] -= share * entry));
    }
  });
  return work.map((row, i) => row[ORDER] / row[i]);
}

/** The product's own operator and direct methods, with an iterative method before or after them. */
function chain(rows: Rows, { before = [], after = [], lackAt = '' }) {
  const factored: string[] = [];
  const requireRoom = (step: string) => {
    if (step === lackAt) {
      throw new OutOfMemory(2 ** 31, 2 ** 30);
    }
  };
  let isSetUp = false;
  const { operator, methods } = sparseProblem(
    csr(rows),
    { format: 'csr', dtype: 'float64' },
    new Map(),
    {
      factor(_, method) {
        factored.push(method);
        requireRoom('factor');
        return {
          bytes: 0,
          solve({ data }, transposed) {
            requireRoom('check');
            if (isSetUp) {
              requireRoom('solve');
            }
            data.set(eliminate(transposed ? flip(rows) : rows, [...data]));
          },
          dispose: () => undefined
        };
      }
    }
  );
  let system: LinearSystem;
  const solve = (trans = 'N') => {
    system ??= new LinearSystem(operator, [...before, ...methods, ...after]);
    isSetUp = true;
    const x = column(...X.map(() => 0));
    system.solve(
      column(...times(trans === 'N' ? rows : flip(rows), X)),
      x,
      trans
    );
    return [system.method, [...x.data]];
  };
  return { solve, factored };
}

describe('an iterative method', () => {
  it('answers with nothing factored', () => {
    const { method, tries } = gaussSeidel(UNSYMMETRIC);
    const { solve, factored } = chain(UNSYMMETRIC, { before: [method] });
    expect(solve()).toEqual(['gauss-seidel', NEAR_X]);
    expect(factored).toEqual([]);
    expect(tries).toHaveLength(1);
  });

  it('gives way to factors for a transposed solve', () => {
    const { method } = gaussSeidel(UNSYMMETRIC);
    const { solve } = chain(UNSYMMETRIC, { before: [method] });
    expect([solve(), solve('T')]).toEqual([
      ['gauss-seidel', NEAR_X],
      ['lu', NEAR_X]
    ]);
  });

  it('is not asked again once it has given up', () => {
    const { method, tries } = gaussSeidel(UNSYMMETRIC, 5);
    expect(chain(UNSYMMETRIC, { before: [method] }).solve()).toEqual([
      'lu',
      NEAR_X
    ]);
    expect(tries).toHaveLength(1);
  });

  it('is not believed when it reports success', () => {
    const { method } = gaussSeidel(tridiagonal(-1, 40, -2));
    expect(chain(UNSYMMETRIC, { before: [method] }).solve()).toEqual([
      'lu',
      NEAR_X
    ]);
  });

  it('gives no answer for a singular matrix, though the system has solutions', () => {
    const floating = tridiagonal(-1, 2, -1);
    floating[0][0] = floating[ORDER - 1][ORDER - 1] = 1;
    // Other signs hide it from the test of the rows' sums.
    floating[0][1] = floating[1][0] = 1;
    const { method, tries } = gaussSeidel(floating);
    expect(chain(floating, { before: [method] }).solve).toThrow(Refusal);
    expect(tries).toEqual([]);
  });
});

describe.each(['factor', 'check', 'solve'])(
  'a lack of memory to %s',
  lackAt => {
    it('passes to a method that needs less, past those that need more', () => {
      const { method } = gaussSeidel(SYMMETRIC);
      const { solve, factored } = chain(SYMMETRIC, { after: [method], lackAt });
      expect(solve()).toEqual(['gauss-seidel', NEAR_X]);
      expect(factored).toEqual(['cholesky']);
    });

    it.each([
      ['there is no other method', {}],
      ['the next fails', { after: [gaussSeidel(SYMMETRIC, 2).method] }],
      ['the one before failed', { before: [gaussSeidel(SYMMETRIC, 2).method] }]
    ])('is raised after one analysis if %s', (name, others) => {
      const { solve, factored } = chain(SYMMETRIC, { ...others, lackAt });
      expect(solve).toThrow(/needs about 2.0 GiB/);
      expect(factored).toEqual(['cholesky']);
    });
  }
);
