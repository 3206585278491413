import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ITranslator } from '@jupyterlab/translation';

import { loadTranslations } from '../text/translation';
import { createReportFactory } from './renderer';

export const reportPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-linalg-bridge:report',
  description: 'Shows the report under a routed cell.',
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
      createReportFactory(loadTranslations(translator), tracker)
    )
};
