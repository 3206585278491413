/** Who has a GPU's memory. */
import type { Facts, GpuFacts, GpuHolder } from '../../../protocol/facts';
import type { Evidence, IFixTemplate } from '../cause';
import { nameOf } from '../libraries';
import { capital, code, gibibytes, plain, share, size } from '../prose';
import { NOTABLE_BYTES, pinnedMemory } from './memory';

/** A context and its handles take some hundreds of MiB, outside any pool. */
const ROOM_FOR_HANDLES = 2 ** 30;
const MOST_HOLDERS = 3;

const TRY_AGAIN = { title: 'Run it again, since the GPU has room now.' };

export interface IGpuMemory {
  /** `null` when it is not known. */
  isShort: boolean | null;
  /** A clause that names the largest holder, where that has a quarter of the GPU. */
  culprit: string | null;
  evidence: Evidence;
  fixes: IFixTemplate[];
}

interface IClaim {
  bytes: number;
  clause: string;
  /** A name keeps its own spelling at the start of a sentence. */
  opensWithName: boolean;
  fix?: IFixTemplate;
}

export function gpuMemory(facts: Facts): IGpuMemory {
  const gpu = gpuInUse(facts);
  const total = gpu?.total ?? null;
  const used = gpu?.used ?? null;
  const isPast = facts.gpusRead === 'then';
  const pools = poolClaims(facts, total);
  const holders = (gpu?.holders ?? []).filter(
    ({ kind }) => kind !== 'this-kernel' || pools.length === 0
  );
  const claims = [
    ...pools,
    ...holders.flatMap(each => holderClaims(each, isPast))
  ]
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MOST_HOLDERS);
  const pinned = pinnedMemory(facts.pinned?.gpu);
  const isKnown = gpu && total !== null && used !== null;
  const largest = claims.at(0);
  const isShort = gpu ? isShortOfMemory(gpu) : null;
  if (isKnown && !isShort && facts.gpusRead === 'since') {
    // Whoever filled it may have gone, so the room that it has now proves nothing.
    const text = `${plain(gpu.name)} has ${freeShare(gpu)} free now. What it had at the failure is unknown.`;
    return {
      isShort: null,
      culprit: null,
      evidence: [{ text }, ...pinned.evidence],
      fixes: [TRY_AGAIN, ...pinned.fixes]
    };
  }
  return {
    isShort,
    culprit:
      largest && largest.bytes >= (total ?? 0) / 4 ? largest.clause : null,
    evidence: [
      ...(isKnown
        ? [
            {
              text: `${plain(gpu.name)} ${isPast ? 'had' : 'has'} ${freeShare(gpu)} free.`
            }
          ]
        : []),
      ...claims.map(({ clause, opensWithName }) => ({
        text: `${opensWithName ? clause : capital(clause)}.`
      })),
      ...pinned.evidence
    ],
    fixes: [
      ...pinned.fixes,
      ...claims
        .filter(({ bytes }) => bytes >= (largest?.bytes ?? 0) / 2)
        .flatMap(({ fix }) => fix ?? [])
    ]
  };
}

/** `null` when it is not known. */
export function isShortOfMemory({ total, used }: GpuFacts): boolean | null {
  return total === null || used === null
    ? null
    : total - used <= Math.min(ROOM_FOR_HANDLES, total / 4);
}

/** Of a GPU whose memory is known. */
export function freeShare({ total, used }: GpuFacts): string {
  return share(Math.max((total ?? 0) - (used ?? 0), 0), total ?? 0);
}

/** The fullest of the GPUs that this kernel uses, or of all. */
export function gpuInUse({ gpus = [] }: Facts): GpuFacts | undefined {
  const own = gpus.filter(({ holders }) =>
    holders.some(({ kind }) => kind === 'this-kernel')
  );
  const fullness = ({ used, total }: GpuFacts) =>
    total ? (used ?? 0) / total : 0;
  return [...(own.length > 0 ? own : gpus)]
    .sort((a, b) => fullness(b) - fullness(a))
    .at(0);
}

export function holderName({ kind, name, pid }: GpuHolder): string {
  switch (kind) {
    case 'this-kernel':
      return 'this kernel';
    case 'notebook':
      return name ? plain(name) : `a notebook's kernel (process ${pid})`;
    case 'process':
      return name ? `${code(name)} (process ${pid})` : `process ${pid}`;
    case 'unknown':
      return `a process that cannot be identified from here (${pid})`;
  }
}

function holderClaims(holder: GpuHolder, isPast: boolean): IClaim[] {
  const { kind, memory } = holder;
  if (memory === null || memory < NOTABLE_BYTES) {
    return [];
  }
  const name = holderName(holder);
  const titles: Partial<Record<GpuHolder['kind'], string>> = {
    notebook: `Shut down or restart ${name}, which frees ${size(memory)}.`,
    process: `Wait for ${name} to end, or stop it if it is yours.`
  };
  const title = titles[kind];
  return [
    {
      bytes: memory,
      clause: `${name} ${isPast ? 'held' : 'holds'} ${size(memory)}`,
      opensWithName:
        Boolean(holder.name) && (kind === 'notebook' || kind === 'process'),
      ...(title && { fix: { title } })
    }
  ];
}

function poolClaims(
  { frameworks = [] }: Facts,
  total: number | null
): IClaim[] {
  return frameworks.flatMap(({ name, reserved, used }) => {
    if (reserved === null || reserved < NOTABLE_BYTES) {
      return [];
    }
    const amount = total ? share(reserved, total) : size(reserved);
    const inUnit = (bytes: number) =>
      reserved >= 2 ** 30 && bytes >= NOTABLE_BYTES
        ? gibibytes(bytes)
        : size(bytes);
    const use = used === null ? '' : ` and uses ${inUnit(used)}`;
    return [
      {
        bytes: reserved,
        clause: `${plain(nameOf(name))} in this kernel reserved ${amount}${use}`,
        opensWithName: true
      }
    ];
  });
}
