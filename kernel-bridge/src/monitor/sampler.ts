import { withHolders } from '../devices/holders';
import { gatherHoldings } from '../devices/holdings';
import { KernelNames } from '../devices/kernel-names';
import { SocketFolder } from '../platform/channels';
import { CpuLoad, sampleHost } from '../platform/machine';
import { ProcessTable } from '../platform/processes';
import { type GpuReading, KernelNote } from '../protocol/devices';
import type { Sample } from '../protocol/status';
import { readText } from '../system/files';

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
    return {
      time: Date.now(),
      devices: [...gpus, { ...sampleHost(), utilization: this._cpu.read() }],
      holdings: gatherHoldings(gpus, this._processes, this._readNotes(), names),
      driver,
      gpuProblem: problem
    };
  }

  /** By kernel id. */
  private _readNotes(): Map<string, KernelNote> {
    const notes = new Map<string, KernelNote>();
    let folder: SocketFolder | undefined;
    try {
      folder =
        this._runtimeDir === null
          ? undefined
          : new SocketFolder(this._runtimeDir);
      for (const name of folder?.list('.note') ?? []) {
        const note = folder && this._readNote(folder, name);
        if (note) {
          notes.set(name.replace(/\.note$/, ''), note);
        }
      }
    } catch {
      // The search for bridges reports a folder that cannot be used.
    } finally {
      folder?.close();
    }
    return notes;
  }

  private _readNote(folder: SocketFolder, name: string): KernelNote | null {
    const note = parseNote(readText(folder.pathOf(name)));
    if (note && this._processes.get(note.pid)) {
      this._writers.set(name, note.pid);
      return note;
    }
    // A killed kernel leaves its note. One never seen alive may be another host's.
    if (note && this._writers.get(name) === note.pid) {
      this._writers.delete(name);
      folder.remove(name);
    }
    return null;
  }

  private readonly _runtimeDir: string | null;
  private readonly _processes = new ProcessTable();
  private readonly _cpu = new CpuLoad();
  private readonly _writers = new Map<string, number>();
}

function parseNote(text: string): KernelNote | null {
  try {
    return KernelNote.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
