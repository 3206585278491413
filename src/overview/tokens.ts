import type { VDomRenderer } from '@jupyterlab/ui-components';
import { Token } from '@lumino/coreutils';

import type { Holding } from '../../kernel-bridge/src/protocol/devices';
import type { Snapshot, Status } from '../../kernel-bridge/src/protocol/status';
import type { Setup } from '../notebooks/kernel-requests';
import type { NotebookMode, SettingValues } from '../settings/values';
import type { IBridgeStatus } from '../status/tokens';
import type { History } from './history';
import type { IHolder } from './holders';

export const IOverview = new Token<IOverview>(
  'jupyterlab-linalg-bridge:IOverview',
  "The server's snapshots, joined to the notebooks that are open."
);

export interface IOverview extends VDomRenderer.IModel {
  readonly connection: IBridgeStatus.State;
  /** `null` while there is no connection or no monitor. */
  readonly snapshot: Snapshot | null;
  readonly holders: IHolder[];
  readonly history: History;
  readonly settings: SettingValues;
  readonly notebooks: INotebook[];
  readonly active: INotebook | null;
  /** What a kernel is called everywhere. */
  nameOf(kernelId: string | null): string | null;
  /** The last that this page saw, also of a kernel that has ended. */
  lastNameOf(kernelId: string): string | null;
}

/** An open notebook or console. */
export interface INotebook {
  /** Its kernel's, while it has one. */
  name: string;
  /** Its own name, if the kernel is named after another notebook. */
  guest: string | null;
  /** `null` while it has no kernel. */
  kernelId: string | null;
  /** The kernel's mode. Until that is known, the one that it would be given. */
  mode: NotebookMode;
  /** When the kernel last told its mode, or `null` if it has not. */
  modeTime: number | null;
  /** A choice that the kernel has not taken yet. */
  chosen: NotebookMode | null;
  /** What a new kernel would get. A console has none. */
  preferred: NotebookMode | null;
  setup: Setup;
  /** Absent while its kernel has no bridge. */
  status?: Status;
  /** Absent while the monitor does not see its kernel. */
  holding?: Holding;
  choose(mode: NotebookMode): void;
}
