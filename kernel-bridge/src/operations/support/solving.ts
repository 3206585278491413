/** Shared by the solves, whose factors are cached or held for a live object. */
import * as z from 'zod';

import type { IFound } from '../../numerics/cache/factor-cache';
import type { IPlace } from '../../numerics/solver';
import { Stack, Transposition } from '../../protocol/arrays';
import { Count } from '../../protocol/common';
import type { ICallContext, IHeldFactors } from './definition';

export const SOLVE_FIELDS = {
  /**
   * Names a factorization that stays until it is released. Once the worker
   * knows the handle, the matrix is left out.
   */
  handle: Count.nullable(),
  /** `null` only factors. */
  system: z.object({ b: Stack, x: Stack, trans: Transposition }).nullable()
};

type Solve = z.infer<z.ZodObject<typeof SOLVE_FIELDS>> & {
  matrix: object | null;
};

export function heldFactors({
  handle,
  matrix,
  system
}: Solve): IHeldFactors | null {
  return handle === null
    ? null
    : {
        id: handle,
        bringsMatrix: matrix !== null,
        trans: system?.trans ?? 'N'
      };
}

/** Whether the call may go back to the kernel because one solve would not repay the work here. */
export function isOptional(
  { handle }: Solve,
  { placement }: ICallContext
): boolean {
  return placement.mayDecline && !placement.isRepeat && handle === null;
}

export function solveByHandle(
  place: IPlace,
  operation: Solve,
  context: ICallContext
): boolean {
  const found = context.cache.obtain({ key: null, place }, operation.handle);
  return solveWith(found, operation, context);
}

export function solveWith(
  { system, reused }: IFound,
  operation: Solve,
  context: ICallContext
): boolean {
  let iterations = 0;
  if (operation.system) {
    const { b, x, trans } = operation.system;
    for (const at of context.operands.slices(x)) {
      system.solve(at(b), at(x), trans);
      iterations += system.iterations ?? 0;
    }
  }
  context.solved = {
    method: system.method,
    iterations: system.iterations === null ? null : iterations,
    ...system.grounds
  };
  return reused;
}
