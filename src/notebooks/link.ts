import type { ISessionContext } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import type { INotebookModel } from '@jupyterlab/notebook';
import type { Kernel, KernelSpec } from '@jupyterlab/services';
import { type ISignal, Signal } from '@lumino/signaling';
import * as z from 'zod';

import type { IBridgeSettings } from '../settings/tokens';
import { NotebookMode } from '../settings/values';
import { configure, isPython, type Setup } from './kernel-requests';
import { onRestart } from './restarts';

const METADATA_KEY = 'linalg_bridge';
const Metadata = z.object({ mode: NotebookMode });

/**
 * Joins a notebook or a console to its kernel's mode. A notebook keeps a mode in its
 * metadata, for a kernel that has none yet. Only a choice changes a kernel's own.
 */
export class NotebookLink {
  constructor({ session, model, settings, specs }: NotebookLink.IOptions) {
    this._session = session;
    this._model = model;
    this._settings = settings;
    this._specs = specs;
    this._default = settings.values.defaultMode;
    session.kernelChanged.connect(this._onNewKernel, this);
    onRestart(session, this._onRestart, this);
    specs.specsChanged.connect(this._onPreference, this);
    settings.changed.connect(this._onPreference, this);
    model?.metadataChanged.connect(() => this._changed.emit(), this);
    session.propertyChanged.connect(() => this._changed.emit(), this);
    this._onNewKernel();
  }

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** The notebook's file name, or the console's title. */
  get name(): string {
    const { path, name } = this._session;
    return this._model ? PathExt.basename(path) : name;
  }

  get sessionId(): string | null {
    return this._session.session?.id ?? null;
  }

  get kernelId(): string | null {
    return this._kernel?.id ?? null;
  }

  /** What a new kernel gets: the notebook's own mode, or else the default. A console has none. */
  get preferred(): NotebookMode | null {
    return this._model && (this._stored ?? this._settings.values.defaultMode);
  }

  /** A choice that the kernel has not taken yet. */
  get chosen(): NotebookMode | null {
    return this._chosen;
  }

  get setup(): Setup {
    return this._setup;
  }

  choose(mode: NotebookMode): void {
    this._model?.setMetadata(METADATA_KEY, { mode });
    this._chosen = mode;
    sessionStorage.setItem(this._choiceKey, mode);
    this._configure();
  }

  dispose(): void {
    this._request = null;
    Signal.clearData(this);
  }

  private get _kernel(): Kernel.IKernelConnection | null {
    return this._session.session?.kernel ?? null;
  }

  private get _choiceKey(): string {
    return `linalg-bridge:choice:${this.sessionId}:${this.kernelId}`;
  }

  private get _stored(): NotebookMode | undefined {
    const stored: unknown = this._model?.getMetadata(METADATA_KEY);
    return Metadata.safeParse(stored).data?.mode;
  }

  private get _preferences(): string {
    const { cacheBudgetMiB, defaultMode } = this._settings.values;
    const python = this._kernel && isPython(this._kernel, this._specs);
    return [defaultMode, cacheBudgetMiB, python].join();
  }

  private readonly _onNewKernel = (): void => {
    // A choice is for one kernel, and may still be waiting for it after a reload.
    this._chosen =
      NotebookMode.safeParse(sessionStorage.getItem(this._choiceKey)).data ??
      null;
    this._configure();
  };

  private readonly _onPreference = (): void => {
    const earlier = this._default;
    this._default = this._settings.values.defaultMode;
    if (this._preferences !== this._sent) {
      // A new default is a choice for the kernels that still have the old one.
      const followsDefault = !this._stored && earlier !== this._default;
      this._configure(followsDefault ? earlier : null);
    }
  };

  private readonly _onRestart = (): void => {
    if (!this._request) {
      this._configure();
    }
  };

  private _configure(replaces: NotebookMode | null = null): void {
    const kernel = this._kernel;
    this._sent = this._preferences;
    this._request = null;
    if (!kernel || !isPython(kernel, this._specs)) {
      return this._settle({ phase: kernel ? 'not-python' : 'waiting' });
    }
    const mode = this._chosen ?? this.preferred;
    const request = configure(
      kernel,
      mode && {
        mode,
        cacheBudgetMiB: this._settings.values.cacheBudgetMiB,
        replaces: this._chosen ? 'any' : replaces
      }
    )
      .catch((): Setup => ({ phase: 'waiting' }))
      .then(setup => {
        if (this._request === request) {
          this._request = null;
          // A choice that a restart has cut short is said again.
          this._chosen = setup.phase === 'waiting' ? this._chosen : null;
          if (!this._chosen) {
            sessionStorage.removeItem(this._choiceKey);
          }
          this._settle(setup);
        }
      });
    this._request = request;
    this._settle({ phase: 'waiting' });
  }

  private _settle(setup: Setup): void {
    this._setup = setup;
    this._changed.emit();
  }

  private readonly _session: ISessionContext;
  private readonly _model: INotebookModel | null;
  private readonly _settings: IBridgeSettings;
  private readonly _specs: KernelSpec.IManager;
  private readonly _changed = new Signal<this, void>(this);
  private _default: NotebookMode;
  private _chosen: NotebookMode | null = null;
  private _setup: Setup = { phase: 'waiting' };
  private _request: Promise<void> | null = null;
  private _sent = '';
}

export namespace NotebookLink {
  export interface IOptions {
    session: ISessionContext;
    /** `null` for a console. */
    model: INotebookModel | null;
    settings: IBridgeSettings;
    specs: KernelSpec.IManager;
  }
}
