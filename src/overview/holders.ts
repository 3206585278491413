import type { Session } from '@jupyterlab/services';

import {
  type Holding,
  HOST_ID
} from '../../kernel-bridge/src/protocol/devices';
import { heldOn } from '../../kernel-bridge/src/protocol/devices-output';
import {
  kernelNames,
  sessionOf,
  withKernelId
} from '../../kernel-bridge/src/protocol/sessions';

/** As many as `style/devices.css` defines. */
const COLORS = 8;

export interface IHolder extends Holding {
  key: string;
  color: number;
  /** The ids of the GPUs that it is on. */
  gpus: string[];
  /** Its notebook or console, if this server runs it. */
  session: Session.IModel | null;
}

/** Gives holdings their notebooks' present names, and colours that last. */
export class Holders {
  /** Those on a GPU come first, the largest leading. Then this server's, by name. */
  describe(holdings: Holding[], sessions: Session.IModel[]): IHolder[] {
    const names = kernelNames(sessions);
    const holders = holdings
      .map(holding => identify(holding, sessions, names))
      .sort(
        (a, b) =>
          weightOf(b) - weightOf(a) ||
          Number(!a.session) - Number(!b.session) ||
          (a.name ?? '').localeCompare(b.name ?? '', undefined, {
            numeric: true
          }) ||
          a.key.localeCompare(b.key)
      );
    this._colors = new Map(
      [...this._colors].filter(([key]) =>
        holders.some(each => each.key === key)
      )
    );
    return holders.map((holder, rank) => {
      const neighbours = holders
        .slice(0, rank)
        .filter(({ gpus }) => gpus.some(id => holder.gpus.includes(id)));
      return { ...holder, color: this._colorOf(holder.key, neighbours) };
    });
  }

  /** The one it has, unless a larger holder in the same bar has it too and another is free. */
  private _colorOf(key: string, neighbours: { key: string }[]): number {
    const all = Array.from({ length: COLORS }, (_, color) => color);
    const free = all.filter(color =>
      neighbours.every(each => this._colors.get(each.key) !== color)
    );
    const choices = free.length > 0 ? free : all;
    const uses = choices.map(
      color => [...this._colors.values()].filter(each => each === color).length
    );
    const color =
      choices.find(each => each === this._colors.get(key)) ??
      choices[uses.indexOf(Math.min(...uses))];
    this._colors.set(key, color);
    return color;
  }

  private _colors = new Map<string, number>();
}

/** This page hears of its own renames first, but only the monitor knows another server's namesakes. */
function presentName(
  { name, kernel }: Holding,
  names: Map<string, string>
): string | null {
  const own = kernel && names.get(kernel.id);
  if (!own) {
    return name;
  }
  const isFuller = [own, withKernelId(own, kernel.id)].some(each =>
    `/${name}`.endsWith(`/${each}`)
  );
  return isFuller ? name : own;
}

function identify(
  holding: Holding,
  sessions: Session.IModel[],
  names: Map<string, string>
): Omit<IHolder, 'color'> {
  const { kernel, processes } = holding;
  const devices = new Set(
    processes.flatMap(({ memory }) => Object.keys(memory))
  );
  return {
    ...holding,
    name: presentName(holding, names),
    key: kernel?.id ?? `pid ${processes.at(0)?.pid}`,
    gpus: [...devices].filter(id => id !== HOST_ID),
    session: kernel && sessionOf(kernel.id, sessions)
  };
}

function weightOf(holder: Omit<IHolder, 'color'>): number {
  return holder.gpus.reduce((sum, id) => sum + (heldOn(holder, id) ?? 1), 0);
}
