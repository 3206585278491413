import type { Transposition } from '../protocol/arrays';
import { policyOf } from '../protocol/causes';
import type { Solved } from '../protocol/common';
import {
  failedCheck,
  isAcceptable,
  settledError
} from './checks/backward-error';
import { conditionLimit, nearlySingular } from './checks/condition';
import { DTYPES } from './dtypes';
import { Matrix } from './matrix';
import { isUnsuited } from './multigrid/unsuited';
import { enterPhase } from './phases';
import { type IAttempt, isSettled, refined } from './refinement';
import { isLackOfMemory, Refusal, requireFinite } from './refusal';
import type { IDemand, IMethod, IOperator, ISolver } from './solver';

/**
 * A matrix whose every answer is checked.
 *
 * Methods are tried in turn, the quickest first. One that does not fit, or whose
 * answers fail, gives way to the next. When none is left, or the matrix may be
 * singular, the constructor or `solve` throws a `Refusal`. If a method did not
 * fit, that is the one thrown: the original is unlikely to fit either.
 */
export class LinearSystem {
  constructor(operator: IOperator, methods: IMethod[]) {
    this._operator = operator;
    this._untried = [...methods];
    this._isOnly = methods.every(({ name }) => name === methods[0].name);
    this._setUpNext(noMethod());
  }

  get order(): number {
    return this._operator.order;
  }

  /** The method in use. */
  get method(): string {
    return this._current?.method.name ?? 'none';
  }

  /** How it came to be in use. */
  get grounds(): Pick<Solved, 'isOnly' | 'after'> {
    return {
      ...(this._isOnly && { isOnly: true }),
      ...(this._after && { after: this._after })
    };
  }

  /** Of the latest solve, for all its right-hand sides; `null` unless the method iterates. */
  get iterations(): number | null {
    const count = this._current?.solver.iterations;
    return count === undefined ? null : count - this._iterationsBefore;
  }

  /** As the method in use gives it. */
  condition = NaN;

  /** An answer failed its check, so the method in use depends on what was solved before. */
  hasMovedOn = false;

  get bytes(): number {
    return this._operator.bytes + (this._current?.solver.bytes ?? 0);
  }

  /** No method is left, or it was disposed. */
  get isSpent(): boolean {
    return this._current === null;
  }

  solve(b: Matrix, x: Matrix, trans: Transposition): void {
    requireFinite(b.data, 'right-hand side');
    const { dtype } = this._operator;
    const isPlain = (each: Matrix): boolean =>
      each.dtype === dtype && (each.order === 'F' || each.columns === 1);
    const rhs =
      isPlain(b) && trans !== 'H' ? b.asFortran() : b.toFortran(dtype);
    const into = isPlain(x)
      ? x.asFortran()
      : Matrix.zeros(dtype, b.rows, b.columns);
    if (trans === 'H') {
      rhs.conjugate();
    }
    const demand = {
      columns: b.columns,
      transposed: trans !== 'N',
      earlier: this._solves++
    };
    for (let refusal; (refusal = this._answer(rhs, into, demand));) {
      if (!this._untried.some(method => this._isWorthTrying(method))) {
        // This right-hand side may be to blame, so the solver stays.
        throw this._final(refusal);
      }
      this.hasMovedOn ||= !this._solver.isRough;
      this._pass(this.method, refusal, !this._solver.suits(demand));
      this._setUpNext(refusal);
    }
    if (trans === 'H') {
      into.conjugate();
    }
    if (into.data !== x.data) {
      x.assign(into);
    }
    requireFinite(x.data, 'answer');
  }

  dispose(): void {
    this._current?.solver.dispose();
    this._current = null;
  }

  private get _solver(): ISolver {
    if (!this._current) {
      throw new Error('The system has no solver.');
    }
    return this._current.solver;
  }

  private _isWorthTrying(method: IMethod): boolean {
    return (
      method.footprint < (this._lack?.footprint ?? Infinity) &&
      (method.applies?.(this._lack !== null) ?? true)
    );
  }

