/** Gathering processes under their holders. */
import {
  type IProcess,
  privateMemory,
  type ProcessTable
} from '../platform/processes';
import {
  type Device,
  type Holder,
  type Holding,
  HOST_ID,
  type KernelNote
} from '../protocol/devices';
import { holderOf } from './holders';
import type { KernelNames } from './kernel-names';
import { visibleDevices } from './visibility';

type Member = Holding['processes'][number];

/** Each of this user's kernels, and all else that is on these GPUs, whose processes have holders. */
export function gatherHoldings(
  gpus: Device[],
  table: ProcessTable,
  notes: Map<string, KernelNote>,
  names: KernelNames
): Holding[] {
  const groups = new Map<string, { holder: Holder; members: Member[] }>();
  const join = (holder: Holder, pid: number): Member => {
    const key = holder.kernel ? `kernel ${holder.kernel.id}` : `pid ${pid}`;
    const group = groups.get(key) ?? { holder, members: [] };
    groups.set(key, group);
    // A wrapper such as `conda run` has the kernel's arguments too, and is its parent.
    const parent = table.get(pid)?.parent;
    if (holder.kernel?.pid === pid && parent === group.holder.kernel?.pid) {
      group.holder = holder;
    }
    let member = group.members.find(each => each.pid === pid);
    if (!member) {
      member = memberOf(pid, holder.kind === 'unknown' ? null : table.get(pid));
      group.members.push(member);
    }
    return member;
  };

  for (const process of table.own) {
    const holder = holderOf(process, table, names);
    if (holder.kernel) {
      join(holder, process.pid);
    }
  }
  for (const gpu of gpus) {
    for (const { holder, pid, memory } of gpu.processes) {
      const held = holder && join(holder, pid).memory;
      if (held) {
        // A process may be listed once for each of its contexts.
        held[gpu.id] = memory === null ? null : memory + (held[gpu.id] ?? 0);
      }
    }
  }

  return [...groups.values()].map(({ holder, members }) => {
    const { kernel } = holder;
    const left = kernel && notes.get(kernel.id);
    // A restarted kernel keeps its id, and its old note until it writes one.
    const note = members.some(({ pid }) => pid === left?.pid) ? left : null;
    const variables =
      note?.variables ?? (kernel && table.get(kernel.pid)?.variables);
    return {
      ...holder,
      processes: members.map(member =>
        member.pid === kernel?.pid ? { ...member, role: 'kernel' } : member
      ),
      frameworks: note?.frameworks ?? [],
      routing: note?.routing ?? null,
      visibleDevices: variables ? visibleDevices(gpus, variables) : null
    };
  });
}

function memberOf(pid: number, process: IProcess | null): Member {
  const runs = (script: RegExp): boolean =>
    process?.arguments.some(word => script.test(word)) ?? false;
  const isBridge = runs(/\blinalg_bridge.bundle.bridge\.cjs$/);
  const isWorker = runs(/\blinalg_bridge.bundle.\w+-worker\.cjs$/);
  return {
    pid,
    role: isBridge ? 'bridge' : isWorker ? 'worker' : 'other',
    command: process?.command ?? null,
    memory: process ? { [HOST_ID]: privateMemory(pid) } : {}
  };
}
