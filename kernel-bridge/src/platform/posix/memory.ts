import { freemem } from 'node:os';

import { findCount } from '../../system/files';
import { printedBy } from './programs';

/**
 * Outside Linux, Node counts the page cache as used, so a sound machine would seem
 * full. macOS tells the rest through `vm_stat`; on the BSDs it stays unknown.
 */
export function availableMemory(): number | null {
  if (process.platform === 'darwin') {
    return availableInVmStat(printedBy('vm_stat'));
  }
  return process.platform === 'linux' ? freemem() : null;
}

export function availableInVmStat(text: string): number | null {
  const pageBytes = Number(/page size of (\d+) bytes/.exec(text)?.[1]);
  const pages = ['free', 'inactive', 'speculative']
    .map(kind => findCount(text, `Pages ${kind}`) ?? NaN)
    .reduce((a, b) => a + b);
  return Number.isNaN(pages * pageBytes) ? null : pages * pageBytes;
}
