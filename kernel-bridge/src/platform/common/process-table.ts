import { system } from '../current';
import type { IProcess, IProcesses, IProcessSource } from '../interface';

/** Just after a fork, a process still has its parent's command line. */
const READS_WHILE_NEW = 2;

interface IEntry {
  process: IProcess | null;
  stamp: string;
  reads: number;
  usesDriver?: boolean | null;
}

/** The machine's processes. Each is read when it appears, and not at every sample. */
export class ProcessTable implements IProcesses {
  constructor(private readonly _source: IProcessSource = system.processes) {}

  /** This user's, as of the last refresh. */
  get own(): IProcess[] {
    return [...this._entries.values()].flatMap(({ process }) =>
      process?.isOwn ? [process] : []
    );
  }

  refresh(): void {
    const pids = this._source.listProcesses();
    const entries = new Map<number, IEntry>();
    for (const [pid, stamp] of pids) {
      const known = this._entries.get(pid);
      const entry: IEntry =
        known?.stamp === stamp ? known : { process: null, stamp, reads: 0 };
      const parent = entry.process?.parent ?? 0;
      const isOrphaned = this._entries.has(parent) && !pids.has(parent);
      if (entry.reads < READS_WHILE_NEW || isOrphaned) {
        entry.process = this._source.readProcess(pid);
        entry.reads++;
      }
      entries.set(pid, entry);
    }
    this._entries = entries;
  }

  get(pid: number): IProcess | null {
    return this._entries.get(pid)?.process ?? null;
  }

  usesDriver(pid: number): boolean | null {
    const entry = this._entries.get(pid);
    if (entry && entry.usesDriver === undefined) {
      entry.usesDriver = this._source.usesDriver(pid);
    }
    return entry?.usesDriver ?? null;
  }

  private _entries = new Map<number, IEntry>();
}
