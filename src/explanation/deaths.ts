import { Notification } from '@jupyterlab/apputils';
import { isCodeCellModel } from '@jupyterlab/cells';
import { PathExt } from '@jupyterlab/coreutils';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';

import { explain } from '../../kernel-bridge/src/failures/catalogue';
import { deathFacts } from '../../kernel-bridge/src/failures/catalogue/stacks';
import type { DeathEvent } from '../../kernel-bridge/src/protocol/death';
import type { IOverview } from '../overview/tokens';
import { showExplanation } from './dialog';
import { addCard } from './outputs';
import { RunningCells } from './running-cells';

/** Puts the card of a kernel's death in the cell that was running. */
export class DeathCards {
  constructor(
    tracker: INotebookTracker,
    overview: IOverview,
    trans: TranslationBundle
  ) {
    this._overview = overview;
    this._tracker = tracker;
    this._trans = trans;
    const follow = ({ sessionContext, context }: NotebookPanel): void => {
      this._running.set(context, new RunningCells(sessionContext));
      sessionContext.kernelChanged.connect(() => {
        void context.ready.then(() => this._deliver());
      });
    };
    tracker.forEach(follow);
    tracker.widgetAdded.connect((_, panel) => follow(panel));
  }

  /** A death waits until a notebook of that kernel is open, as after a reload. */
  hear(event: DeathEvent): void {
    this._waiting.set(event.kernelId, event);
    this._deliver();
  }

  private _deliver(): void {
    for (const [kernelId, event] of this._waiting) {
      const panels = this._tracker.filter(
        ({ context }) =>
          context.isReady && this._running.get(context)?.kernelId === kernelId
      );
      if (panels.length) {
        this._waiting.delete(kernelId);
        this._show(event, panels);
      }
    }
  }

  private _show(
    { kernelId, death, explanation: given }: DeathEvent,
    panels: NotebookPanel[]
  ): void {
    const explanation =
      given ?? explain(death.stderr, { death: deathFacts(death) });
    const cell = panels
      .flatMap(({ context }) => {
        const id = death.cell?.id ?? this._running.get(context)?.cellId;
        return [...context.model.cells].filter(each => each.id === id);
      })
      .find(isCodeCellModel);
    if (cell && explanation) {
      return addCard(cell, explanation);
    }
    const trans = this._trans;
    const name =
      this._overview.nameOf(kernelId) ??
      PathExt.basename(panels[0].context.path);
    const callback = (): void =>
      void showExplanation(explanation, death.stderr, trans);
    Notification.error(trans.__('The kernel of %1 died.', name), {
      autoClose: false,
      actions: [{ label: trans.__('Explain'), callback }]
    });
  }

  private readonly _tracker: INotebookTracker;
  private readonly _overview: IOverview;
  private readonly _trans: TranslationBundle;
  private readonly _waiting = new Map<string, DeathEvent>();
  private readonly _running = new WeakMap<object, RunningCells>();
}
