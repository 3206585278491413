import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { ISessionContext } from '@jupyterlab/apputils';
import { type INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { type ISignal, Signal } from '@lumino/signaling';
import type { Widget } from '@lumino/widgets';

import { NotebookLink } from './link';
import { sessionIn } from './sessions';

/** A link for each open notebook and console. Views of one file share theirs. */
export class NotebookLinks {
  constructor({ tracker, shell, ...shared }: NotebookLinks.IOptions) {
    this._tracker = tracker;
    const add = (widget: Widget | null): NotebookLink | null => {
      const session = sessionIn(widget);
      if (session && !this._links.has(session)) {
        const model =
          widget instanceof NotebookPanel ? widget.context.model : null;
        this._keep(session, new NotebookLink({ session, model, ...shared }));
      }
      return (session && this._links.get(session)) ?? null;
    };
    tracker?.forEach(add);
    tracker?.widgetAdded.connect((_, panel) => add(panel));
    tracker?.currentChanged.connect(() => this._changed.emit());
    shell.currentChanged?.connect((_, { newValue }) => {
      // An editor or a terminal has no kernel, so the last one stays.
      this._focused = add(newValue) ?? this._focused;
      this._changed.emit();
    });
  }

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  get all(): NotebookLink[] {
    return [...this._links.values()];
  }

  /** That of the notebook or console that last had the focus. */
  get active(): NotebookLink | null {
    const session = this._tracker?.currentWidget?.sessionContext;
    return this._focused ?? (session && this._links.get(session)) ?? null;
  }

  private _keep(session: ISessionContext, link: NotebookLink): void {
    this._links.set(session, link);
    link.changed.connect(() => this._changed.emit());
    session.disposed.connect(() => {
      this._links.delete(session);
      this._focused = this._focused === link ? null : this._focused;
      link.dispose();
      this._changed.emit();
    });
    this._changed.emit();
  }

  private readonly _tracker: INotebookTracker | null;
  private readonly _links = new Map<ISessionContext, NotebookLink>();
  private readonly _changed = new Signal<this, void>(this);
  private _focused: NotebookLink | null = null;
}

export namespace NotebookLinks {
  export interface IOptions extends Omit<
    NotebookLink.IOptions,
    'session' | 'model'
  > {
    tracker: INotebookTracker | null;
    shell: JupyterFrontEnd.IShell;
  }
}
