/** What a method must offer to stand in a `LinearSystem`'s chain, whether it factors or iterates. */
import type { FloatType } from '../protocol/arrays';
import type { BackendName } from '../protocol/common';
import type { IResidual } from './checks/backward-error';
import type { Matrix } from './matrix';

/** One way to solve, not yet set up. */
export interface IMethod {
  name: string;
  /**
   * Ranks the methods of a chain by the memory that they take. Once one has not
   * fitted, only those of a lower rank are tried.
   */
  footprint: number;
  /** Asked when its turn comes, and told whether an earlier method did not fit. */
  applies?(lacksMemory: boolean): boolean;
  /** Throws a `Refusal` when the matrix or the memory does not allow this method. */
  setUp(operator: IOperator): ISolver;
}

/** A method that is set up for one matrix. None of its answers is trusted. */
export interface ISolver {
  readonly bytes: number;
  /**
   * It works in a lower precision than the system's. Its answers then meet a
   * stricter test, and its word does not settle that the matrix is ill-conditioned.
   */
  readonly isRough: boolean;
  /**
   * Only an iterative solver has this running count. It refines its own
   * answers, and throws a `Refusal` when it gives up.
   */
  readonly iterations?: number;
  /** If not, the next method takes over for good. */
  suits(demand: IDemand): boolean;
  /** Overwrite right-hand sides, in Fortran order, with their solutions. */
  solve(b: Matrix, transposed: boolean): void;
  /**
   * An estimate or an upper bound, in the operator's norm and scaling. With
   * neither it throws a `Refusal`: a small residual does not show that a matrix is regular.
   */
  condition(): number;
  dispose(): void;
}

/** A solve that is asked for. */
export interface IDemand {
  columns: number;
  transposed: boolean;
  /** How many solves the system was asked for before this one. */
  earlier: number;
}

/** Where a solver keeps its factors, which serve only there. */
export interface IPlace {
  backend: BackendName;
  /** The id of a GPU. */
  device: string | null;
}

/** What the checks need of a matrix, dense or sparse. */
export interface IOperator {
  order: number;
  /** The type of its factors and vectors. */
  dtype: FloatType;
  /** The type in which the original would solve. */
  precision: FloatType;
  /** Its own memory, without the factors. */
  readonly bytes: number;
  /** Divisors of rows and columns, if its condition is to be judged after scaling. */
  scaling: { rows: Float64Array; columns: Float64Array } | null;
  /** The 1-norm after scaling, or else the larger of the 1-norm and the ∞-norm. */
  norm: number;
  residual(x: Matrix, b: Matrix, transposed: boolean): IResidual;
  /** The further test of answers from rough factors, if `residual` judges by a norm. */
  holdsInEveryRow?: (
    x: Matrix,
    b: Matrix,
    residual: Matrix,
    transposed: boolean
  ) => boolean;
}
