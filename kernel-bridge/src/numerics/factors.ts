/** Direct methods: a library's factors, as a solver. */
import { failedCheck, isAcceptable } from './checks/backward-error';
import {
  conditionLimit,
  inverseNorm,
  isUnsolved,
  probeVector
} from './checks/condition';
import type { Matrix } from './matrix';
import { enterPhase } from './phases';
import { isSettled, refined } from './refinement';
import type { IMethod, IOperator, ISolver } from './solver';

/** A factorization, as a library made it. Nothing is assumed of its quality. */
export interface IFactors {
  readonly bytes: number;
  /** Solving with the transpose takes a second factorization. */
  readonly isTransposeCostly?: boolean;
  /**
   * Marks factors in a lower precision than the system's, and says for how many
   * right-hand sides they are quicker than the next method.
   */
  readonly roughColumns?: number;
  /** Overwrite right-hand sides, in Fortran order, with their solutions. */
  solve(b: Matrix, transposed: boolean): void;
  dispose(): void;
}

/** A matrix that comes back is likely in a loop, which repays exact factors. */
const MOST_ROUGH_SOLVES = 1;

export interface IDirectMethod extends Omit<IMethod, 'setUp'> {
  /** Throws a `Refusal` when the matrix does not allow this method. */
  factor: () => IFactors;
}

export function direct({ factor, ...method }: IDirectMethod): IMethod {
  return {
    ...method,
    setUp(operator) {
      enterPhase('factoring');
      return solverOf(factor(), operator);
    }
  };
}

function solverOf(factors: IFactors, operator: IOperator): ISolver {
  const { roughColumns } = factors;
  const solver: ISolver = {
    get bytes() {
      return factors.bytes;
    },
    isRough: roughColumns !== undefined,
    suits: ({ columns, earlier }) =>
      roughColumns === undefined ||
      (earlier < MOST_ROUGH_SOLVES && columns <= roughColumns),
    solve: (b, transposed) => factors.solve(b, transposed),
    condition: () => estimateCondition(operator, solver, factors),
    dispose: () => factors.dispose()
  };
  return solver;
}

/**
 * Estimate the condition number, starting with a checked solve. That solve
 * exposes perturbed pivots: their factors belong to a nearby regular matrix,
 * and cannot solve a singular one for an arbitrary right-hand side.
 */
function estimateCondition(
  operator: IOperator,
  solver: ISolver,
  factors: IFactors
): number {
  const { dtype, precision, order, norm, scaling } = operator;
  const probe = probeVector(dtype, order);
  scale(probe, scaling?.rows);
  const {
    x: image,
    residual,
    error
  } = refined(
    operator,
    solver,
    probe,
    false,
    solver.isRough
      ? attempt => isAcceptable(attempt.error, dtype)
      : isSettled(operator)
  );
  if (!isAcceptable(error, dtype)) {
    throw failedCheck('A trial solve', error);
  }
  if (isUnsolved(residual, scaling?.rows, precision)) {
    return Infinity;
  }
  const solve = (vector: Matrix, wantsTranspose: boolean): void => {
    // Without the transpose this is inverse iteration: still a lower bound, if a weaker one.
    const transposed = wantsTranspose && !factors.isTransposeCostly;
    scale(vector, transposed ? scaling?.columns : scaling?.rows);
    factors.solve(vector, transposed);
    scale(vector, transposed ? scaling?.rows : scaling?.columns);
  };
  const enough = conditionLimit(precision) / (100 * norm);
  const bound = inverseNorm(image, solve, enough);
  if (scaling || bound * order < enough) {
    return norm * bound;
  }
  // SciPy judges some dense matrices by their rows, in which the inverse can be `order` times larger.
  const flipped = (vector: Matrix, transposed: boolean): void =>
    solve(vector, !transposed);
  flipped(probe, false);
  return norm * Math.max(bound, inverseNorm(probe, flipped, enough));
}

function scale(
  { data, width }: Matrix,
  factors: Float64Array | undefined
): void {
  if (factors) {
    for (let i = 0; i < data.length; i++) {
      data[i] *= factors[width === 1 ? i : i >> 1];
    }
  }
}

/** Solve with the transpose of a Hermitian matrix, which is its conjugate. */
export function solveConjugated(b: Matrix, solve: () => void): void {
  b.conjugate();
  solve();
  b.conjugate();
}
