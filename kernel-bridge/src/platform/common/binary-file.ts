import { closeSync, constants, openSync, readSync } from 'node:fs';

/** It gives fewer bytes at the end of the file. */
export type Reader = (position: number, length: number) => Buffer;

export function reading<T>(path: string, step: (read: Reader) => T): T {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return step((position, length) => {
      const bytes = Buffer.alloc(length);
      return bytes.subarray(0, readSync(file, bytes, 0, length, position));
    });
  } finally {
    closeSync(file);
  }
}
