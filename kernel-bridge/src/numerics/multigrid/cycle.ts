/** A hierarchy in a library's memory, as an approximate inverse: a V-cycle with one Jacobi step each way. */
import { probeVector } from '../checks/condition';
import { inverted } from './coarsest';
import { COARSEST_ORDER, type ILevel } from './hierarchy';
import type { IKernels, Operator, Vector } from './kernels';

interface IStage {
  a: Operator;
  weight: number;
  residual: Vector;
  inverse: Operator | null;
  next: { restrict: Operator; prolong: Operator; b: Vector; x: Vector } | null;
}

/** The Jacobi weight times the largest eigenvalue. From 2 the step would diverge. */
const REACH = 1.45;
/** With the small eigenvalues shifted around zero, a large one shows in a few steps, however local its vector. */
const POWER = { steps: 8, shift: 0.6 };

export class Cycle {
  /** @param spare A vector of the finest level, which it overwrites. */
  constructor(kernels: IKernels, levels: ILevel[], spare: Vector) {
    this._kernels = kernels;
    this._stages = [];
    for (const level of levels) {
      this._stages.push(
        this._stage(level, this._stages.at(-1)?.next?.x ?? spare)
      );
    }
    this.a = this._stages[0].a;
    this.entries = levels
      .flatMap(({ a, transfer }) =>
        transfer ? [a, a, transfer.prolong, transfer.restrict] : []
      )
      .reduce((sum, each) => sum + each.indices.length, 0);
  }

  /** The finest matrix. */
  readonly a: Operator;
  /** How many stored entries one application multiplies. */
  readonly entries: number;

  apply(b: Vector, x: Vector, depth = 0): void {
    const kernels = this._kernels;
    const { a, weight, residual, inverse, next } = this._stages[depth];
    if (inverse) {
      return kernels.multiply(1, inverse, b, 0, x, x);
    }
    kernels.combine(weight, b, 0, x);
    if (next) {
      kernels.multiply(-1, a, x, 1, b, residual);
      kernels.multiply(1, next.restrict, residual, 0, next.b, next.b);
      this.apply(next.b, next.x, depth + 1);
      kernels.multiply(1, next.prolong, next.x, 1, x, x);
      kernels.multiply(-1, a, x, 1, b, residual);
      kernels.combine(weight, residual, 1, x);
    }
  }

  private _stage({ a: matrix, transfer }: ILevel, spare: Vector): IStage {
    const kernels = this._kernels;
    const a = kernels.operator(matrix);
    const residual = kernels.vector(matrix.rows);
    return {
      a,
      weight: transfer
        ? REACH / this._radius(a, matrix.rows, residual, spare)
        : 1,
      residual,
      inverse:
        matrix.rows <= COARSEST_ORDER
          ? kernels.operator(inverted(matrix))
          : null,
      next: transfer && {
        restrict: kernels.operator(transfer.restrict),
        prolong: kernels.operator(transfer.prolong),
        b: kernels.vector(transfer.restrict.rows),
        x: kernels.vector(transfer.restrict.rows)
      }
    };
  }

  /** The largest eigenvalue, by the power method. */
  private _radius(a: Operator, order: number, x: Vector, y: Vector): number {
    const kernels = this._kernels;
    kernels.write(probeVector('float64', order).data as Float64Array, x);
    for (let step = 0; step < POWER.steps; step++) {
      kernels.multiply(1, a, x, -POWER.shift, x, y);
      [x, y] = [y, x];
    }
    return POWER.shift + Math.sqrt(kernels.dot(x, x) / kernels.dot(y, y));
  }

  private readonly _kernels: IKernels;
  private readonly _stages: IStage[];
}
