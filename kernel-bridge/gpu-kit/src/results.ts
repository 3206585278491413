/** `results.json`, which is whole and current at every moment of a run. */
import { renameSync, writeFileSync } from 'node:fs';

import * as z from 'zod';

import type { Ended } from './part-run';
import {
  type ISpeed,
  JaxTiming,
  judgeSpeed,
  MeasuredRates,
  MeshTiming,
  Timing
} from './speed';

export type CheckOutcome = Ended['outcome'];

export interface ICheck {
  name: string;
  outcome: CheckOutcome;
  /** Why it failed or was skipped. */
  detail?: string;
  figures?: Record<string, unknown>;
}

export interface IPartResult {
  name: string;
  outcome: CheckOutcome | 'waiting' | 'running';
  seconds: number;
  checks: ICheck[];
}

export interface IResults {
  /** `incomplete` until every part has ended. */
  outcome: 'passed' | 'failed' | 'incomplete';
  /** `null` when no GPU was found. */
  simulated: boolean | null;
  quick: boolean;
  version: string;
  startedAt: string;
  counts: Record<CheckOutcome, number>;
  machine: Record<string, unknown>;
  parts: IPartResult[];
  /** `null` on the simulated GPU, whose timings say nothing. */
  speed: ISpeed | null;
}

const Gpu = z.object({ name: z.string(), isSimulated: z.boolean() });

export class Results {
  constructor(options: Results.IOptions) {
    this._options = options;
    this._parts = options.parts.map(name => ({
      name,
      outcome: 'waiting',
      seconds: 0,
      checks: []
    }));
  }

  /** The figures of the first part's checks. */
  readonly machine: Record<string, unknown> = {};

  get gpu(): z.infer<typeof Gpu> | null {
    return Gpu.safeParse(this.machine.gpu).data ?? null;
  }

  get record(): IResults {
    const { quick, version } = this._options;
    const checks = this._parts.flatMap(part => part.checks);
    const counts = countOutcomes(checks);
    const isWhole = this._parts.every(
      ({ outcome }) => outcome !== 'waiting' && outcome !== 'running'
    );
    const simulated = this.gpu?.isSimulated ?? null;
    return {
      outcome: counts.failed ? 'failed' : isWhole ? 'passed' : 'incomplete',
      simulated,
      quick,
      version,
      startedAt: this._startedAt,
      counts,
      machine: this.machine,
      parts: this._parts,
      speed:
        simulated === false
          ? judgeSpeed(this._timings, this._rates, this._jax, this._meshes)
          : null
    };
  }

  /** Begin the next part. */
  begin(): void {
    this._parts[++this._index].outcome = 'running';
    this._partStart = performance.now();
    this._save();
  }

  add({ id, outcome, detail, figures: all }: Ended): void {
    // Timings stand only under `speed`, so that the simulator's stand nowhere.
    const { timing, rates, jaxTiming, meshTimings, ...figures } = all;
    this._meshes.push(...z.array(MeshTiming).parse(meshTimings ?? []));
    this._timings.push(...(timing ? [Timing.parse(timing)] : []));
    this._jax.push(...(jaxTiming ? [JaxTiming.parse(jaxTiming)] : []));
    this._rates = rates ? MeasuredRates.parse(rates) : this._rates;
    const isAboutMachine = this._index === 0;
    if (isAboutMachine) {
      Object.assign(this.machine, figures);
    }
    const hasFigures = !isAboutMachine && Object.keys(figures).length > 0;
    this._parts[this._index].checks.push({
      name: titleOf(id),
      outcome,
      ...(detail !== null && { detail }),
      ...(hasFigures && { figures })
    });
    this._save();
  }

  end(): IPartResult {
    const part = this._parts[this._index];
    const { failed, passed } = countOutcomes(part.checks);
    part.outcome = failed ? 'failed' : passed ? 'passed' : 'skipped';
    part.seconds = Math.round((performance.now() - this._partStart) / 1000);
    this._save();
    return part;
  }

  private _save(): void {
    const { file } = this._options;
    writeFileSync(`${file}.new`, JSON.stringify(this.record, null, 2) + '\n');
    renameSync(`${file}.new`, file);
  }

  private readonly _options: Results.IOptions;
  private readonly _parts: IPartResult[];
  private readonly _startedAt = new Date().toISOString();
  private readonly _timings: Timing[] = [];
  private readonly _jax: JaxTiming[] = [];
  private readonly _meshes: MeshTiming[] = [];
  private _rates: MeasuredRates | null = null;
  private _index = -1;
  private _partStart = 0;
}

export namespace Results {
  export interface IOptions {
    file: string;
    parts: string[];
    quick: boolean;
    /** Of the package in the kit. */
    version: string;
  }
}

export function countOutcomes(checks: ICheck[]): Record<CheckOutcome, number> {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  checks.forEach(({ outcome }) => counts[outcome]++);
  return counts;
}

/** pytest's `folder/test_gpu.py::test_a_solve[float32]` is "gpu: a solve [float32]". */
function titleOf(id: string): string {
  const [, file, name, parameters] =
    /test_(\w+)\.py::test_(\w+)(.*)/s.exec(id) ?? [];
  return name
    ? `${`${file}: ${name}`.replaceAll('_', ' ')} ${parameters}`.trimEnd()
    : id;
}
