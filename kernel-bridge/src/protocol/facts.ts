/** What was observed around a failure. Sizes are in bytes, and unknown is absent or `null`. */
import * as z from 'zod';

import { Count } from './common';

const Bytes = Count.nullable();

/** Who has memory on a GPU. A kernel's children and workers count as the kernel. */
export const GpuHolder = z.object({
  /** `unknown` is a process id that cannot be matched, as in a container. */
  kind: z.enum(['this-kernel', 'notebook', 'process', 'unknown']),
  /** The kernel's name or the process's command, where it may be shown. */
  name: z.string().nullable(),
  pid: Count,
  memory: Bytes
});
export type GpuHolder = z.infer<typeof GpuHolder>;

export const GpuFacts = z.object({
  name: z.string(),
  /** Its compute capability, such as `8.6`. */
  capability: z.string().optional(),
  total: Bytes,
  used: Bytes,
  /** The largest first. */
  holders: z.array(GpuHolder)
});
export type GpuFacts = z.infer<typeof GpuFacts>;

export const DriverFacts = z.object({
  /** `not-passed` is a container on a host that has the driver. */
  state: z.enum(['present', 'absent', 'stub', 'mismatched', 'not-passed']),
  /** The `libcuda.so.1` that the loader would take, and its version. */
  library: z.string().nullable(),
  libraryVersion: z.string().nullable(),
  /** The version of the loaded kernel module. */
  moduleVersion: z.string().nullable(),
  /** The newest CUDA that it supports, such as `12.9`. */
  cuda: z.string().nullish(),
  /** Whether an NVIDIA GPU is on the PCI bus. */
  hasHardware: z.boolean().nullable(),
  isContainer: z.boolean(),
  isWsl: z.boolean()
});
export type DriverFacts = z.infer<typeof DriverFacts>;

/** An installed distribution, or a conda package. */
export const PackageFacts = z.object({
  /** In lowercase, with hyphens. */
  name: z.string(),
  version: z.string(),
  /** As it signed itself: `pip`, `uv`, `conda`… It is empty where none did. */
  installer: z.string(),
  /** Of a conda package. */
  build: z.string().optional(),
  channel: z.string().optional()
});
export type PackageFacts = z.infer<typeof PackageFacts>;

/** An array that the user's failing line names. */
export const ArrayFacts = z.object({
  /** As the user wrote it: `A`, or `model.weight`. */
  name: z.string(),
  /** The top package of its type: `numpy`, `scipy`, `jax`, `torch`, `cupy`, `pandas`… */
  library: z.string(),
  shape: z.array(Count.nullable()),
  dtype: z.string().nullable(),
  /** As its library prints it: `cpu`, `cuda:0`. */
  device: z.string().nullable()
});
export type ArrayFacts = z.infer<typeof ArrayFacts>;

export const DeathFacts = z.object({
  /** Such as `SIGABRT`. It is `null` when the process exited. */
  signal: z.string().nullable(),
  exitCode: z.int().nullable(),
  /** The line of the cell that was running. With `isStart`, only the first of its statement. */
  line: z
    .object({
      number: Count,
      source: z.string(),
      isStart: z.boolean().optional()
    })
    .nullable(),
  /** The innermost Python frame, where that is not in the cell. */
  frame: z.string().nullable(),
  /** The module that was being imported. */
  importing: z.string().nullable(),
  /** The system's count of out-of-memory kills rose as the kernel died. */
  wasOutOfMemory: z.boolean(),
  /** Jupyter has stopped restarting the kernel. */
  isFinal: z.boolean().optional()
});
export type DeathFacts = z.infer<typeof DeathFacts>;

export const Facts = z
  .object({
    /** Python's `sys.platform`. */
    platform: z.string(),
    /** Node's `process.arch`. */
    architecture: z.string(),
    /** The numerical packages that are installed, imported or not. */
    packages: z.array(PackageFacts),
    /** Whether the environment is conda's. */
    isConda: z.boolean(),
    /** `python`, and the numerical packages that are imported, by import name. */
    versions: z.record(z.string(), z.string()),
    /** Those environment variables that steer numerical libraries. */
    variables: z.record(z.string(), z.string()),
    cpu: z.object({ name: z.string(), flags: z.array(z.string()) }),
    /** Against the container's limit, where that is lower. */
    host: z.object({ total: Bytes, used: Bytes }),
    /** `/dev/shm`. */
    sharedMemory: z.object({ total: Bytes, used: Bytes }),
    gpus: z.array(GpuFacts),
    /** For a failure that is not fresh: `gpus` were read `then`, or only `since`. */
    gpusRead: z.enum(['then', 'since']),
    driver: DriverFacts,
    /** The GPU memory pools in this kernel: `jax`, `torch`, `tensorflow`, `cupy`. */
    frameworks: z.array(
      z.object({ name: z.string(), reserved: Bytes, used: Bytes })
    ),
    /** The arrays that only tracebacks keep alive. */
    pinned: z.object({ gpu: Count, host: Count }),
    /** The user's failing line, and its arrays from left to right. */
    line: z.string(),
    arrays: z.array(ArrayFacts),
    /** The failure is a cell's, and `%%linalg cpu` could run it again. */
    canRerun: z.boolean(),
    death: DeathFacts
  })
  .partial();
export type Facts = z.infer<typeof Facts>;
