/** What an operation declares. Every field is required, so that a new one must settle each. */
import type * as z from 'zod';

import type { FactorCache } from '../../numerics/cache/factor-cache';
import type { Operands } from '../../numerics/operands';
import type { Transposition } from '../../protocol/arrays';
import type { Solved } from '../../protocol/common';
import type { Quote } from '../../protocol/cost';
import type { Placement } from '../../protocol/placement';
import type { IWork } from './work';

/** @typeParam Routines What a back end must offer to serve it. */
export interface IDefinition<Operation, Routines> {
  traits: ITraits<Operation>;
  threshold: IThreshold;
  cost: ICost<Operation>;
  /**
   * Write the outputs, or throw a `Refusal`. Inputs are only read, and stacks
   * broadcast as in NumPy. It returns true if a cached factorization served.
   */
  run(
    routines: Routines,
    operation: Operation,
    context: ICallContext
  ): boolean | void;
  /**
   * Wraps routines that are not the original's own, so that each result is checked on the host.
   *
   * `residual` is for a solve, whose `LinearSystem` checks every library's answers.
   * `own-routine` is for a result that no other library would reproduce, so that none may serve it.
   */
  check: ((routines: Routines) => Routines) | 'residual' | 'own-routine';
  /**
   * For `doctor --check` and the GPU kit: Python expressions, by title, that must give
   * the same array routed and not. `cli/check.py` lists the names that they may use.
   */
  selfTests: Record<string, string>;
}

export interface ITraits<Operation> {
  /** The memory of a dense call is known from its shapes, and that of a sparse one only after its analysis. */
  storage: 'dense' | 'sparse';
  /** Its rounding and signs must be the original's, so it keeps the kernel's number of threads. */
  keepsRounding: boolean;
  /** The entries of the matrix that it analyses, factors and solves with, if it has such phases. */
  factoredEntries(operation: Operation): number;
  /** The factors that it makes or uses for a live `factorize` or `splu` object. */
  heldFactors(operation: Operation): IHeldFactors | null;
}

export interface IHeldFactors {
  id: number;
  bringsMatrix: boolean;
  trans: Transposition;
}

/**
 * Which calls the kernel keeps without asking. The size of a sparse call is
 * its number of stored entries, and that of a dense one its smallest dimension.
 */
export interface IThreshold {
  /** Below this size a call is only counted, in every mode. */
  small: number;
  /** From this size `auto` asks the bridge, which may still leave it to the kernel; `null` is never. */
  askFrom: number | null;
  /** From this size `auto` waits for a bridge that is still starting; `null` is never. */
  waitFrom: number | null;
  /** Where there is no GPU, `auto` stops asking about new matrices below this size. */
  staysInKernelBelow: number;
}

export interface ICost<Operation> {
  /** `null` for work that `auto` never gives to a GPU. */
  onGpu(operation: Operation): IWork | null;
  /**
   * Whether the CPU worker is expected to beat the kernel, copies and checks included.
   *
   * @param isRepeat The kernel has solved with this matrix before.
   */
  gainsOnCpu(operation: Operation, isRepeat: boolean): boolean;
  /** Memory without which the original would end the kernel; zero if that is unknown. */
  originalBytes(operation: Operation): number;
}

export interface ICallContext {
  operands: Operands;
  cache: FactorCache;
  placement: Placement;
  /** Set by a call that was weighed, whether it was then taken or not. */
  quote?: Quote | null;
  /** Set by a solve. */
  solved?: Solved;
}

/** Joins a definition to its schema, whose `kind` names it. */
export function defineOperation<
  Schema extends z.ZodType<{ kind: string }>,
  Routines
>(
  schema: Schema,
  definition: IDefinition<z.infer<Schema>, Routines>
): IDefinition<z.infer<Schema>, Routines> & { schema: Schema } {
  return { schema, ...definition };
}
