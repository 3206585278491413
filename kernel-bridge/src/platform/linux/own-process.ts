/** This process's own limits and settings. */
import { writeFileSync } from 'node:fs';

import { findCount, readText } from '../../system/files';

export const ALLOCATOR_TUNING = {
  GLIBC_TUNABLES: [
    // Filling a new array takes a quarter of the time in transparent huge pages.
    'glibc.malloc.hugetlb=1',
    // A loop then reuses the pages that it has freed. An idle worker gives them back.
    `glibc.malloc.mmap_threshold=${2 ** 25}`,
    `glibc.malloc.trim_threshold=${2 ** 28}`
  ].join(':')
};

/** The bytes that `ulimit -v` and `ulimit -d` leave. */
export function addressSpaceLeft(pid: number | 'self' = 'self'): number {
  const limits = readText(`/proc/${pid}/limits`);
  const under = (limit: string, usage: string): number => {
    const most = findCount(limits, limit);
    return most === null
      ? Infinity
      : most - 1024 * (findCount(readText(`/proc/${pid}/status`), usage) ?? 0);
  };
  return Math.min(
    under('Max address space', 'VmSize'),
    under('Max data size', 'VmData')
  );
}

/** If memory runs out, the system should end a worker, and not the kernel with the user's variables. */
export function offerToMemoryKiller(): void {
  try {
    writeFileSync('/proc/self/oom_score_adj', '1000');
  } catch {
    // Some sandboxes have no such file.
  }
}
