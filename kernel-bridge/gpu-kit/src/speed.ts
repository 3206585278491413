/** What the timings say of the aim, of `auto`'s choices, and of the cost model's assumptions. */
import * as z from 'zod';

import {
  HOST_BYTES_PER_SECOND,
  LATENCY_SECONDS,
  workOf
} from '../../src/bridge/planning/cost';
import { Operation } from '../../src/operations';
import { Rates } from '../../src/protocol/status';

/** A routed call should take at most this many times the faster framework's time. */
export const AIM = { ratio: 1.15, fromOrder: 4000 };
/** Timings that differ by less are a tie. */
const NOISE = 1.1;

/** Each side is from host arrays to host arrays. */
export const Timing = z.object({
  call: z.string(),
  dtype: z.string(),
  order: z.number(),
  seconds: z.object({
    numpy: z.number(),
    gpu: z.number(),
    auto: z.number(),
    cupy: z.number().optional(),
    torch: z.number().optional()
  }),
  /** By framework, for one that could not be timed. */
  errors: z.record(z.string(), z.string()),
  autoBackend: z.string(),
  /** Of the time in mode `gpu`, that inside NVIDIA's compute libraries. */
  deviceSeconds: z.number(),
  operations: z.array(Operation)
});
export type Timing = z.infer<typeof Timing>;

export const MeasuredRates = z.object({
  gpu: Rates,
  cpu: Rates,
  /** The time of a tiny routed product. */
  latency: z.number()
});
export type MeasuredRates = z.infer<typeof MeasuredRates>;

export const JaxTiming = z.object({
  unknowns: z.number(),
  backend: z.string(),
  routed: z.number(),
  own: z.number().nullable()
});
export type JaxTiming = z.infer<typeof JaxTiming>;

/** One way to solve a 3-D Poisson problem. */
export const MeshTiming = z.object({
  unknowns: z.number(),
  backend: z.string(),
  method: z.string(),
  iterations: z.number().nullable(),
  seconds: z.number(),
  /** Of that, the time inside compute libraries. */
  librarySeconds: z.number()
});
export type MeshTiming = z.infer<typeof MeshTiming>;

export interface IRow extends Omit<Timing, 'operations'> {
  /** Mode `gpu`'s time over the faster framework's. */
  againstPeers: number | null;
  /** `null` below the aim's order, and with no framework to compare with. */
  missesAim: boolean | null;
  autoChoseSlower: boolean;
  /** False for the calls that `auto` keeps off a GPU whatever their size. */
  mayUseGpu: boolean;
}

export interface IAssumption {
  name: string;
  assumed: number;
  measured: number | null;
}

export interface ISpeed {
  rows: IRow[];
  rates: MeasuredRates | null;
  assumptions: IAssumption[];
  jax: (JaxTiming & { isSlower: boolean })[];
  meshes: MeshTiming[];
}

export function judgeSpeed(
  timings: Timing[],
  rates: MeasuredRates | null,
  jax: JaxTiming[],
  meshes: MeshTiming[] = []
): ISpeed {
  // Sizes rise, so each call's largest is the one that stays.
  const largest = new Map(timings.map(each => [each.call + each.dtype, each]));
  return {
    rows: timings.map(judge),
    rates,
    meshes,
    assumptions: rates ? assumptions([...largest.values()], rates) : [],
    jax: jax.map(each => ({
      ...each,
      isSlower: each.own !== null && each.routed > NOISE * each.own
    }))
  };
}

function judge({ operations, ...timing }: Timing): IRow {
  const { numpy, gpu, auto, cupy, torch } = timing.seconds;
  const peer = Math.min(cupy ?? Infinity, torch ?? Infinity);
  const againstPeers = peer < Infinity ? gpu / peer : null;
  // A side that was timed twice counts with its better time, so that noise raises no flag.
  const onCpu = timing.autoBackend === 'kernel' ? Math.min(auto, numpy) : auto;
  const [chosen, other] =
    timing.autoBackend === 'cuda' ? [Math.min(auto, gpu), numpy] : [onCpu, gpu];
  return {
    ...timing,
    againstPeers,
    missesAim:
      timing.order >= AIM.fromOrder && againstPeers !== null
        ? againstPeers > AIM.ratio
        : null,
    autoChoseSlower: chosen > NOISE * other,
    mayUseGpu: operations.every(workOf)
  };
}

/** Each is `gpuIsFaster`'s formula, solved for one of its constants. */
function assumptions(timings: Timing[], rates: MeasuredRates): IAssumption[] {
  const quotient = (over: number, under: number): number | null =>
    under > 0 ? over / under : null;
  const perCall = timings.flatMap(timing => {
    const work = timing.operations.length === 1 && workOf(timing.operations[0]);
    if (!work) {
      return [];
    }
    const { call, dtype, order, seconds, deviceSeconds } = timing;
    const precision = work.isSingle ? 'single' : 'double';
    const copying = work.bytes / (rates.gpu.transfer ?? Infinity);
    const of = `${call}, ${dtype}, n = ${order}`;
    return {
      efficiency: {
        name: `Efficiency of ${of}`,
        assumed: work.efficiency,
        measured: quotient(
          seconds.numpy * rates.cpu[precision],
          deviceSeconds * rates.gpu[precision]
        )
      },
      host: {
        name: `Host bytes a second in ${of}`,
        assumed: HOST_BYTES_PER_SECOND,
        measured: quotient(work.bytes, seconds.gpu - deviceSeconds - copying)
      }
    };
  });
  return [
    ...perCall.map(each => each.efficiency),
    ...perCall.map(each => each.host),
    {
      name: 'Latency in seconds',
      assumed: LATENCY_SECONDS,
      measured: rates.latency
    }
  ];
}
