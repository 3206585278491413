import * as z from 'zod';

import { Count } from './common';

/** The values of `LINALG_BRIDGE_METHOD`. */
export const ForcedMethod = z.enum(['direct', 'multigrid']);
export type ForcedMethod = z.infer<typeof ForcedMethod>;

/** Where and how a call may run. */
export const Placement = z.object({
  /** The kernel's present limit on BLAS threads or the container's quota, where known. */
  threads: z.int().positive().nullable(),
  /** The GPU that the user named. */
  device: Count.nullable(),
  /** The user did not ask for this back end, so it must leave room for others. */
  isAuto: z.boolean(),
  /** The call may go back to the kernel if it would be faster there. */
  mayDecline: z.boolean(),
  /** The kernel has solved with this matrix before. */
  isRepeat: z.boolean(),
  method: ForcedMethod.optional(),
  /** Only the integer arrays are there yet. The call is weighed, and not run. */
  isScreening: z.boolean().optional()
});
export type Placement = z.infer<typeof Placement>;
