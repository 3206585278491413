/** Looking at processes, and setting up our own. */
import { system } from './current';

export { MemoryKills } from './common/memory-kills';
export { ProcessTable } from './common/process-table';
export type { IProcess, IProcesses } from './interface';

export const {
  addressSpaceLeft,
  ALLOCATOR_TUNING,
  crashOf,
  footprint,
  isStopped,
  offerToMemoryKiller,
  privateMemory,
  readProcess,
  secondsKeptWaiting,
  usesDriver
} = system.processes;

/** More than a BLAS's buffer, a thread's stack or a new arena, which no estimate includes. */
const UNFORESEEN_BYTES = 256 * 2 ** 20;

/** Whether its own limits may have denied a process some memory, if it wanted about this much. */
export function isNearLimit(wanted = 0, pid?: number): boolean {
  return addressSpaceLeft(pid) < wanted + UNFORESEEN_BYTES;
}
