import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker } from '@jupyterlab/notebook';

import { NotebookLinks } from '../notebooks/links';
import { IBridgeSettings } from '../settings/tokens';
import { IBridgeStatus } from '../status/tokens';
import { Overview } from './model';
import { IOverview } from './tokens';

export const overviewPlugin: JupyterFrontEndPlugin<IOverview> = {
  id: 'jupyterlab-linalg-bridge:overview',
  description: 'Gives each notebook its mode, and joins it to the snapshots.',
  autoStart: true,
  provides: IOverview,
  requires: [IBridgeStatus, IBridgeSettings],
  optional: [INotebookTracker],
  activate: (
    app,
    status: IBridgeStatus,
    settings: IBridgeSettings,
    tracker: INotebookTracker | null
  ) => {
    const { kernelspecs: specs, sessions } = app.serviceManager;
    const links = new NotebookLinks({
      tracker,
      shell: app.shell,
      settings,
      specs
    });
    return new Overview({ status, settings, links, sessions });
  }
};
