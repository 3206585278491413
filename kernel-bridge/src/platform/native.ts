/** Shared memory and process control through koffi, for the processes that may load native code. */
import koffi from 'koffi';

import { forThisSystem } from './current';
import type { IMapping } from './interface';
import { linuxNative } from './linux/native';
import { posixNative } from './posix/native';
import { windowsNative } from './windows/native';

// Solvers keep large arrays on the stack. This must precede every load.
koffi.config({ sync_stack_size: 16 * 2 ** 20 });

export const { dieWithParent, endAfter, followMemory, mapFile, trimHeap } =
  forThisSystem({
    linux: linuxNative,
    posix: posixNative,
    windows: windowsNative
  })();

export function view(address: bigint, size: number): ArrayBuffer {
  return koffi.view(address, size);
}

/** Views of the arrays in a mapping, which are valid for as long as that is. */
export function viewsIn({
  address,
  size
}: IMapping): (offset: number, bytes: number) => ArrayBuffer {
  return (offset, bytes) => {
    if (offset + bytes > size) {
      throw new RangeError('An array lies outside the shared memory.');
    }
    return view(address + BigInt(offset), bytes);
  };
}
