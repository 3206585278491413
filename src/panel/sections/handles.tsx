import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import { isOn } from '../../../kernel-bridge/src/protocol/devices';
import type {
  HandleStatus,
  LibraryStatus
} from '../../../kernel-bridge/src/protocol/status';
import { CommandIDs } from '../../commands/ids';
import { Detail, State } from '../../parts/blocks';
import { TextButton } from '../../parts/buttons';
import { formatCount, formatMoment } from '../../text/format';
import { formatDevice, formatFacts, formatLibrary } from '../../text/words';
import { Backends } from './backends';
import type { ISectionProps } from './props';
import { whyNoBridge } from './setup';

export function HandlesSection(props: ISectionProps): React.ReactElement {
  const { overview, trans } = props;
  const status = overview.active?.status;
  if (!status) {
    return <Detail text={whyNoBridge(overview.active, trans)} />;
  }
  const { handles, libraries = [], backends } = status;
  const unused = [
    ...(libraries.length ? [{ name: 'context', path: null }] : []),
    ...libraries
  ].filter(({ name }) => !handles.some(({ library }) => library === name));
  return (
    <>
      {handles.length + unused.length === 0 ? (
        <Detail text={trans.__('No GPU handles, since CUDA is unavailable.')} />
      ) : (
        <ul className="jp-LinalgBridge-list">
          {handles.map(handle => (
            <Handle
              key={handle.device + handle.library}
              handle={handle}
              {...props}
            />
          ))}
          {unused.map(library => (
            <UnusedLibrary key={library.name} library={library} trans={trans} />
          ))}
        </ul>
      )}
      <Backends backends={backends} trans={trans} />
    </>
  );
}

function Handle(
  props: ISectionProps & { handle: HandleStatus }
): React.ReactElement {
  const { handle, overview, commands, trans } = props;
  const { library, state, version, uses, lastError, failure } = handle;
  const name = formatLibrary(library, trans);
  const device = overview.snapshot?.devices.find(each =>
    isOn(handle.device, each)
  );
  return (
    <li aria-label={name}>
      <div className="jp-LinalgBridge-row">
        <span className="jp-LinalgBridge-name" title={handle.path}>
          {name}
        </span>
        <State tone={state === 'ready' ? 'good' : 'bad'}>
          {state === 'ready' ? trans.__('Ready') : trans.__('Failed')}
        </State>
      </div>
      <Detail
        text={formatFacts([
          device && formatDevice(device, trans),
          version && trans.__('Version %1', version),
          trans._n('%2 use', '%2 uses', uses, formatCount(uses))
        ])}
      />
      {lastError && (
        <Detail
          text={
            failure
              ? trans.__(
                  'Last error, at %1: %2',
                  formatMoment(failure.at),
                  lastError
                )
              : trans.__('Last error: %1', lastError)
          }
        />
      )}
      {lastError && commands.hasCommand(CommandIDs.explain) && (
        <TextButton
          label={trans.__('Explain the error of %1', name)}
          onClick={() =>
            void commands.execute(CommandIDs.explain, {
              text: lastError,
              kernelId: overview.active?.kernelId,
              library,
              device: handle.device
            })
          }
        >
          {trans.__('Explain')}
        </TextButton>
      )}
    </li>
  );
}

function UnusedLibrary(props: {
  library: LibraryStatus;
  trans: TranslationBundle;
}): React.ReactElement {
  const { library, trans } = props;
  const name = formatLibrary(library.name, trans);
  return (
    <li aria-label={name}>
      <div className="jp-LinalgBridge-row">
        <span
          className="jp-LinalgBridge-name"
          title={library.path ?? undefined}
        >
          {name}
        </span>
        <State tone={library.cause ? 'absent' : 'quiet'}>
          {library.cause ? trans.__('Missing') : trans.__('Not in use')}
        </State>
      </div>
      <Detail text={library.message} />
      <Detail text={library.fix} />
    </li>
  );
}
