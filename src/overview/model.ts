import type { Session } from '@jupyterlab/services';
import { VDomModel } from '@jupyterlab/ui-components';

import {
  kernelNames,
  sessionOf
} from '../../kernel-bridge/src/protocol/sessions';
import type { Snapshot } from '../../kernel-bridge/src/protocol/status';
import type { NotebookLink } from '../notebooks/link';
import type { NotebookLinks } from '../notebooks/links';
import type { IBridgeSettings } from '../settings/tokens';
import type { SettingValues } from '../settings/values';
import type { IBridgeStatus } from '../status/tokens';
import { History } from './history';
import { Holders, type IHolder } from './holders';
import { KernelModes } from './modes';
import type { INotebook, IOverview } from './tokens';

export class Overview extends VDomModel implements IOverview {
  readonly history = new History();

  constructor(options: Overview.IOptions) {
    super();
    this._options = options;
    const { status, settings, links, sessions } = options;
    status.changed.connect(this._onSnapshot, this);
    settings.changed.connect(this._onChange, this);
    links.changed.connect(this._onChange, this);
    sessions.runningChanged.connect(this._onChange, this);
    this._onSnapshot();
  }

  get connection(): IBridgeStatus.State {
    return this._options.status.state;
  }

  get snapshot(): Snapshot | null {
    const state = this.connection;
    return state.phase === 'live' && !state.snapshot.problem
      ? state.snapshot
      : null;
  }

  get holders(): IHolder[] {
    return this._holders;
  }

  get settings(): SettingValues {
    return this._options.settings.values;
  }

  get notebooks(): INotebook[] {
    return this._options.links.all.map(link => this._describe(link));
  }

  get active(): INotebook | null {
    const { active } = this._options.links;
    return active && this._describe(active);
  }

  nameOf(kernelId: string | null): string | null {
    const holder = this._holders.find(({ kernel }) => kernel?.id === kernelId);
    return holder?.name ?? this._names.get(kernelId ?? '') ?? null;
  }

  lastNameOf(kernelId: string): string | null {
    return this._lastNames.get(kernelId) ?? null;
  }

  private _describe(link: NotebookLink): INotebook {
    const { kernelId, setup, preferred, chosen } = link;
    const holding = this._holders.find(({ kernel }) => kernel?.id === kernelId);
    const reading = this._modes.of(kernelId);
    const owner = sessionOf(kernelId, [...this._options.sessions.running()]);
    return {
      name: this.nameOf(kernelId) ?? link.name,
      guest: owner && owner.id !== link.sessionId ? link.name : null,
      kernelId,
      mode: reading?.mode ?? chosen ?? preferred ?? 'off',
      modeTime: reading?.time ?? null,
      chosen,
      preferred,
      setup,
      status: this.snapshot?.kernels.find(({ id }) => id === kernelId)?.status,
      holding,
      choose: mode => link.choose(mode)
    };
  }

  private readonly _onSnapshot = (): void => {
    const { snapshot } = this;
    this.history.minutes = this.settings.historyMinutes;
    if (snapshot) {
      this.history.record(snapshot.time ?? Date.now(), snapshot.devices);
    } else {
      this.history.interrupt();
    }
    this._onChange();
  };

  private readonly _onChange = (): void => {
    const { sessions, links } = this._options;
    const holdings = this.snapshot?.holdings ?? [];
    const running = [...sessions.running()];
    this._names = kernelNames(running);
    this._names.forEach((name, id) => this._lastNames.set(id, name));
    this._holders = this._naming.describe(holdings, running);
    this._modes.update(links.all, holdings);
    // Jupyter would take ten seconds to learn what another page has started, renamed or ended.
    const told = new Map(
      holdings.flatMap(({ kernel, name }) =>
        kernel ? [[kernel.id, name]] : []
      )
    );
    const isNews = [...told].some(([id, name]) => this._told.get(id) !== name);
    this._told = told;
    if (isNews) {
      sessions.refreshRunning().catch(() => undefined);
    }
    this.stateChanged.emit();
  };

  private readonly _options: Overview.IOptions;
  private readonly _naming = new Holders();
  private readonly _modes = new KernelModes();
  private readonly _lastNames = new Map<string, string>();
  private _names = new Map<string, string>();
  /** The kernels' names in the last snapshot, by id. */
  private _told = new Map<string, string | null>();
  private _holders: IHolder[] = [];
}

export namespace Overview {
  export interface IOptions {
    status: IBridgeStatus;
    settings: IBridgeSettings;
    links: NotebookLinks;
    sessions: Session.IManager;
  }
}
