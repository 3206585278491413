import { basename } from 'node:path';

import { SocketFolder } from '../platform/channels';
import type { IProcess, IProcesses } from '../platform/processes';
import { kernelNames, ServerNote, withKernelId } from '../protocol/sessions';
import { parseRecord } from '../system/records';

/** The kernels' present names, from their servers' notes. Make one for each sample. */
export class KernelNames {
  constructor(processes: IProcesses) {
    this._processes = processes;
  }

  /** A server without our extension leaves no note, and then only the name at the start is known. */
  of({ runtimeDir, variables }: IProcess, kernelId: string): string | null {
    const names = this._in(runtimeDir);
    const first = basename(variables.JPY_SESSION_NAME ?? '') || null;
    const isTaken = first && [...names.values()].includes(first);
    return (
      names.get(kernelId) ?? (isTaken ? withKernelId(first, kernelId) : first)
    );
  }

  private _in(runtimeDir: string | null): Map<string, string> {
    const names =
      this._names.get(runtimeDir) ??
      kernelNames(
        (runtimeDir ? SocketFolder.read(runtimeDir, '.sessions') : [])
          .flatMap(text => parseRecord(ServerNote, text) ?? [])
          // A killed server leaves its note.
          .filter(({ pid }) => this._processes.get(pid)?.isOwn)
          .flatMap(({ sessions }) => sessions)
      );
    this._names.set(runtimeDir, names);
    return names;
  }

  private readonly _processes: IProcesses;
  private readonly _names = new Map<string | null, Map<string, string>>();
}
