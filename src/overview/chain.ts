/** Which link of GPU → CPU → kernel is active for a notebook, and why the others are not. */
import type { TranslationBundle } from '@jupyterlab/translation';

import type { Mode } from '../../kernel-bridge/src/protocol/common';
import type {
  BackendStatus,
  CallStatus,
  Snapshot,
  Status
} from '../../kernel-bridge/src/protocol/status';
import { headlineOf } from '../text/problems';
import { formatMode } from '../text/words';
import type { INotebook } from './tokens';

const PLACES = ['gpu', 'cpu', 'kernel'] as const;
type Place = (typeof PLACES)[number];

export interface IChain {
  /** That of the last call, or else the notebook's. */
  mode: Mode | 'off';
  active: Place;
  /** The active link is not the mode's first choice. */
  isDegraded: boolean;
  links: {
    place: Place;
    state: 'active' | 'blocked' | 'unused';
    why: string;
  }[];
}

export function placeOf(backend: CallStatus['backend']): Place {
  return backend === 'cuda' ? 'gpu' : backend === 'kernel' ? 'kernel' : 'cpu';
}

function isBroken({ state }: BackendStatus): boolean {
  return state === 'failed' || state === 'unavailable';
}

/** The broken back ends that cost the last call its first choice. A singular matrix blames none. */
export function blamedIn({ backends, lastCall }: Status): BackendStatus[] {
  const passed = (lastCall?.isFallback && lastCall.passed) || [];
  return backends
    .filter(isBroken)
    .filter(({ name, cause }) =>
      passed.some(each => each.backend === name && each.problem.cause === cause)
    );
}

export function canRoute({ kernelId, setup, status }: INotebook): boolean {
  return (
    kernelId !== null &&
    (status !== undefined ||
      setup.phase === 'ready' ||
      setup.phase === 'waiting')
  );
}

/** It answers the browser but the monitor does not see it, so the server's devices may not be its own. */
export function isUnseen({ setup, holding, status }: INotebook): boolean {
  return setup.phase === 'ready' && !holding && !status;
}

/** `null` where the notebook cannot route, or nothing is known of its kernel. */
export function chainOf(
  notebook: INotebook,
  snapshot: Snapshot,
  trans: TranslationBundle
): IChain | null {
  if (!canRoute(notebook) || isUnseen(notebook)) {
    return null;
  }
  const last = notebook.status?.lastCall;
  const chosenAt = notebook.holding?.routing?.since ?? 0;
  const call = last && (last.at ?? chosenAt) >= chosenAt ? last : null;
  const mode = call?.mode ?? notebook.mode;
  const obstacles = {
    gpu: gpuObstacle(notebook, snapshot, trans),
    cpu: cpuObstacle(notebook, trans),
    kernel: null
  };
  // `auto` chooses for each call, and until the first everything is in the kernel.
  const first = mode === 'auto' || mode === 'off' ? 'kernel' : mode;
  const active = call
    ? placeOf(call.backend)
    : (PLACES.slice(PLACES.indexOf(first)).find(place => !obstacles[place]) ??
      'kernel');
  // Unlike one that is unavailable, a GPU that has failed is tried again.
  const mayTryGpu =
    mode === 'gpu' &&
    !!notebook.status?.backends.some(
      ({ name, state }) => placeOf(name) === 'gpu' && state === 'failed'
    );

  const whyNot = (place: Place): string => {
    const order = PLACES.indexOf(place);
    if (mode === 'off') {
      return trans.__('Waits for a routed cell.');
    }
    if (mode !== 'auto' && order < PLACES.indexOf(mode)) {
      return trans.__('Mode %1 leaves it out.', formatMode(mode, trans));
    }
    if (order > PLACES.indexOf(active)) {
      return place === 'kernel'
        ? trans.__('Stands by, and runs the small calls.')
        : trans.__('Stands by.');
    }
    if (call?.reason) {
      return trans.__('It did not take the last call. The next may try it.');
    }
    return call
      ? trans.__('It was not expected to be faster.')
      : trans.__('Waits for a call that gains from it.');
  };
  const whyActive = (): string => {
    if (call) {
      return trans.__('Ran the last call, `%1`.', call.function);
    }
    if (mayTryGpu) {
      return trans.__(
        'Takes the next large call, unless that tries the GPU and it works.'
      );
    }
    return active === 'kernel'
      ? trans.__('Runs the original functions.')
      : trans.__('Takes the next large call.');
  };
  return {
    mode,
    active,
    isDegraded: call
      ? (call.isFallback ?? false)
      : active !== first && !mayTryGpu,
    links: PLACES.map(place => {
      if (place === active) {
        return { place, state: 'active', why: whyActive() };
      }
      const obstacle = obstacles[place];
      return obstacle
        ? { place, state: 'blocked', why: obstacle }
        : { place, state: 'unused', why: whyNot(place) };
    })
  };
}

function gpuObstacle(
  { status, holding }: INotebook,
  { devices, gpuProblem }: Snapshot,
  trans: TranslationBundle
): string | null {
  const cuda = status?.backends.find(({ name }) => name === 'cuda');
  if (cuda && isBroken(cuda)) {
    return inBrief(cuda, trans);
  }
  // CUDA can work where NVML does not.
  if (cuda?.state === 'ready') {
    return null;
  }
  if (!devices.some(({ kind }) => kind === 'gpu')) {
    return inBrief(gpuProblem ?? { cause: 'no-device' }, trans);
  }
  return holding?.visibleDevices?.length === 0
    ? trans.__('`%1` hides every GPU from this kernel.', 'CUDA_VISIBLE_DEVICES')
    : null;
}

function cpuObstacle(
  { status }: INotebook,
  trans: TranslationBundle
): string | null {
  if (!status) {
    return null;
  }
  const isOnCpu = ({ name }: BackendStatus): boolean => placeOf(name) === 'cpu';
  const backends = status.backends.filter(isOnCpu);
  // While another works, one that is missing or has failed matters only once it has cost a call.
  const problems = backends.every(isBroken)
    ? backends
    : blamedIn(status).filter(isOnCpu);
  return problems.map(each => inBrief(each, trans)).join(' ') || null;
}

/** The whole message stands under Devices or Back ends. */
function inBrief(
  { cause, message }: Pick<BackendStatus, 'cause' | 'message'>,
  trans: TranslationBundle
): string {
  const headline = headlineOf(cause, trans);
  return headline
    ? trans.__('%1.', headline)
    : (message ?? trans.__('It has failed.'));
}
