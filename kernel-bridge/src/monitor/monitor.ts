import type { GpuReading } from '../protocol/devices';
import type { ActionReply } from '../protocol/events';
import type { Action } from '../protocol/monitor-messages';
import type { Sample, Snapshot } from '../protocol/status';
import { Bridges } from './bridges';
import { RunningCells } from './running-cells';
import { Sampler } from './sampler';
import { Throttle } from './throttle';

/**
 * Publishes a snapshot at each interval, and soon after a bridge changes. The
 * first already lists the running bridges. It does not keep the process alive.
 */
export class Monitor {
  constructor(options: Monitor.IOptions) {
    const { runtimeDir, onFault, intervalMilliseconds = 1000 } = options;
    this._options = options;
    this._sampler = new Sampler(runtimeDir);
    this._bridges = new Bridges({
      runtimeDir,
      onFault,
      onChange: () => this._throttle.request()
    });
    this._cells = new RunningCells(runtimeDir, () => this._throttle.request());
    this._cells.scan();
    this._firstScan = this._bridges.scan();
    // A new bridge's first long call should show, however slow the sampling.
    this._scanner = setInterval(
      () => {
        void this._bridges.scan();
        this._cells.scan();
      },
      Math.min(intervalMilliseconds, 1000)
    ).unref();
    this.setInterval(intervalMilliseconds);
  }

  /** Samples at once, and then at this interval. */
  setInterval(milliseconds: number): void {
    clearInterval(this._timer);
    const tick = (): void => void this._takeSample();
    this._timer = setInterval(tick, milliseconds).unref();
    tick();
  }

  /** Resolves once its effect is published. */
  async act(kernelId: string, action: Action): Promise<ActionReply> {
    const reply = await this._bridges.act(kernelId, action);
    await this._takeSample();
    return reply;
  }

  /** Nothing is published afterwards. Safe to repeat. */
  dispose(): void {
    this._isDisposed = true;
    clearInterval(this._timer);
    clearInterval(this._scanner);
    this._bridges.dispose();
  }

  /** Joins one that is under way. */
  private _takeSample(): Promise<void> {
    const { readGpus = () => Promise.resolve({ devices: [] }) } = this._options;
    return (this._sampling ??= Promise.all([readGpus(), this._firstScan]).then(
      ([reading]) => {
        this._sampling = null;
        this._sample = this._sampler.sample(reading);
        this._publish();
      }
    ));
  }

  private _publish(): void {
    this._throttle.cancel();
    if (this._sample && !this._isDisposed) {
      const { kernels } = this._bridges;
      const { running } = this._cells;
      this._options.onSnapshot({
        ...this._sample,
        time: Date.now(),
        kernels,
        ...(running.length > 0 && { running })
      });
    }
  }

  private readonly _options: Monitor.IOptions;
  private readonly _bridges: Bridges;
  private readonly _cells: RunningCells;
  private readonly _firstScan: Promise<void>;
  private readonly _sampler: Sampler;
  private readonly _throttle = new Throttle({
    action: () => this._publish(),
    milliseconds: 50
  });
  private readonly _scanner: NodeJS.Timeout;
  private _timer: NodeJS.Timeout | undefined;
  private _sample: Sample | null = null;
  private _sampling: Promise<void> | null = null;
  private _isDisposed = false;
}

export namespace Monitor {
  export interface IOptions {
    runtimeDir: string;
    onSnapshot: (snapshot: Snapshot) => void;
    onFault: (description: string) => void;
    /** Never rejects. Without it, only the host is sampled. */
    readGpus?: () => Promise<GpuReading>;
    /** How often to sample at first. One second by default. */
    intervalMilliseconds?: number;
  }
}
