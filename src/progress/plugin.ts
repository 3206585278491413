import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { IConsoleTracker } from '@jupyterlab/console';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ITranslator } from '@jupyterlab/translation';

import { IBridgeStatus } from '../status/tokens';
import { loadTranslations } from '../text/translation';
import { follow } from './follow';

export const progressPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-linalg-bridge:progress',
  description: "Shows a long call's phase under its cell.",
  autoStart: true,
  requires: [IBridgeStatus, INotebookTracker],
  optional: [IConsoleTracker, ITranslator],
  activate: (
    _app,
    status: IBridgeStatus,
    notebooks: INotebookTracker,
    consoles: IConsoleTracker | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    const addNotebook: Parameters<INotebookTracker['forEach']>[0] = panel =>
      follow({ panel, cells: () => panel.content.widgets, status, trans });
    const addConsole: Parameters<IConsoleTracker['forEach']>[0] = panel =>
      follow({ panel, cells: () => panel.console.cells, status, trans });
    notebooks.forEach(addNotebook);
    notebooks.widgetAdded.connect((_, panel) => addNotebook(panel));
    consoles?.forEach(addConsole);
    consoles?.widgetAdded.connect((_, panel) => addConsole(panel));
  }
};
