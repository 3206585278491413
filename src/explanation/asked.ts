/** Explaining an error that the user asks about, some time after it. */
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';

import {
  explain,
  explainKnown
} from '../../kernel-bridge/src/failures/catalogue';
import { gpuFacts } from '../../kernel-bridge/src/failures/catalogue/holders';
import { explainPast } from '../../kernel-bridge/src/failures/catalogue/past';
import { type Device, isOn } from '../../kernel-bridge/src/protocol/devices';
import type { Explanation } from '../../kernel-bridge/src/protocol/explanation';
import type { GpuFacts } from '../../kernel-bridge/src/protocol/facts';
import { withKernelId } from '../../kernel-bridge/src/protocol/sessions';
import type { IOverview } from '../overview/tokens';
import { formatMoment } from '../text/format';

/** The arguments may name the kernel and the handle whose error it is. */
export function explainAsked(
  text: string,
  { kernelId: given, library, device }: Arguments,
  overview: IOverview
): Explanation | null {
  const { snapshot, holders, active } = overview;
  if (!snapshot) {
    return explain(text);
  }
  const kernelId = given ?? active?.kernelId;
  const own = holders.find(({ kernel }) => kernel?.id === kernelId);
  const frameworks = own?.frameworks ?? [];
  const factsOf = (gpu: Device): GpuFacts =>
    gpuFacts(withPresentNames(gpu, overview), own?.kernel?.pid ?? null);
  const gpus = snapshot.devices.filter(({ kind }) => kind === 'gpu');
  const handle = snapshot.kernels
    .find(({ id }) => id === kernelId)
    ?.status.handles.find(
      each =>
        each.library === library &&
        each.device === device &&
        each.lastError === text
    );
  const gpu = handle && gpus.find(each => isOn(handle.device, each));
  if (!handle?.failure?.memory || !gpu) {
    return explain(text, {
      gpus: gpus.map(factsOf),
      gpusRead: 'since',
      frameworks
    });
  }
  const { at, memory, processes = [] } = handle.failure;
  // CUDA measured the MIG instance, where there is one.
  const part = gpu.instances?.find(({ id }) => id === handle.device) ?? gpu;
  return explainPast({
    // The text alone does not say that the call was to create a handle.
    explainWith: facts =>
      handle.state === 'failed' && handle.library !== 'context'
        ? explainKnown('handle-create-failed', text, facts)
        : explain(text, facts),
    when: `at ${formatMoment(at)}`,
    isRouted: true,
    then: { gpus: [factsOf({ ...gpu, memory, processes })] },
    now: { gpus: [factsOf({ ...gpu, memory: part.memory })], frameworks }
  });
}

/** A kernel that has ended keeps its last name, unless another has taken that since. */
function withPresentNames(gpu: Device, overview: IOverview): Device {
  const processes = gpu.processes.map(({ holder, ...process }) => {
    if (!holder?.kernel) {
      return { ...process, holder };
    }
    const last = overview.lastNameOf(holder.kernel.id) ?? holder.name;
    const isTaken = overview.holders.some(({ name }) => name === last);
    const name =
      overview.nameOf(holder.kernel.id) ??
      (last && isTaken ? withKernelId(last, holder.kernel.id) : last);
    return { ...process, holder: { ...holder, name } };
  });
  return { ...gpu, processes };
}
