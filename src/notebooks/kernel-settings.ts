import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { ISessionContext } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import type { KernelSpec } from '@jupyterlab/services';
import type { Widget } from '@lumino/widgets';

import { IBridgeSettings } from '../settings/tokens';
import {
  isPython,
  needsBrowser,
  preventPreallocation
} from './kernel-requests';
import { onRestart } from './restarts';
import { sessionIn } from './sessions';

export const kernelSettingsPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-linalg-bridge:kernel-settings',
  description: 'Gives the settings to the kernels of notebooks and consoles.',
  autoStart: true,
  requires: [IBridgeSettings],
  optional: [INotebookTracker],
  activate: (
    { shell, serviceManager },
    settings: IBridgeSettings,
    tracker: INotebookTracker | null
  ) => {
    const followed = new WeakSet<ISessionContext>();
    const follow = (widget: Widget | null): void => {
      const session = sessionIn(widget);
      if (session && !followed.has(session)) {
        followed.add(session);
        keepInformed(session, settings, serviceManager.kernelspecs);
      }
    };
    tracker?.widgetAdded.connect((_, panel) => follow(panel));
    // A console becomes current before anything can be typed in it.
    shell.currentChanged?.connect((_, { newValue }) => follow(newValue));
  }
};

function keepInformed(
  session: ISessionContext,
  settings: IBridgeSettings,
  specs: KernelSpec.IManager
): void {
  let areCardsOn = true;
  let clearedKernel: string | null = null;
  const tell = (): void => {
    const kernel = session.session?.kernel;
    if (!kernel || !isPython(kernel, specs)) {
      return;
    }
    const { explanations, preventPreallocation: prevents } = settings.values;
    // "Off" is said once, since another page may have turned the setting on by the next restart.
    if (prevents || clearedKernel !== kernel.id) {
      clearedKernel = prevents ? null : kernel.id;
      void preventPreallocation(kernel, prevents);
    }
    // Saying "on" unasked would undo a kernel's own "off".
    if (!explanations || !areCardsOn) {
      areCardsOn = explanations;
      void needsBrowser(kernel, explanations);
    }
  };
  session.kernelChanged.connect(tell, session);
  onRestart(session, tell, session);
  settings.changed.connect(tell, session);
  tell();
}
