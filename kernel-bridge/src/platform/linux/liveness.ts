/** What the system says of a process that has not answered. */
import { findCount, readText } from '../../system/files';

/** By a signal. A debugger's stop is `t`, and does not count. */
export function isStopped(pid: number | undefined): boolean {
  return /^State:\s+T/m.test(readText(`/proc/${pid}/status`));
}

/** Changes whenever it maps or first touches memory. */
export function footprint(pid: number): string {
  return readText(`/proc/${pid}/statm`);
}

/** How long it has been ready to run and had no core. */
export function secondsKeptWaiting(pid: number | undefined): number {
  return Number(readText(`/proc/${pid}/schedstat`).split(' ')[1] ?? 0) / 1e9;
}

export function countMemoryKills(counters = '/proc/vmstat'): number {
  return findCount(readText(counters), 'oom_kill') ?? 0;
}
