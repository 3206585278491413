/** Why the active notebook has no bridge to show. */
import { PageConfig } from '@jupyterlab/coreutils';
import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import { canRoute, isUnseen } from '../../overview/chain';
import type { INotebook } from '../../overview/tokens';
import { Command, Detail, Notice } from '../../parts/blocks';

const PACKAGE = 'jupyterlab-linalg-bridge';

/** What stands between this notebook and routing, if anything. */
export function SetupNotice(props: {
  notebook: INotebook;
  trans: TranslationBundle;
}): React.ReactElement | null {
  const { notebook, trans } = props;
  const { setup } = notebook;
  if (notebook.kernelId === null) {
    return <Detail text={trans.__('It has no kernel.')} />;
  }
  switch (setup.phase) {
    case 'ready':
    case 'waiting':
      return null;
    case 'not-python':
      return (
        <Detail text={trans.__('Only Python kernels can route their calls.')} />
      );
    case 'no-package':
      return (
        <Notice
          title={trans.__('This kernel lacks the package')}
          paragraphs={[
            trans.__('Run this in a terminal, then restart the kernel:')
          ]}
        >
          <Install command={`${setup.python} -m pip install`} trans={trans} />
        </Notice>
      );
    case 'failed':
      return (
        <Notice
          title={trans.__('The kernel did not take the mode')}
          paragraphs={[
            setup.error,
            trans.__(
              'If its package is older, run this in a terminal, then restart the kernel:'
            )
          ]}
        >
          <Install
            command={`${setup.python} -m pip install --upgrade`}
            trans={trans}
          />
        </Notice>
      );
  }
}

function Install(props: {
  command: string;
  trans: TranslationBundle;
}): React.ReactElement {
  const { command, trans } = props;
  const requirement = PageConfig.getOption('linalgBridgeRequirement');
  if (requirement) {
    return <Command text={`${command} ${requirement}`} trans={trans} />;
  }
  return (
    <>
      <Command text={`${command} ${PACKAGE}`} trans={trans} />
      <Detail
        text={trans.__(
          'If you installed it from a path or a git URL, put that in place of its name.'
        )}
      />
    </>
  );
}

export function whyNoBridge(
  notebook: INotebook | null,
  trans: TranslationBundle
): string {
  if (!notebook) {
    return trans.__('No notebook is open.');
  }
  if (!canRoute(notebook)) {
    return trans.__('None, since this kernel cannot route its calls.');
  }
  return isUnseen(notebook)
    ? trans.__('Unknown, since the monitor does not see this kernel.')
    : trans.__(
        'The bridge has not started yet. It starts with the first large routed call: choose a mode, or put `%1` at the top of a cell.',
        '%%linalg'
      );
}
