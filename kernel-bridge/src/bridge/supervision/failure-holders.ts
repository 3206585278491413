import { isOn } from '../../protocol/devices';
import type { Device, HandleStatus } from '../../protocol/status';

/** Who was on the GPU when each handle last failed. By the time that the user asks, they may have gone. */
export class FailureHolders {
  /** @param sample Never rejects. */
  constructor(sample: () => Promise<Device[]>, onChange: () => void) {
    this._sample = sample;
    this._onChange = onChange;
  }

  /** Looks at the GPUs if a failure is new. No call waits for that. */
  notice(handles: HandleStatus[]): void {
    const times = handles.flatMap(({ failure }) => failure?.at ?? []);
    const fresh = times.filter(at => !this._seen.has(at));
    this._seen = new Map(times.map(at => [at, this._seen.get(at) ?? []]));
    // A loop of failures must not start a process for each. Their holders stay unknown.
    if (fresh.length === 0 || this._isSampling) {
      return;
    }
    this._isSampling = true;
    void this._sample().then(gpus => {
      this._isSampling = false;
      fresh.forEach(at => this._seen.set(at, gpus));
      this._onChange();
    });
  }

  added(handles: HandleStatus[]): HandleStatus[] {
    return handles.map(handle => {
      const { failure, device } = handle;
      const gpu =
        failure && this._seen.get(failure.at)?.find(each => isOn(device, each));
      return gpu
        ? { ...handle, failure: { ...failure, processes: gpu.processes } }
        : handle;
    });
  }

  private readonly _sample: () => Promise<Device[]>;
  private readonly _onChange: () => void;
  /** By the time of each failure. */
  private _seen = new Map<number, Device[]>();
  private _isSampling = false;
}
