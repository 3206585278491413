import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { isCodeCellModel } from '@jupyterlab/cells';
import { INotebookTracker, NotebookActions } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ITranslator } from '@jupyterlab/translation';

import { DeathEvent } from '../../kernel-bridge/src/protocol/death';
import { CommandIDs } from '../commands/ids';
import { needsBrowser } from '../notebooks/kernel-requests';
import { IOverview } from '../overview/tokens';
import { IBridgeSettings } from '../settings/tokens';
import { IBridgeStatus } from '../status/tokens';
import { loadTranslations } from '../text/translation';
import { explainAsked } from './asked';
import { DeathCards } from './deaths';
import { showExplanation } from './dialog';
import { addCard, explainOutputs } from './outputs';
import { createCardFactory } from './renderer';

export const cardPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-linalg-bridge:cards',
  description: 'Shows the card under a failure.',
  autoStart: true,
  requires: [IRenderMimeRegistry],
  optional: [INotebookTracker, ITranslator],
  activate: (
    _app,
    registry: IRenderMimeRegistry,
    tracker: INotebookTracker | null,
    translator: ITranslator | null
  ) =>
    registry.addFactory(
      createCardFactory(tracker, loadTranslations(translator))
    )
};

export const explainerPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-linalg-bridge:explainer',
  description:
    'Explains what no kernel can: deaths, and failures in kernels without the package.',
  autoStart: true,
  requires: [INotebookTracker, IBridgeStatus, IBridgeSettings, IOverview],
  optional: [ITranslator],
  activate: (
    app,
    tracker: INotebookTracker,
    status: IBridgeStatus,
    settings: IBridgeSettings,
    overview: IOverview,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);

    app.commands.addCommand(CommandIDs.explain, {
      label: trans.__('Explain an Error'),
      describedBy: {
        args: {
          type: 'object',
          properties: {
            text: { type: 'string' },
            kernelId: { type: 'string' },
            library: { type: 'string' },
            device: { type: 'string' }
          }
        }
      },
      execute: args => {
        const text = typeof args.text === 'string' ? args.text : '';
        return showExplanation(explainAsked(text, args, overview), text, trans);
      }
    });

    const deaths = new DeathCards(tracker, overview, trans);
    status.eventReceived.connect((_, message) => {
      const event = DeathEvent.safeParse(message).data;
      if (event && settings.values.explanations) {
        deaths.hear(event);
      }
    });

    NotebookActions.executed.connect((_, { notebook, cell: { model } }) => {
      if (!settings.values.explanations || !isCodeCellModel(model)) {
        return;
      }
      const panel = tracker.find(({ content }) => content === notebook);
      const kernel = panel?.sessionContext.session?.kernel;
      const explanation = explainOutputs(model);
      if (kernel && explanation) {
        const run = model.executionCount;
        void needsBrowser(kernel).then(isNeeded => {
          if (isNeeded && model.executionCount === run) {
            addCard(model, explanation);
          }
        });
      }
    });
  }
};
