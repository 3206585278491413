/** Solving again for the residual, which mends the answers of any solver that comes close. */
import { type IResidual, settledError } from './checks/backward-error';
import type { Floats } from './dtypes';
import { Matrix } from './matrix';
import type { IOperator, ISolver } from './solver';

export interface IAttempt extends IResidual {
  x: Matrix;
}

export type IsDone = (attempt: IAttempt, step: number) => boolean;

const MOST_REFINEMENTS = 8;
const MOST_ROUGH_REFINEMENTS = 16;

export function isSettled({ dtype }: IOperator): IsDone {
  return ({ error, isLenient }, step) =>
    error <= settledError(dtype) && !(isLenient && step === 0);
}

/** Solve, and refine while that helps. */
export function refined(
  operator: IOperator,
  solver: ISolver,
  b: Matrix,
  transposed: boolean,
  isDone: IsDone,
  x = Matrix.zeros(b.dtype, b.rows, b.columns)
): IAttempt {
  const mostSteps = solver.isRough ? MOST_ROUGH_REFINEMENTS : MOST_REFINEMENTS;
  x.data.set(b.data);
  solver.solve(x, transposed);
  for (let step = 0, previous = Infinity; ; step++) {
    const attempt = { x, ...operator.residual(x, b, transposed) };
    const { residual, error } = attempt;
    const improving = error < previous / 2 && step < mostSteps;
    if (isDone(attempt, step) || !improving) {
      return attempt;
    }
    solver.solve(residual, transposed);
    add(x.data, residual.data);
    previous = error;
  }
}

function add(sum: Floats, part: Floats): void {
  for (let i = 0; i < sum.length; i++) {
    sum[i] += part[i];
  }
}
