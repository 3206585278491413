import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import type { BackendStatus } from '../../../kernel-bridge/src/protocol/status';
import { Detail, State } from '../../parts/blocks';
import { formatBackend, formatCount, formatMoment } from '../../text/format';

const TONES = {
  idle: 'quiet',
  ready: 'good',
  unavailable: 'absent',
  failed: 'bad'
} as const;

export function Backends(props: {
  backends: BackendStatus[];
  trans: TranslationBundle;
}): React.ReactElement {
  const { backends, trans } = props;
  return (
    <section aria-label={trans.__('Back ends')}>
      <h3 className="jp-LinalgBridge-subtitle">{trans.__('Back ends')}</h3>
      <ul className="jp-LinalgBridge-list">
        {backends.map(backend => (
          <li key={backend.name}>
            <div className="jp-LinalgBridge-row">
              <span className="jp-LinalgBridge-name" title={backend.library}>
                {formatBackend(backend.name, trans)}
              </span>
              <State tone={TONES[backend.state]}>
                {stateName(backend.state, trans)}
              </State>
            </div>
            {details(backend, trans).map((text, index) => (
              <Detail key={index} text={text} />
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}

function stateName(
  state: BackendStatus['state'],
  trans: TranslationBundle
): string {
  return {
    idle: trans.__('Idle'),
    ready: trans.__('Ready'),
    unavailable: trans.__('Unavailable'),
    failed: trans.__('Failed')
  }[state];
}

function details(
  { state, version, calls, message, cause, fix, failedAt }: BackendStatus,
  trans: TranslationBundle
): (string | undefined)[] {
  switch (state) {
    case 'idle':
      return [trans.__('Installed. It loads when a call needs it.')];
    case 'ready': {
      const count = trans._n('%2 call', '%2 calls', calls, formatCount(calls));
      return [version ? trans.__('Version %1 · %2', version, count) : count];
    }
    case 'unavailable':
    case 'failed':
      return [
        failedAt
          ? trans.__('It failed at %1.', formatMoment(failedAt))
          : undefined,
        message ?? cause,
        fix
      ];
  }
}
