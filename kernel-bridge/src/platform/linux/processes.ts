/** What `/proc` says of a process. Another user's command line and variables are never read. */
import { findCount, readText } from '../../system/files';
import { list } from '../common/folders';
import { describeProcess } from '../common/process-record';
import type { IProcess } from '../interface';

export function listProcesses(proc = '/proc'): Map<number, string> {
  return new Map(
    list(proc)
      .map(Number)
      .filter(Boolean)
      .map(pid => [pid, ''])
  );
}

/** `null` when there is no such process. */
export function readProcess(pid: number, proc = '/proc'): IProcess | null {
  const status = readText(`${proc}/${pid}/status`);
  // A thread's id has a folder too.
  if (findCount(status, 'Tgid') !== pid) {
    return null;
  }
  const isOwn = findCount(status, 'Uid') === process.getuid?.();
  const words = (file: string): string[] =>
    isOwn ? readText(`${proc}/${pid}/${file}`).split('\0').filter(Boolean) : [];
  return describeProcess({
    pid,
    parent: findCount(status, 'PPid') ?? 0,
    isOwn,
    name: /^Name:\s*(.*)$/m.exec(status)?.[1] ?? '',
    args: words('cmdline'),
    environment: words('environ')
  });
}

/** Whether it has the driver mapped, as every user of a GPU does. `null` when that is hidden. */
export function usesDriver(pid: number, proc = '/proc'): boolean | null {
  const maps = readText(`${proc}/${pid}/maps`);
  return maps ? /\/(libcuda\.so|libnvidia-|dev\/nvidia)/.test(maps) : null;
}

/** Its resident memory, less files and shared memory, which others count too. */
export function privateMemory(pid: number, proc = '/proc'): number | null {
  const status = readText(`${proc}/${pid}/status`);
  const kibibytes = findCount(status, 'RssAnon') ?? findCount(status, 'VmRSS');
  return kibibytes === null ? null : kibibytes * 1024;
}
