import type { Holding } from '../../kernel-bridge/src/protocol/devices';
import type { NotebookLink } from '../notebooks/link';
import type { NotebookMode } from '../settings/values';

/** A mode that was in force at `time`, by the kernel's clock. */
export interface IModeReading {
  mode: NotebookMode;
  time: number;
}

/** Each kernel's mode: the newest that it has told any notebook of this page, or the monitor. */
export class KernelModes {
  of(kernelId: string | null): IModeReading | undefined {
    return this._readings.get(kernelId);
  }

  /** A reading outlasts its source, or a lost connection would bring an older one back. */
  update(links: NotebookLink[], holdings: Holding[]): void {
    const readings = new Map<string | null, IModeReading>();
    for (const { kernelId, setup } of links) {
      const routing = holdings.find(
        ({ kernel }) => kernel?.id === kernelId
      )?.routing;
      const newest = [
        readings.get(kernelId) ?? this._readings.get(kernelId),
        setup.phase === 'ready' ? setup : null,
        routing && {
          mode: routing.mode ?? ('off' as const),
          time: routing.since
        }
      ]
        .flatMap(reading => reading ?? [])
        .sort((a, b) => a.time - b.time)
        .at(-1);
      if (newest) {
        readings.set(kernelId, newest);
      }
    }
    this._readings = readings;
  }

  private _readings = new Map<string | null, IModeReading>();
}
