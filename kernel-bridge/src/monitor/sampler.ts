import { withHolders } from '../devices/holders';
import { gatherHoldings } from '../devices/holdings';
import { KernelNames } from '../devices/kernel-names';
import { CpuLoad, sampleHost } from '../platform/machine';
import { ProcessTable } from '../platform/processes';
import { type GpuReading, KernelNote } from '../protocol/devices';
import type { Sample } from '../protocol/status';
import { KernelFiles } from './kernel-files';

/** Joins a reading of the GPUs to the host, the processes and the kernels' notes. */
export class Sampler {
  /** @param runtimeDir `null` outside Jupyter, where there are no notes. */
  constructor(runtimeDir: string | null) {
    this._runtimeDir = runtimeDir;
  }

  sample({ devices, driver, problem }: GpuReading): Sample {
    this._processes.refresh();
    const names = new KernelNames(this._processes);
    const gpus = withHolders(devices, this._processes, names);
    const notes =
      this._runtimeDir === null
        ? new Map<string, KernelNote>()
        : this._notes.read(this._runtimeDir);
    return {
      time: Date.now(),
      devices: [...gpus, { ...sampleHost(), utilization: this._cpu.read() }],
      holdings: gatherHoldings(gpus, this._processes, notes, names),
      driver,
      gpuProblem: problem
    };
  }

  private readonly _runtimeDir: string | null;
  private readonly _processes = new ProcessTable();
  private readonly _cpu = new CpuLoad();
  private readonly _notes = new KernelFiles('.note', KernelNote, pid =>
    Boolean(this._processes.get(pid))
  );
}
