/** What each action did, in words. Doing nothing is a result too. */
import type { TranslationBundle } from '@jupyterlab/translation';

import type { ActionReply } from '../../kernel-bridge/src/protocol/events';
import type { Status } from '../../kernel-bridge/src/protocol/status';
import type { Pools } from '../notebooks/kernel-requests';
import { formatBackend, formatBytes, formatList } from '../text/format';
import { formatLibrary } from '../text/words';

/** These give their pools back only with the process. */
const KEEPERS = ['jax', 'tensorflow'];

/** What a kernel did with its frameworks' pools. `null` is no Python kernel. */
export type PoolsResult = Pools | 'untold' | 'no-package' | 'busy' | null;

export function releasedInWords(
  name: string,
  { outcome, effect }: ActionReply,
  pools: PoolsResult,
  trans: TranslationBundle
): string {
  const ofWorker = (): string => {
    if (outcome === 'waiting') {
      return trans.__(
        '%1 is in a call, and ends its GPU worker after that.',
        name
      );
    }
    if (outcome === 'done' && !effect) {
      return trans.__('%1 has no GPU worker now.', name);
    }
    return effect?.endedWorker
      ? trans.__('%1 has ended its GPU worker.', name)
      : trans.__('%1 had no GPU worker to end.', name);
  };
  return [ofWorker(), ...poolsInWords(pools, trans)].join(' ');
}

function poolsInWords(pools: PoolsResult, trans: TranslationBundle): string[] {
  switch (pools) {
    case null:
      return [];
    case 'busy':
      return [
        trans.__('Its kernel is busy, so frameworks empty their caches later.')
      ];
    case 'no-package':
      return [
        trans.__('Its kernel lacks the package, so no framework was asked.')
      ];
    case 'untold':
      return [trans.__('Any caches of PyTorch and CuPy were emptied.')];
  }
  const freed = pools.after.flatMap(({ name, reserved }) => {
    const before = pools.before.find(each => each.name === name)?.reserved;
    return before && reserved !== null && reserved < before
      ? trans.__(
          '%1 gave back %2.',
          formatLibrary(name, trans),
          formatBytes(before - reserved)
        )
      : [];
  });
  const kept = pools.after
    .filter(({ name }) => KEEPERS.includes(name))
    .map(({ name }) =>
      trans.__(
        '%1 keeps its memory until a restart.',
        formatLibrary(name, trans)
      )
    );
  return [
    ...(freed.length > 0
      ? freed
      : [trans.__('No framework gave back any memory.')]),
    ...kept
  ];
}

export function clearedInWords(
  name: string,
  { outcome, effect }: ActionReply,
  trans: TranslationBundle
): string {
  if (outcome === 'waiting') {
    return trans.__('%1 is in a call, and clears its cache after that.', name);
  }
  if (outcome === 'done' && !effect) {
    return trans.__('%1 has cleared its cache.', name);
  }
  const { dropped = 0, bytes = 0, kept = 0 } = effect ?? {};
  const done = dropped
    ? trans._n(
        '%2 dropped %1 factorization, of %3.',
        '%2 dropped %1 factorizations, of %3.',
        dropped,
        name,
        formatBytes(bytes)
      )
    : trans.__('%1 had no factorization to drop.', name);
  return kept
    ? `${done} ${trans._n('%1 stays, since an object holds it.', '%1 stay, since objects hold them.', kept)}`
    : done;
}

/** @param before The bridge's status when the user asked. */
export function retriedInWords(
  name: string,
  { outcome }: ActionReply,
  before: Status | undefined,
  isKernelBusy: boolean,
  trans: TranslationBundle
): string {
  const broken = (before?.backends ?? [])
    .filter(({ state }) => state === 'failed' || state === 'unavailable')
    .map(backend => formatBackend(backend.name, trans));
  const done = {
    waiting: trans.__(
      '%1 is in a call, and tries every back end again after that.',
      name
    ),
    'no-bridge': trans.__(
      '%1 has no bridge running. Its next large call starts one.',
      name
    ),
    done:
      broken.length > 0
        ? trans.__(
            '%1 tries %2 again at the next call.',
            name,
            formatList(broken)
          )
        : trans.__('%1 had no failed back end to try again.', name)
  }[outcome];
  return isKernelBusy
    ? `${done} ${trans.__('Its kernel is busy, so changed variables count later.')}`
    : done;
}
