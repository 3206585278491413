/** Devices and who holds their memory. Sizes are in bytes, and unknown is absent or `null`. */
import * as z from 'zod';

import { Count, Mode, AnyProblem } from './common';

export const HOST_ID = 'host';

export const Memory = z.object({
  total: Count.nullable(),
  used: Count.nullable()
});
export type Memory = z.infer<typeof Memory>;

/** Whom a process counts towards. */
export const Holder = z.object({
  /** A `notebook` is a kernel or its descendant. `unknown` cannot be matched, as in a container. */
  kind: z.enum(['notebook', 'process', 'unknown']).catch('unknown'),
  /** The kernel's name, as `kernelNames` gives it, or a short command. */
  name: z.string().nullable(),
  /** The kernel's own process, for a notebook. */
  kernel: z.object({ id: z.string(), pid: Count }).nullable()
});
export type Holder = z.infer<typeof Holder>;

const Reading = z.number().nonnegative().nullable().optional();

export const Device = z.object({
  id: z.string(),
  /** The host is kind `cpu`. */
  kind: z.enum(['cpu', 'gpu']),
  name: z.string(),
  memory: Memory,
  processes: z.array(
    z.object({
      pid: Count,
      memory: Count.nullable(),
      holder: Holder.optional()
    })
  ),
  /** A GPU's number in NVML and `nvidia-smi`. */
  index: Count.optional(),
  /** A GPU's compute capability, such as `8.6`. */
  capability: z.string().optional(),
  /** In percent, degrees Celsius and watts. */
  utilization: Reading,
  temperature: Reading,
  power: Reading,
  powerLimit: Reading,
  /** The host's total is a container's limit. */
  isLimited: z.boolean().optional(),
  /** The GPU has no memory but the host's. */
  isUnified: z.boolean().optional(),
  /** The parts of a GPU in MIG mode. */
  instances: z
    .array(z.object({ id: z.string(), name: z.string(), memory: Memory }))
    .optional()
});
export type Device = z.infer<typeof Device>;

/** Whether an id is that of this device, or of one of its MIG instances. */
export function isOn(
  deviceId: string,
  { id, instances = [] }: Device
): boolean {
  return id === deviceId || instances.some(each => each.id === deviceId);
}

export const Driver = z.object({
  version: z.string().nullable(),
  /** The newest CUDA that it supports. */
  cuda: z.string().nullable()
});
export type Driver = z.infer<typeof Driver>;

/** One look at NVML. */
export const GpuReading = z.object({
  devices: z.array(Device),
  driver: Driver.optional(),
  /** Why there is no GPU in it, or why some are left out. */
  problem: AnyProblem.optional()
});
export type GpuReading = z.infer<typeof GpuReading>;

/** A framework's GPU memory pools, over all its devices. */
export const FrameworkUsage = z.object({
  name: z.string(),
  reserved: Count.nullable(),
  used: Count.nullable()
});
export type FrameworkUsage = z.infer<typeof FrameworkUsage>;

/** What `%linalg on` or the panel's selector has set, and when. */
export const Routing = z.object({
  mode: Mode.nullable().catch(null),
  /** In milliseconds since 1970. */
  since: z.number()
});
export type Routing = z.infer<typeof Routing>;

/** What a kernel leaves for the monitor after a cell, so that nobody need ask it. */
export const KernelNote = z.object({
  pid: Count,
  frameworks: z.array(FrameworkUsage),
  routing: Routing.nullable(),
  /** Its present `CUDA_VISIBLE_DEVICES` and `CUDA_DEVICE_ORDER`. */
  variables: z.record(z.string(), z.string())
});
export type KernelNote = z.infer<typeof KernelNote>;

/** A holder with all that it holds: each of this user's kernels, and whatever else is on a GPU. */
export const Holding = Holder.extend({
  processes: z.array(
    z.object({
      pid: Count,
      role: z.enum(['kernel', 'bridge', 'worker', 'other']).catch('other'),
      command: z.string().nullable(),
      /** By device id. On the host it is private resident memory. */
      memory: z.record(z.string(), Count.nullable())
    })
  ),
  /** As of the kernel's last cell. */
  frameworks: z.array(FrameworkUsage),
  routing: Routing.nullable(),
  /** The ids of the GPUs and MIG instances that the kernel can see. */
  visibleDevices: z.array(z.string()).nullable()
});
export type Holding = z.infer<typeof Holding>;
