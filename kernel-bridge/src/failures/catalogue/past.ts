/** Explaining a handle's earlier error: by the facts of its moment, and what has changed since. */
import type { Explanation, Fix } from '../../protocol/explanation';
import type { Facts, GpuFacts } from '../../protocol/facts';
import { explain } from '.';
import {
  freeShare,
  gpuMemory,
  holderName,
  isShortOfMemory
} from './findings/gpu-memory';
import { NOTABLE_BYTES } from './findings/memory';
import { size } from './prose';

const RETRY =
  'choose Retry the GPU in the panel, or call `linalg_bridge.retry()`, and run the cell again.';

export interface IPastFailure {
  text: string;
  /** Its time of day, as the reader's clock shows it. */
  time: string;
  /** Its GPU at that time. */
  then: GpuFacts;
  /** The same GPU, unless it can no longer be read. */
  now: GpuFacts | undefined;
  frameworks: Facts['frameworks'];
}

export function explainPast(failure: IPastFailure): Explanation | null {
  const { text, time, then, now } = failure;
  const found = explain(text, { gpus: [then], gpusRead: 'then' });
  if (!found) {
    return null;
  }
  return {
    ...found,
    evidence: [
      { text: `This was at ${time}.` },
      ...found.evidence,
      ...changes(then, now).map(change => ({ text: change }))
    ],
    fixes: isShortOfMemory(then)
      ? fixesOfShortage(failure)
      : otherFixes(text, then)
  };
}

function changes(then: GpuFacts, now: GpuFacts | undefined): string[] {
  if (!now || isShortOfMemory(now) === null) {
    return ['What the GPU has free now is unknown.'];
  }
  const held = ({ holders }: GpuFacts, pid: number): number | null => {
    const holder = holders.find(each => each.pid === pid);
    return holder ? holder.memory : 0;
  };
  const everyone = new Map(
    [...then.holders, ...now.holders].map(each => [each.pid, each])
  );
  const moves = [...everyone.values()].flatMap(holder => {
    const [before, after] = [held(then, holder.pid), held(now, holder.pid)];
    if (
      before === null ||
      after === null ||
      Math.abs(after - before) < NOTABLE_BYTES
    ) {
      return [];
    }
    const name = holderName(holder);
    // Who held what then may be unknown, so a newcomer is not said to have taken it.
    return after < before
      ? `Since then, ${name} has given back ${size(before - after)}.`
      : `Now ${name} holds ${size(after)}.`;
  });
  return [...moves, `The GPU has ${freeShare(now)} free now.`];
}

/** What helps depends on the present, whoever was to blame. */
function fixesOfShortage({ now, frameworks }: IPastFailure): Fix[] {
  const titles =
    now && isShortOfMemory(now) === false
      ? [`The GPU has room now, so ${RETRY} No restart is needed.`]
      : [
          ...(now ? gpuMemory({ gpus: [now], frameworks }).fixes : []).map(
            ({ title }) => title
          ),
          `Once the GPU has room, ${RETRY}`
        ];
  return titles.map(title => ({ title, needsRestart: false }));
}

/** None of these is aimed at a holder, who was not to blame and may have gone. */
function otherFixes(text: string, then: GpuFacts): Fix[] {
  const gpus = [{ ...then, holders: [] }];
  return explain(text, { gpus, gpusRead: 'then' })?.fixes ?? [];
}
