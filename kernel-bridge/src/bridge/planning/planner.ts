import { type IManifest, serves } from '../../backends/manifest';
import type { Call } from '../../messages/kernel';
import { definitionOf, type Kind } from '../../operations';
import { policyOf } from '../../protocol/causes';
import type { Problem } from '../../protocol/common';
import type { BackendState } from '../supervision/backend-state';
import { FEWEST_FLOPS, gpuIsFaster, workOf } from './cost';
import { forcedMethod } from './placement';

export interface IPlan {
  /** The back ends to try before the kernel, in order. */
  chain: BackendState[];
  /** Why `auto` could not consider the GPU. */
  missing: Problem | null;
}

/** The back ends on a device that have a routine for a call, installed or not. */
export function serving(
  backends: readonly BackendState[],
  device: IManifest['device'],
  { operation }: Call
): BackendState[] {
  return backends.filter(
    ({ manifest }) => manifest.device === device && serves(manifest, operation)
  );
}

export async function plan(
  backends: readonly BackendState[],
  call: Call
): Promise<IPlan> {
  const { mode, always, operation } = call;
  const gpus = serving(backends, 'gpu', call);
  const [gpu] = gpus;
  const cpus = installed(serving(backends, 'cpu', call), operation.kind);
  if (mode !== 'auto') {
    return {
      chain: { gpu: [...gpus, ...cpus], cpu: cpus, kernel: [] }[mode],
      missing: null
    };
  }

  const { cost } = definitionOf(operation.kind);
  const chain = always || cost.gainsOnCpu(operation, call.isRepeat) ? cpus : [];
  const work = workOf(operation);
  const obstacle = gpu?.obstacle(operation.kind) ?? null;
  if (!gpu || obstacle || !work) {
    return { chain, missing: obstacle };
  }
  if (
    always &&
    cpus.every(cpu => cpu.manifest.isStandIn || cpu.obstacle(operation.kind))
  ) {
    return { chain: [gpu, ...chain], missing: null };
  }
  // Only its worker knows whether there is a GPU of the number that the user gave.
  const named = call.device === null ? null : await gpu.rates.get(call);
  if (named && 'cause' in named) {
    return { chain, missing: named };
  }
  // The kernel's own dense routines are the yardstick, whichever CPU back end would run.
  const yardstick = backends.find(({ manifest }) => manifest.isKernelsOwn);
  if (work.flops < FEWEST_FLOPS || !yardstick) {
    return { chain, missing: null };
  }
  // Starting a GPU takes seconds, for which only `always` waits.
  const gpuRates = always ? await gpu.rates.get(call) : gpu.rates.soFar(call);
  if (!gpuRates || 'cause' in gpuRates) {
    return { chain, missing: gpuRates };
  }
  // This takes milliseconds. In the background, the call itself would spoil it.
  const cpuRates = await yardstick.rates.get(call);
  const isFaster = gpuIsFaster(
    work,
    gpuRates,
    'cause' in cpuRates ? UNMEASURED_CPU : cpuRates
  );
  return { chain: isFaster ? [gpu, ...chain] : chain, missing: null };
}

/**
 * One library is enough, so missing another is no fallback. With none, all are kept to say
 * what to install. The one that the user names is always kept, first. A back end
 * that needs no library stands in only while no library works.
 */
function installed(backends: BackendState[], kind: Kind): BackendState[] {
  const usable = backends.filter(
    ({ manifest }) => !manifest.isStandIn || forcedMethod() !== 'direct'
  );
  const named = usable.filter(
    ({ manifest }) => manifest.name === process.env.LINALG_BRIDGE_SPARSE
  );
  const libraries = usable.filter(({ manifest }) => !manifest.isStandIn);
  const standIns = libraries.every(each => each.obstacle(kind))
    ? usable.filter(({ manifest }) => manifest.isStandIn)
    : [];
  const present = libraries.filter(backend => {
    const obstacle = backend.obstacle(kind);
    return !obstacle || policyOf(obstacle).blame !== 'absent';
  });
  const absent = present.length ? [] : libraries;
  return [...new Set([...named, ...present, ...standIns, ...absent])];
}

/** For a NumPy on another BLAS: a fast workstation, so that only a clear gain counts. */
const UNMEASURED_CPU = { single: 1e12, double: 5e11, transfer: null };
