import { system } from '../current';

/**
 * Tells a kill for memory from any other, by the system's count of them. The
 * server does so for kernels, and `test/twins/` holds the two together.
 */
export class MemoryKills {
  constructor(private readonly _read = system.processes.countMemoryKills) {}

  /** Count from now, or from up to a second ago, since reading costs as much as a small call. */
  reset(): void {
    if (performance.now() - this._time > 1000) {
      this._count = this._read();
      this._time = performance.now();
    }
  }

  take(): boolean {
    const before = this._count;
    this._count = this._read();
    return this._count > before;
  }

  private _count = Infinity;
  private _time = -Infinity;
}
