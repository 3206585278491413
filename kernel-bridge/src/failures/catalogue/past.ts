/** Explaining an earlier GPU failure: by the facts of its moment, and what has changed since. */
import type { CauseId } from '../../protocol/causes';
import type { Explanation, Fix } from '../../protocol/explanation';
import type { Facts, GpuFacts } from '../../protocol/facts';
import {
  freeShare,
  gpuInUse,
  holderName,
  isShortOfMemory
} from './findings/gpu-memory';
import { NOTABLE_BYTES } from './findings/memory';
import { size } from './prose';

/** Room on the GPU is all that these need. */
const SHORTAGES: string[] = [
  'handle-create-failed',
  'gpu-out-of-memory',
  'gpu-crowded',
  'autotuning-failed'
] satisfies CauseId[];

export interface IPastFailure {
  explainWith(facts: Facts): Explanation | null;
  /** Such as `at 12:05`, or `3 minutes ago`. */
  when: string;
  /** It was the bridge's, which then rests that back end. */
  isRouted: boolean;
  then: Facts;
  /** With the same GPUs in the same order, where they can still be read. */
  now: Facts;
}

export function explainPast(failure: IPastFailure): Explanation | null {
  const { when, then, now } = failure;
  const before = gpuInUse(then);
  const after =
    before && then.gpus?.length === now.gpus?.length
      ? now.gpus?.[then.gpus?.indexOf(before) ?? 0]
      : undefined;
  const at = (gpu: GpuFacts): Explanation | null =>
    failure.explainWith({ ...then, gpus: [gpu], gpusRead: 'then' });
  const found = before && at(renamed(before, after));
  if (!found) {
    return null;
  }

  // What helps depends on the present, whoever was to blame.
  const fixes = (): Fix[] => {
    const wasShort = SHORTAGES.includes(found.cause) && isShortOfMemory(before);
    const isShort = after ? isShortOfMemory(after) : null;
    if (!wasShort) {
      return at({ ...before, holders: [] })?.fixes ?? [];
    }
    if (!after || !isShort) {
      return [tryAgain(isShort === false, failure.isRouted)];
    }
    const present = failure.explainWith({ ...then, ...now, gpus: [after] });
    return [
      ...(present?.fixes ?? []).filter(fix => !fix.titleSaysRestart),
      tryAgain(false, failure.isRouted)
    ];
  };
  return {
    ...found,
    evidence: [
      { text: `This was ${when}.` },
      ...found.evidence,
      ...changes(before, after).map(text => ({ text }))
    ],
    fixes: fixes()
  };
}

function renamed(then: GpuFacts, now: GpuFacts | undefined): GpuFacts {
  const holders = then.holders.map(holder => ({
    ...holder,
    name:
      now?.holders.find(({ pid }) => pid === holder.pid)?.name ?? holder.name
  }));
  return { ...then, holders };
}

function tryAgain(hasRoom: boolean, isRouted: boolean): Fix {
  const opening = hasRoom
    ? 'The GPU has room now, so'
    : 'Once the GPU has room,';
  const advice = isRouted
    ? 'choose Retry the GPU in the panel, or call `linalg_bridge.retry()`, and run the cell again. This kernel needs no restart.'
    : 'run the cell again.';
  return { title: `${opening} ${advice}`, needsRestart: false };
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
