import koffi from 'koffi';

import type { INative } from '../interface';
import { posixNative } from '../posix/native';

const PR_SET_PDEATHSIG = 1;
const SIGKILL = 9;

export function linuxNative(): INative {
  const libc = koffi.load(null);
  const prctl = libc.func('int prctl(int, ulong, ulong, ulong, ulong)');
  const mallocTrim = libc.func('int malloc_trim(size_t)');
  return {
    ...posixNative(),
    trimHeap: () => void mallocTrim(0),
    dieWithParent: () => void prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
  };
}
