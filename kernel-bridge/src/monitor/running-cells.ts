import { isDeepStrictEqual } from 'node:util';

import { SocketFolder } from '../platform/channels';
import { Running, type Snapshot } from '../protocol/status';
import { readText } from '../system/files';

/** A loop of shorter calls would make news at every scan. */
const LONG_MILLISECONDS = 500;

/** Reads which routed cell each kernel is in, and which original it is running. */
export class RunningCells {
  constructor(
    private readonly _runtimeDir: string,
    private readonly _onChange: () => void
  ) {}

  running: NonNullable<Snapshot['running']> = [];

  scan(): void {
    const found: typeof this.running = [];
    let folder: SocketFolder | undefined;
    try {
      folder = new SocketFolder(this._runtimeDir);
      for (const name of folder.list('.running')) {
        const each = this._read(folder, name);
        if (each?.cell || each?.original) {
          found.push({ ...each, id: name.replace(/\.running$/, '') });
        }
      }
    } catch {
      // The search for bridges reports a folder that cannot be used.
    } finally {
      folder?.close();
    }
    if (!isDeepStrictEqual(found, this.running)) {
      this.running = found;
      this._onChange();
    }
  }

  private _read(folder: SocketFolder, name: string): Running | null {
    let left: Running | undefined;
    try {
      left = Running.parse(JSON.parse(readText(folder.pathOf(name))));
      process.kill(left.pid, 0);
    } catch {
      // A killed kernel leaves its file. One never seen alive may be another host's.
      if (left && this._writers.get(name) === left.pid) {
        this._writers.delete(name);
        folder.remove(name);
      }
      return null;
    }
    this._writers.set(name, left.pid);
    const age = Date.now() - (left.original?.startedAt ?? Infinity);
    return age > LONG_MILLISECONDS ? left : { ...left, original: null };
  }

  private readonly _writers = new Map<string, number>();
}
