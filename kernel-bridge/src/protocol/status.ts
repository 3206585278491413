import * as z from 'zod';

import {
  BackendName,
  Count,
  Mode,
  Phase,
  AnyProblem,
  Progress,
  Solved
} from './common';
import { Device, Driver, Holding, Memory } from './devices';

export { Device };

/** Measured speeds, per second: operations in a dense product, and bytes to or from a device. */
export const Rates = z.object({
  single: z.number().positive(),
  double: z.number().positive(),
  transfer: z.number().positive().nullable()
});
export type Rates = z.infer<typeof Rates>;

/** An `unavailable` or `failed` back end carries the fields of a problem. */
export const BackendStatus = AnyProblem.partial().extend({
  name: BackendName,
  /** `idle` is installed but not loaded; `failed` failed when it was last tried. */
  state: z.enum(['idle', 'ready', 'unavailable', 'failed']),
  /** When a call met that problem, in milliseconds since 1970. */
  failedAt: z.number().optional(),
  /** The path of its library. */
  library: z.string().optional(),
  /** Known once the library has loaded. */
  version: z.string().optional(),
  /** How many calls it has answered. */
  calls: Count,
  /** The latest that `auto` has measured. */
  rates: Rates.optional()
});
export type BackendStatus = z.infer<typeof BackendStatus>;

/** The moment of a handle's last error. */
export const HandleFailure = z.object({
  /** In milliseconds since 1970. */
  at: z.number(),
  /** The GPU's, as CUDA gave it then. Absent where the error had broken the context. */
  memory: Memory.optional(),
  /** Who was on the GPU just afterwards. Absent where that was not seen. */
  processes: Device.shape.processes.optional()
});
export type HandleFailure = z.infer<typeof HandleFailure>;

/** A CUDA context, or a library's handle in one. Counts are of the present worker. */
export const HandleStatus = z.object({
  /** `context`, `cublas`, `cusolver`, `cusparse` or `cudss`. */
  library: z.string(),
  /** The id of its GPU. */
  device: z.string(),
  /** The library's file, and its version. */
  path: z.string(),
  version: z.string(),
  /** `failed` could not be created. */
  state: z.enum(['ready', 'failed']),
  created: Count,
  uses: Count,
  lastError: z.string().nullable(),
  failure: HandleFailure.optional()
});
export type HandleStatus = z.infer<typeof HandleStatus>;

/** One of NVIDIA's libraries, as found on disk. A missing one carries the fields of a problem. */
export const LibraryStatus = AnyProblem.partial().extend({
  /** `cublas`, `cusolver`, `cusparse` or `cudss`. */
  name: z.string(),
  path: z.string().nullable()
});
export type LibraryStatus = z.infer<typeof LibraryStatus>;

/** A call that reached the bridge, and where it ended up. */
export const CallStatus = z.object({
  function: z.string(),
  mode: Mode,
  backend: BackendName,
  reason: z.string().nullable(),
  /** The back ends that did not answer, in the order in which they were asked. */
  passed: z
    .array(z.object({ backend: z.string(), problem: AnyProblem }))
    .optional(),
  /** Who held the GPU, where a framework's own call failed there. */
  holders: z.string().nullish(),
  /** Like all times here, in milliseconds since 1970. */
  at: z.number().optional(),
  /** In `auto`, passing over a back end that the machine lacks is none. */
  isFallback: z.boolean().optional(),
  solved: Solved.optional()
});
export type CallStatus = z.infer<typeof CallStatus>;

export const Fallback = CallStatus.extend({ at: z.number(), count: Count });
export type Fallback = z.infer<typeof Fallback>;

export const Activity = z.object({
  function: z.string(),
  backend: BackendName,
  phase: Phase,
  progress: Progress.optional(),
  startedAt: z.number(),
  phaseStartedAt: z.number()
});
export type Activity = z.infer<typeof Activity>;

export const CacheStatus = z.object({
  /** In bytes, like `bytes`. */
  budget: Count,
  bytes: Count,
  /** For each worker, the most recently used first. */
  entries: z.array(
    z.object({
      backend: BackendName,
      format: z.enum(['dense', 'csr', 'csc']),
      dtype: z.string(),
      order: Count,
      method: z.string(),
      /** Of the latest solve, where the method iterates. */
      iterations: Count.nullish(),
      bytes: Count,
      hits: Count,
      /** Its ordering, or its aggregates, came from an earlier matrix with the same pattern. */
      reusedAnalysis: z.boolean(),
      /** A live `factorize` or `splu` object keeps it from eviction. */
      held: z.boolean()
    })
  )
});
export type CacheStatus = z.infer<typeof CacheStatus>;

/** What a kernel leaves for the monitor while a routed cell runs. No bridge sees an original run. */
export const Running = z.object({
  pid: Count,
  /** The id that the notebook gave with the cell. */
  cell: z.string().nullable(),
  original: z
    .object({
      function: z.string(),
      /** It runs for `--compare`. */
      isComparison: z.boolean(),
      startedAt: z.number()
    })
    .nullable()
});
export type Running = z.infer<typeof Running>;

/** The state of one kernel's bridge. */
export const Status = z.object({
  /** The mode in force now: `auto` outside any routed cell or block. */
  mode: Mode,
  devices: z.array(Device),
  backends: z.array(BackendStatus),
  handles: z.array(HandleStatus),
  bridge: z.object({ pid: Count }),
  workers: z.array(z.object({ kind: z.enum(['cpu', 'cuda']), pid: Count })),
  cache: CacheStatus,
  lastCall: CallStatus.nullable(),
  /** Empty where there is no driver. */
  libraries: z.array(LibraryStatus).optional(),
  /** The latest few, the newest first. */
  fallbacks: z.array(Fallback).optional(),
  /** The call in progress, once it has run for a tenth of a second. */
  activity: Activity.nullable().optional()
});
export type Status = z.infer<typeof Status>;

/** What `linalg_bridge.status()` gives, even where no bridge can start. */
export const ReportedStatus = Status.extend({
  bridge: AnyProblem.partial().extend({ pid: Count.nullable() })
});

/** What a bridge sends to each monitor, on connection and after each change. */
export const KernelStatus = z.object({ id: z.string(), status: Status });
export type KernelStatus = z.infer<typeof KernelStatus>;

/** One look at the devices. */
export const Sample = z.object({
  time: z.number(),
  /** The GPUs, then the host. */
  devices: z.array(Device),
  holdings: z.array(Holding),
  driver: Driver.optional(),
  /** Why there is no GPU, or why some are left out. */
  gpuProblem: AnyProblem.optional()
});
export type Sample = z.infer<typeof Sample>;

/** What the server's `status` and `events` routes give. */
export const Snapshot = Sample.partial({ time: true, holdings: true }).extend({
  /** The kernels that have a running bridge. */
  kernels: z.array(KernelStatus),
  /** The kernels that are in a routed cell. */
  running: z.array(Running.extend({ id: z.string() })).optional(),
  /** Set when the monitor cannot run; the lists are then empty. */
  problem: AnyProblem.optional()
});
export type Snapshot = z.infer<typeof Snapshot>;
