/** Naming the notebook or the command that a process counts towards. */
import { isDeepStrictEqual } from 'node:util';

import {
  type IProcess,
  type IProcesses,
  readProcess,
  usesDriver
} from '../platform/processes';
import type { Device, Holder } from '../protocol/devices';
import { KernelNames } from './kernel-names';

const UNCACHED: IProcesses = { get: readProcess, usesDriver };
/** Parents that were read at different times could form a ring. */
const DEEPEST = 64;

/** The devices, with a holder for each of their processes. */
export function withHolders(
  devices: Device[],
  processes = UNCACHED,
  names = new KernelNames(processes)
): Device[] {
  return devices.map(device => ({
    ...device,
    processes: device.processes.map(each => ({
      ...each,
      holder: gpuHolderOf(each.pid, processes, names)
    }))
  }));
}

/** In a container NVML gives the host's process ids, which may be those of others here. */
export function gpuHolderOf(
  pid: number,
  processes = UNCACHED,
  names = new KernelNames(processes)
): Holder {
  const found = processes.get(pid);
  return found && processes.usesDriver(pid) !== false
    ? holderOf(found, processes, names)
    : { kind: 'unknown', name: null, kernel: null };
}

export function holderOf(
  found: IProcess,
  processes: IProcesses,
  names: KernelNames
): Holder {
  const kernel = kernelAbove(found, processes);
  if (!kernel?.kernelId) {
    return { kind: 'process', name: found.command, kernel: null };
  }
  return {
    kind: 'notebook',
    name: names.of(kernel, kernel.kernelId),
    kernel: { id: kernel.kernelId, pid: kernel.pid }
  };
}

/** The nearest kernel among a process and its ancestors. A fork is not a kernel of its own. */
function kernelAbove(start: IProcess, processes: IProcesses): IProcess | null {
  let kernel: IProcess | null = null;
  let next: IProcess | null = start;
  for (let depth = 0; next?.isOwn && depth < DEEPEST; depth++) {
    if (kernel && !isDeepStrictEqual(kernel.arguments, next.arguments)) {
      break;
    }
    kernel = next.kernelId === null ? null : next;
    next = processes.get(next.parent);
  }
  return kernel;
}
