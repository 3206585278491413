import { system } from '../current';
import type { ITicks } from '../interface';

/** How busy the machine's processors have been between one reading and the next. */
export class CpuLoad {
  constructor(private readonly _ticks = system.machine.cpuTicks) {}

  /** In percent. `null` at first, and where the system does not say. */
  read(): number | null {
    const [before, now] = [this._before, this._ticks()];
    if (!now) {
      return null;
    }
    if (before && now.all > before.all) {
      const idle = (now.idle - before.idle) / (now.all - before.all);
      this._percent = Math.round(100 * Math.min(1, Math.max(0, 1 - idle)));
    }
    this._before = now;
    return this._percent;
  }

  private _before: ITicks | null = null;
  private _percent: number | null = null;
}
