import type * as z from 'zod';

import { SocketFolder } from '../platform/channels';
import { readText } from '../system/files';
import { parseRecord } from '../system/records';

/** One kind of the files that kernels leave for the monitor. */
export class KernelFiles<T extends { pid: number }> {
  constructor(
    private readonly _ending: '.note' | '.running',
    private readonly _schema: z.ZodType<T>,
    private readonly _isAlive: (pid: number) => boolean
  ) {}

  /** Those of living kernels, by kernel id. */
  read(runtimeDir: string): Map<string, T> {
    const records = new Map<string, T>();
    let folder: SocketFolder | undefined;
    try {
      folder = new SocketFolder(runtimeDir);
      for (const name of folder.list(this._ending)) {
        const record = this._readOne(folder, name);
        if (record) {
          records.set(name.slice(0, -this._ending.length), record);
        }
      }
    } catch {
      // The search for bridges reports a folder that cannot be used.
    } finally {
      folder?.close();
    }
    return records;
  }

  private _readOne(folder: SocketFolder, name: string): T | null {
    const record = parseRecord(this._schema, readText(folder.pathOf(name)));
    if (record && this._isAlive(record.pid)) {
      this._writers.set(name, record.pid);
      return record;
    }
    // A killed kernel leaves its file. One never seen alive may be another host's.
    if (record && this._writers.get(name) === record.pid) {
      this._writers.delete(name);
      folder.remove(name);
    }
    return null;
  }

  private readonly _writers = new Map<string, number>();
}