  private _setUpNext(lastRefusal: Refusal): void {
    for (let method; (method = this._untried.shift());) {
      if (!this._isWorthTrying(method)) {
        continue;
      }
      this.dispose();
      this._iterationsBefore = 0;
      try {
        this._current = { method, solver: method.setUp(this._operator) };
        enterPhase('checking');
        this.condition = this._solver.condition();
      } catch (error) {
        if (isLackOfMemory(error)) {
          this._lack = { refusal: error, footprint: method.footprint };
        } else if (blamesMethod(error)) {
          lastRefusal = error;
        } else {
          // A failure of the device or the library is not one of this method.
          this.dispose();
          throw error;
        }
        this._pass(method.name, error);
        continue;
      }
      if (this.condition <= conditionLimit(this._operator.precision)) {
        return;
      }
      lastRefusal = nearlySingular(this.condition, 'about');
      this._pass(method.name, lastRefusal);
      if (!this._solver.isRough) {
        // The solver is good and the matrix is not, so no other method can help.
        break;
      }
    }
    this.dispose();
    throw this._final(lastRefusal);
  }

  private _pass(method: string, refusal: Refusal, isDearer = false): void {
    const by = isLackOfMemory(refusal) ? 'memory' : 'failure';
    this._after = { method, by: isDearer ? 'cost' : by };
  }

  /** With a lack of memory goes the reason why the method that needs none could not stand in. */
  private _final(refusal: Refusal): Refusal {
    const lack = this._lack?.refusal;
    return lack && isUnsuited(refusal) ? lack.with(refusal) : (lack ?? refusal);
  }

  /** Write a sound answer from the method in use, or return why another should try. */
  private _answer(b: Matrix, x: Matrix, demand: IDemand): Refusal | null {
    if (!this._solver.suits(demand)) {
      return noMethod();
    }
    try {
      const { error, isSound } = this._checked(b, x, demand.transposed);
      return isSound ? null : failedCheck('The solve', error);
    } catch (error) {
      if (isUnsuited(error)) {
        return error;
      }
      const footprint = this._current?.method.footprint ?? 0;
      // With no smaller method the lack is not kept, since a later solve may find room.
      if (
        !isLackOfMemory(error) ||
        !this._untried.some(
          each => each.footprint < footprint && this._isWorthTrying(each)
        )
      ) {
        throw error;
      }
      this._lack = { refusal: error, footprint };
      return error;
    }
  }

  private _checked(
    b: Matrix,
    x: Matrix,
    transposed: boolean
  ): IAttempt & { isSound: boolean } {
    enterPhase('solving');
    const { dtype, holdsInEveryRow } = this._operator;
    const { isRough, iterations } = this._solver;
    this._iterationsBefore = iterations ?? 0;
    if (!isRough) {
      const found = refined(
        this._operator,
        this._solver,
        b,
        transposed,
        iterations === undefined ? isSettled(this._operator) : () => true,
        x
      );
      return { ...found, isSound: isAcceptable(found.error, dtype) };
    }
    // Exact factors land far inside the limit. Rough ones must be refined until they do too.
    const meets = (limit: number, { residual, error }: IAttempt): boolean =>
      error <= limit && (holdsInEveryRow?.(x, b, residual, transposed) ?? true);
    let isExact = false;
    const found = refined(
      this._operator,
      this._solver,
      b,
      transposed,
      attempt => (isExact = meets(DTYPES[dtype].epsilon, attempt)),
      x
    );
    return { ...found, isSound: isExact || meets(settledError(dtype), found) };
  }

  private readonly _operator: IOperator;
  private readonly _untried: IMethod[];
  private _current: { method: IMethod; solver: ISolver } | null = null;
  /** Of the smallest method that did not fit. */
  private _lack: { refusal: Refusal; footprint: number } | null = null;
  private readonly _isOnly: boolean;
  private _after: Solved['after'];
  private _solves = 0;
  private _iterationsBefore = 0;
}

function blamesMethod(error: unknown): error is Refusal {
  return error instanceof Refusal && policyOf(error.problem).next === 'method';
}

function noMethod(): Refusal {
  return new Refusal('solver-failed', 'No method suits this matrix.');
}
