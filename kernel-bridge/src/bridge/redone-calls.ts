import { gpuMemory } from '../failures/catalogue/findings/gpu-memory';
import { gpuFacts } from '../failures/catalogue/holders';
import type { Device } from '../protocol/status';

/** A loop of failures must not start a process for each. */
const FRESH_MILLISECONDS = 5000;

/** Who holds the GPU when a framework's own call fails there, and its kernel redoes it. */
export class RedoneCalls {
  /** @param sample Never rejects. */
  constructor(sample: () => Promise<Device[]>) {
    this._sample = sample;
  }

  /** In sentences; `null` where no GPU can be read. */
  async holders(kernelPid: number): Promise<string | null> {
    if (Date.now() - this._sampledAt > FRESH_MILLISECONDS) {
      this._gpus = await this._sample();
      this._sampledAt = Date.now();
    }
    const gpus = this._gpus.map(each => gpuFacts(each, kernelPid));
    const { evidence } = gpuMemory({ gpus, gpusRead: 'then' });
    return evidence.map(each => each.text).join(' ') || null;
  }

  private readonly _sample: () => Promise<Device[]>;
  private _gpus: Device[] = [];
  private _sampledAt = -Infinity;
}
