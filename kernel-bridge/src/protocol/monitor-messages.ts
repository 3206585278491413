/** From the server to the monitor, and between the monitor and a bridge: one JSON message a line. */
import * as z from 'zod';

import { Count } from './common';
import { KernelStatus } from './status';

/** Give back GPU memory, try failed back ends again, or drop the cached factorizations. */
export const Action = z.enum(['release', 'retry', 'clear-cache']);
export type Action = z.infer<typeof Action>;

/** What an action did. A bridge of an earlier release does not say. */
export const Effect = z.object({
  /** There was a GPU worker, and it has ended. */
  endedWorker: z.boolean(),
  /** The factorizations that went, with their bytes, and those that stay. */
  dropped: Count,
  bytes: Count,
  kept: Count
});
export type Effect = z.infer<typeof Effect>;

export const MonitorCommand = z.discriminatedUnion('type', [
  z.object({ type: z.literal('pace'), seconds: z.number().positive() }),
  /** Answered by `{ done: id, reply }`, among the snapshots. */
  z.object({
    type: z.literal('action'),
    id: Count,
    kernel: z.string(),
    action: Action
  })
]);

export const BridgeCommand = z.object({ id: Count, action: Action });
export type BridgeCommand = z.infer<typeof BridgeCommand>;

export const BridgeMessage = z.union([
  KernelStatus,
  z.object({ done: Count, effect: Effect.optional() })
]);
export type BridgeMessage = z.infer<typeof BridgeMessage>;
