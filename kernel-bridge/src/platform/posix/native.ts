import { fstatSync } from 'node:fs';

import koffi from 'koffi';

import type { IMapping, INative } from '../interface';

const PROT_READ_WRITE = 3;
const MAP_SHARED = 1;

export function posixNative(): INative {
  const libc = koffi.load(null);
  const mmap = libc.func(
    'intptr_t mmap(void *, size_t, int, int, int, int64_t)'
  );
  const munmap = libc.func('int munmap(intptr_t, size_t)');
  const alarm = libc.func('uint alarm(uint)');

  const map = (fd: number, size: number): IMapping => {
    const address = BigInt(
      mmap(null, size, PROT_READ_WRITE, MAP_SHARED, fd, 0) as number | bigint
    );
    if (address === -1n) {
      const errno = koffi.errno();
      throw new Error(
        errno === koffi.os.errno.ENOMEM
          ? 'No addresses could be allocated for the shared memory.'
          : `Shared memory could not be mapped (errno ${errno}).`
      );
    }
    return { address, size };
  };

  return {
    /** The file stays mapped between calls, until its length changes. */
    followMemory(handle) {
      const fd = Number(handle);
      let mapping: IMapping | null = null;
      return mayHaveGrown => {
        const { size } = (!mayHaveGrown && mapping) || fstatSync(fd);
        if (mapping && mapping.size !== size) {
          munmap(mapping.address, mapping.size);
          mapping = null;
        }
        return (mapping ??= map(fd, size));
      };
    },
    mapFile(handle) {
      const { size } = fstatSync(Number(handle));
      return size ? map(Number(handle), size) : { address: 0n, size };
    },
    trimHeap: () => undefined,
    // The kernel ends a dead bridge's process group, and an idle worker ends by itself.
    dieWithParent: () => undefined,
    endAfter: seconds => void alarm(seconds)
  };
}
