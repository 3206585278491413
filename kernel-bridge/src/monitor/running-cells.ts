import { isDeepStrictEqual } from 'node:util';

import { Running, type Snapshot } from '../protocol/status';
import { KernelFiles } from './kernel-files';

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
    const found = [...this._files.read(this._runtimeDir)]
      .map(([id, { original, ...rest }]) => {
        const isLong =
          original && Date.now() - original.startedAt > LONG_MILLISECONDS;
        return { ...rest, id, original: isLong ? original : null };
      })
      .filter(({ cell, original }) => cell || original);
    if (!isDeepStrictEqual(found, this.running)) {
      this.running = found;
      this._onChange();
    }
  }

  private readonly _files = new KernelFiles('.running', Running, isAlive);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
