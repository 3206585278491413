import { statSync } from 'node:fs';

import koffi from 'koffi';

import { textOf } from '../../system/c-library';
import type { IMapping, INative } from '../interface';
import { call, closing, must } from './api';

const FILE_MAP_WRITE = 2;
const PAGE_READWRITE = 4;
const GENERIC_READ_WRITE = 0xc0000000;
const SHARE_ALL = 7;
const OPEN_EXISTING = 3;

/** The present section's size and name, as `platform/windows/memory.py` writes them. */
const NOTICE_BYTES = 64;
/** The kernel keeps no larger section between calls, and a smaller one for a little longer than this. */
const KEPT = { bytes: 256 * 2 ** 20, milliseconds: 2000 };

export function windowsNative(): INative {
  return {
    followMemory,
    mapFile,
    trimHeap: () => undefined,
    // Node puts each of its children in a job that ends with it.
    dieWithParent: () => undefined,
    endAfter: () => undefined
  };
}

/** A section's pages are freed only when we too have let go of it. */
const followMemory: INative['followMemory'] = handle => {
  let notice: Buffer | undefined;
  let present: (IMapping & { name: string }) | null = null;
  let timer: NodeJS.Timeout | undefined;
  const letGo = (): void => {
    if (present) {
      call('UnmapViewOfFile', present.address);
      present = null;
    }
  };
  return () => {
    notice ??= Buffer.from(
      koffi.view(mapSection(String(handle)), NOTICE_BYTES)
    );
    const name = textOf(notice.subarray(8));
    if (present?.name !== name) {
      letGo();
      const size = Number(notice.readBigUInt64LE());
      present = { name, size, address: mapSection(name) };
    }
    clearTimeout(timer);
    timer = setTimeout(
      letGo,
      present.size > KEPT.bytes ? 0 : KEPT.milliseconds
    ).unref();
    return present;
  };
};

const mapFile: INative['mapFile'] = handle => {
  const path = String(handle);
  const { size } = statSync(path);
  if (size === 0) {
    return { address: 0n, size };
  }
  const section = closing(
    must(
      'CreateFileW',
      path,
      GENERIC_READ_WRITE,
      SHARE_ALL,
      null,
      OPEN_EXISTING,
      0,
      0
    ),
    file => must('CreateFileMappingW', file, null, PAGE_READWRITE, 0, 0, null)
  );
  return { address: viewOf(section), size };
};

function mapSection(name: string): bigint {
  return viewOf(must('OpenFileMappingW', FILE_MAP_WRITE, 0, name));
}

function viewOf(section: bigint): bigint {
  return closing(section, () =>
    must('MapViewOfFile', section, FILE_MAP_WRITE, 0, 0, 0)
  );
}
