/** Timing a library on two small matrices. The kernel times the original on the same two. */
import { type IReference, type Pace, REFERENCES } from '../../protocol/cost';
import { Matrix } from '../matrix';
import { isLackOfMemory } from '../refusal';
import type { ICsr } from '../sparse/csr';
import type { Factor } from '../sparse/system';

/** The best counts, so that other work on the machine does not. */
const RUNS = 4;

type Method = 'cholesky' | 'lu';

const measured = new WeakMap<object, Record<Method, Pace>>();

export function hasPace(factor: Factor): boolean {
  return measured.has(factor);
}

/** Measured once for each library; `null` while memory is too short for that. */
export function paceOf(factor: Factor, method: Method): Pace | null {
  const measure = (each: Method): Pace => {
    const [light, solve] = time(factor, each, REFERENCES.light);
    const [heavy] = time(factor, each, REFERENCES.heavy);
    return { light, heavy, solve };
  };
  try {
    const known = measured.get(factor) ?? {
      cholesky: measure('cholesky'),
      lu: measure('lu')
    };
    measured.set(factor, known);
    return known[method];
  } catch (error) {
    if (isLackOfMemory(error)) {
      return null;
    }
    throw error;
  }
}

function time(factor: Factor, method: Method, reference: IReference): number[] {
  const matrix = build(reference);
  const b = Matrix.zeros('float64', matrix.order);
  let [factoring, solving] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    let start = performance.now();
    const factors = factor(matrix, method, new Map());
    factoring = Math.min(factoring, performance.now() - start);
    try {
      for (let solve = 0; solve < RUNS; solve++) {
        b.data.fill(1);
        start = performance.now();
        factors.solve(b, false);
        solving = Math.min(solving, performance.now() - start);
      }
    } finally {
      factors.dispose();
    }
  }
  return [factoring / 1000, solving / 1000];
}

function build({ order, offsets }: IReference): ICsr {
  const steps = [...offsets.map(each => -each).reverse(), 0, ...offsets];
  const indptr = new Int32Array(order + 1);
  const indices: number[] = [];
  const data: number[] = [];
  for (let i = 0; i < order; indptr[++i] = indices.length) {
    for (const step of steps) {
      if (i + step >= 0 && i + step < order) {
        indices.push(i + step);
        data.push(step ? -1 : steps.length);
      }
    }
  }
  return {
    order,
    width: 1,
    indptr,
    indices: Int32Array.from(indices),
    data: Float64Array.from(data)
  };
}
