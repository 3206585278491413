/** Between the bridge and a worker. Each request gets one reply, in order. */
import * as z from 'zod';

import { Operation } from '../operations';
import {
  BackendName,
  Count,
  Handle,
  Phase,
  Problem,
  Progress,
  RefusalFlags,
  Solved
} from '../protocol/common';
import { Quote } from '../protocol/cost';
import { Installation } from '../protocol/installation';
import { Placement } from '../protocol/placement';
import { CacheStatus, HandleStatus, Rates } from '../protocol/status';

/** Where a worker inherits the kernel's memory file. */
export const WORKER_MEMORY_FD = 3;
/** Where the CPU worker finds its socket from the kernel. */
export const WORKER_LANE_FD = 5;

/** A worker's argument. */
export const WorkerSettings = z.object({
  /** In bytes. */
  cacheBudget: Count,
  installation: Installation,
  memory: Handle,
  hasLane: z.boolean().optional()
});
export type WorkerSettings = z.infer<typeof WorkerSettings>;

const library = { backend: BackendName, path: z.string() };

export const WorkerRequest = z.discriminatedUnion('type', [
  z.object({ type: z.literal('load'), ...library }),
  z.object({ type: z.literal('measure'), ...library, placement: Placement }),
  z.object({
    type: z.literal('run'),
    ...library,
    placement: Placement,
    operation: Operation
  }),
  z.object({ type: z.literal('release'), handle: Count }),
  /** Only asks for a reply. */
  z.object({ type: z.literal('ping') }),
  /** Evict every factorization that no handle holds. */
  z.object({ type: z.literal('clear-cache') }),
  z.object({ type: z.literal('set-budget'), bytes: Count }),
  /** Destroy everything in order, before the process is ended. */
  z.object({ type: z.literal('close') })
]);
export type WorkerRequest = z.infer<typeof WorkerRequest>;

export const WorkerResult = z.discriminatedUnion('type', [
  z.object({ type: z.literal('loaded'), version: z.string() }),
  z.object({ type: z.literal('measured'), rates: Rates }),
  z.object({
    type: z.literal('done'),
    reused: z.boolean(),
    /** Seconds inside a CPU library. */
    native: z.number().optional(),
    quote: Quote.nullish(),
    solved: Solved.optional(),
    /** The kernel may have it repeated through the lane. */
    isRepeatable: z.boolean().optional()
  }),
  RefusalFlags.extend({
    type: z.literal('refused'),
    problem: Problem,
    quote: Quote.nullish()
  })
]);
export type WorkerResult = z.infer<typeof WorkerResult>;

export const WorkerMessage = z.discriminatedUnion('type', [
  /** A step with a deadline begins, or with `null` ends. */
  z.object({ type: z.literal('step'), doing: z.string().nullable() }),
  /** A call that may take long has moved on. */
  z.object({
    type: z.literal('phase'),
    phase: Phase,
    progress: Progress.optional()
  }),
  z.object({
    type: z.literal('reply'),
    result: WorkerResult,
    cache: CacheStatus,
    handles: z.array(HandleStatus),
    /** Calls through the lane since the last reply. */
    laneCalls: z.record(BackendName, Count).optional()
  })
]);
export type WorkerMessage = z.infer<typeof WorkerMessage>;
