/** What Node's own library knows on any system, and "unknown" for what only Linux tells. */
import * as os from 'node:os';

import { type Device, HOST_ID } from '../../protocol/devices';
import type { DriverFacts } from '../../protocol/facts';
import type { IMachine, IProcessFacts } from '../interface';

let cpuName: string | undefined;

/** @param available The bytes that a program could still have, if that is known. */
export function hostWith(available: number | null): Device {
  const total = os.totalmem();
  return {
    id: HOST_ID,
    kind: 'cpu',
    name: (cpuName ??= os.cpus().at(0)?.model.trim() || 'CPU'),
    memory: {
      total,
      used: available === null ? null : Math.max(0, total - available)
    },
    processes: []
  };
}

export const PLAIN_MACHINE = {
  cpuTicks() {
    const times = os.cpus().map(each => each.times);
    return times.length
      ? {
          all: times.reduce(
            (sum, t) => sum + t.user + t.nice + t.sys + t.idle,
            0
          ),
          idle: times.reduce((sum, t) => sum + t.idle, 0)
        }
      : null;
  },
  cpuQuota: () => Infinity,
  cpuFlags: () => [],
  sharedMemory: () => ({}),
  gpuDescriptions: () => []
} satisfies Partial<IMachine>;

export const PLAIN_PROCESSES = {
  ALLOCATOR_TUNING: {},
  usesDriver: () => null,
  footprint: () => '',
  secondsKeptWaiting: () => 0,
  countMemoryKills: () => 0,
  addressSpaceLeft: () => Infinity,
  offerToMemoryKiller: () => undefined
} satisfies Partial<IProcessFacts>;

export function plainDriverFacts(found: string | null): DriverFacts {
  return {
    state: found ? 'present' : 'absent',
    library: found,
    libraryVersion: null,
    moduleVersion: null,
    hasHardware: null,
    isContainer: false,
    isWsl: false
  };
}
