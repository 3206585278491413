import * as z from 'zod';

import { Effect } from './monitor-messages';
import { Snapshot } from './status';

/** What every message of the server's `events` route has. */
export const EventEnvelope = z.looseObject({ type: z.string() });

/** Replaces all earlier snapshots. One comes first on each connection. */
export const SnapshotEvent = z.object({
  type: z.literal('snapshot'),
  snapshot: Snapshot
});
export type SnapshotEvent = z.infer<typeof SnapshotEvent>;

/** All that a client may send: how often it wants the devices sampled. */
export interface IPaceRequest {
  type: 'pace';
  seconds: number;
}

/** The reply to an action. One that is `waiting` happens when the running call ends. */
export const ActionReply = z.object({
  outcome: z.enum(['done', 'waiting', 'no-bridge']),
  effect: Effect.optional()
});
export type ActionReply = z.infer<typeof ActionReply>;
