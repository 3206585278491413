import type {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { ITranslator, type TranslationBundle } from '@jupyterlab/translation';
import {
  clearIcon,
  type LabIcon,
  launchIcon,
  refreshIcon,
  settingsIcon,
  stopIcon
} from '@jupyterlab/ui-components';
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';

import { sessionOf } from '../../kernel-bridge/src/protocol/sessions';
import { IOverview } from '../overview/tokens';
import { releaseIcon } from '../parts/icon';
import { NotebookMode } from '../settings/values';
import { IBridgeStatus } from '../status/tokens';
import { loadTranslations } from '../text/translation';
import { formatMode } from '../text/words';
import { Actions, type ITarget } from './actions';
import { CommandIDs } from './ids';

const SETTINGS_EDITOR = 'settingeditor:open';

export const commandsPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-linalg-bridge:commands',
  description: "Adds the commands behind the panel's actions.",
  autoStart: true,
  requires: [IOverview, IBridgeStatus],
  optional: [ICommandPalette, ITranslator],
  activate: (
    app,
    overview: IOverview,
    status: IBridgeStatus,
    palette: ICommandPalette | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    const actions = new Actions({
      status,
      overview,
      services: app.serviceManager,
      trans
    });
    addKernelCommands(app, overview, actions, trans);
    addChoiceCommands(app, overview, trans);

    const category = trans.__('Linear Algebra');
    const { release, retry, clearCache, openSettings, setMode } = CommandIDs;
    for (const command of [release, retry, clearCache, openSettings]) {
      palette?.addItem({ command, category });
    }
    for (const mode of NotebookMode.options) {
      palette?.addItem({ command: setMode, args: { mode }, category });
    }
  }
};

function addKernelCommands(
  { commands, serviceManager }: JupyterFrontEnd,
  overview: IOverview,
  actions: Actions,
  trans: TranslationBundle
): void {
  const targetOf = ({
    kernelId = overview.active?.kernelId
  }: Arguments): ITarget | null => {
    const session = sessionOf(kernelId, [...serviceManager.sessions.running()]);
    const kernel = session?.kernel;
    return kernel
      ? { name: overview.nameOf(kernel.id) ?? session.path, session, kernel }
      : null;
  };
  const hasBridge = ({ kernel }: ITarget): boolean =>
    overview.snapshot?.kernels.some(({ id }) => id === kernel.id) ?? false;
  const add = (
    id: string,
    options: {
      label: string;
      icon: LabIcon;
      suits?: (target: ITarget) => boolean;
      run: (target: ITarget) => Promise<unknown>;
    }
  ): void => {
    const { label, icon, suits = () => true, run } = options;
    const isEnabled = (args: Arguments): boolean => {
      const target = targetOf(args);
      return target !== null && suits(target);
    };
    commands.addCommand(id, {
      label,
      icon,
      isEnabled,
      describedBy: {
        args: { type: 'object', properties: { kernelId: { type: 'string' } } }
      },
      execute: args => {
        const target = targetOf(args);
        return target && suits(target) ? run(target) : undefined;
      }
    });
    let wasEnabled = false;
    overview.stateChanged.connect(() => {
      if (isEnabled({}) !== wasEnabled) {
        wasEnabled = !wasEnabled;
        commands.notifyCommandChanged(id);
      }
    });
  };

  add(CommandIDs.release, {
    label: trans.__('Release GPU Memory'),
    icon: releaseIcon,
    suits: () => overview.snapshot !== null,
    run: target => actions.release(target)
  });
  add(CommandIDs.retry, {
    label: trans.__('Retry the GPU'),
    icon: refreshIcon,
    suits: hasBridge,
    run: target => actions.retry(target)
  });
  add(CommandIDs.clearCache, {
    label: trans.__('Clear Cached Factorizations'),
    icon: clearIcon,
    suits: hasBridge,
    run: target => actions.clearCache(target)
  });
  add(CommandIDs.openHolder, {
    label: trans.__('Open Notebook'),
    icon: launchIcon,
    suits: ({ session }) => session.type === 'notebook',
    run: ({ session }) =>
      commands.execute('docmanager:open', { path: session.path })
  });
  add(CommandIDs.shutDown, {
    label: trans.__('Shut Down Kernel…'),
    icon: stopIcon,
    run: target => actions.shutDown(target)
  });
}

function addChoiceCommands(
  { commands }: JupyterFrontEnd,
  overview: IOverview,
  trans: TranslationBundle
): void {
  commands.addCommand(CommandIDs.setMode, {
    label: ({ mode }) =>
      trans.__(
        'Set Linear Algebra Mode: %1',
        formatMode(NotebookMode.catch('off').parse(mode), trans)
      ),
    isEnabled: () => overview.active !== null,
    isToggled: ({ mode }) => overview.active?.mode === mode,
    describedBy: {
      args: {
        type: 'object',
        properties: { mode: { enum: NotebookMode.options } },
        required: ['mode']
      }
    },
    execute: ({ mode }) => overview.active?.choose(NotebookMode.parse(mode))
  });
  commands.addCommand(CommandIDs.openSettings, {
    label: trans.__('Linear Algebra Settings'),
    icon: settingsIcon,
    isEnabled: () => commands.hasCommand(SETTINGS_EDITOR),
    describedBy: { args: { type: 'object', properties: {} } },
    execute: () =>
      commands.execute(SETTINGS_EDITOR, {
        query: trans.__('Linear Algebra')
      })
  });
  commands.commandChanged.connect((_, { id }) => {
    if (id === SETTINGS_EDITOR) {
      commands.notifyCommandChanged(CommandIDs.openSettings);
    }
  });
}
