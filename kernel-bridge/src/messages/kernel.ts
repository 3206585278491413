/** Between a kernel and its bridge: one JSON message a line, in order. */
import * as z from 'zod';

import { Operation } from '../operations';
import {
  BackendName,
  Count,
  Handle,
  Mode,
  Problem,
  Solved
} from '../protocol/common';
import { Quote } from '../protocol/cost';
import { Installation } from '../protocol/installation';

/** An OpenBLAS that the kernel has loaded. */
export const Blas = z.object({ path: z.string() });
export type Blas = z.infer<typeof Blas>;

/** Facts about the kernel, given to the bridge as its argument. */
export const Environment = z.object({
  installation: Installation,
  /** `null` outside Jupyter, where no monitor looks for the bridge. */
  kernel: z.object({ id: z.string(), runtimeDir: z.string() }).nullable(),
  /** Of the memory that holds each call's arrays. */
  memory: Handle,
  /** The inherited descriptor of the kernel's socket to the CPU worker, where it has one. */
  laneFd: Count.nullable()
});
export type Environment = z.infer<typeof Environment>;

export const Call = z.object({
  /**
   * `prepare` asks where the call would go, before the kernel copies any array.
   * `screen` asks again once it has copied a sparse matrix's pattern.
   */
  type: z.enum(['call', 'prepare', 'screen']),
  function: z.string(),
  mode: Mode,
  always: z.boolean(),
  /** The GPU that the user named. */
  device: Count.nullable(),
  /** Stop at the first fallback, since the kernel will raise. */
  strict: z.boolean(),
  /** The library that the original would use, so that rounding agrees. */
  blas: Blas.nullable(),
  /** The kernel's present limit on the threads of its BLAS, whichever that is. */
  threads: z.int().positive().nullable().default(null),
  /** A sample of the matrix matches one that the kernel solved with lately. */
  isRepeat: z.boolean().default(false),
  operation: Operation
});
export type Call = z.infer<typeof Call>;

/** The kernel has redone on the CPU a framework's call that failed on the GPU. The reply has its `holders`. */
export const Redone = z.object({
  type: z.literal('redone'),
  function: z.string(),
  mode: Mode,
  reason: z.string(),
  /** The kernel's. */
  pid: Count
});
export type Redone = z.infer<typeof Redone>;

export const KernelRequest = z.discriminatedUnion('type', [
  Call,
  Redone,
  /** Give all device memory back. */
  z.object({ type: z.literal('release-gpu') }),
  z.object({ type: z.literal('clear-cache') }),
  /** End every rest, and look for libraries again with the kernel's present variables. */
  z.object({
    type: z.literal('retry'),
    variables: z.record(z.string(), z.string())
  }),
  /** `probe` loads every back end first. */
  z.object({ type: z.literal('status'), probe: z.boolean() }),
  /** Wait for the CPU worker. The reply has its process id, or `null`. */
  z.object({ type: z.literal('ping') }),
  // These get no reply.
  /** The bytes that each worker may cache. `null` is the default. */
  z.object({ type: z.literal('set-budget'), bytes: Count.nullable() }),
  z.object({ type: z.literal('mode'), mode: Mode }),
  z.object({ type: z.literal('release'), handle: Count })
]);
export type KernelRequest = z.infer<typeof KernelRequest>;

/** A back end that did not answer a call. */
export const Passed = z.object({ backend: BackendName, problem: Problem });
export type Passed = z.infer<typeof Passed>;

/** The reply to `call` and `prepare`. */
export const Outcome = z.object({
  /** `kernel` asks the kernel to run the original. */
  backend: BackendName,
  reused: z.boolean(),
  /** Seconds inside a compute library, for the benchmark and the GPU kit. */
  native: z.number().optional(),
  /** This is the answer too for each such call below this size, unless it is a repeat or names held factors. */
  staysInKernelBelow: z.number().optional(),
  quote: Quote.optional(),
  solved: Solved.optional(),
  /** The process id of a worker that will repeat this call through the lane. */
  lane: Count.optional(),
  /** In the order in which they were asked. */
  passed: z.array(Passed),
  /** Why not the first choice, for the user to read. */
  reason: z.string().nullable(),
  /** Whether `--strict` raises. In `auto`, a missing library is no fallback. */
  fallback: z.boolean(),
  /** Why the call ran where it did, though nothing failed. */
  note: z.string().nullable(),
  /** Why this back end and this method were chosen. */
  why: z.string().optional(),
  /** What else this machine lacks, and how to get it. */
  missing: z.array(z.string()),
  /** The worker no longer has the factors: send the call again with its matrix. */
  resend: z.boolean(),
  /** Raise this with the reason, and do not run the original. */
  raises: z.enum(['MemoryError', 'ValueError']).nullable()
});
export type Outcome = z.infer<typeof Outcome>;
