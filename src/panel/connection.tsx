import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import { Command, Notice } from '../parts/blocks';
import type { IBridgeStatus } from '../status/tokens';
import { formatMoment } from '../text/format';
import { headlineOf } from '../text/problems';

const ENABLE = 'jupyter server extension enable linalg_bridge';

type NotLive = Exclude<IBridgeStatus.State, { phase: 'live' }>;

/** Says why there is no snapshot, and nothing while there is one. */
export function ConnectionNotice(props: {
  state: IBridgeStatus.State;
  trans: TranslationBundle;
}): React.ReactElement | null {
  const { state, trans } = props;
  if (state.phase === 'live') {
    const { problem } = state.snapshot;
    return problem ? (
      <Notice
        title={
          headlineOf(problem.cause, trans) ??
          trans.__('The device monitor is not running')
        }
        paragraphs={[
          problem.message,
          problem.fix,
          problem.cause.startsWith('node-')
            ? trans.__(
                'Until then the panel has no data, and a kernel that finds no Node.js runs every call itself.'
              )
            : undefined
        ]}
      />
    ) : null;
  }
  const [title, ...paragraphs] = wordsFor(state, trans);
  return (
    <Notice
      title={title}
      paragraphs={paragraphs}
      isCalm={state.phase === 'connecting'}
    >
      {state.phase === 'no-extension' && (
        <Command text={ENABLE} trans={trans} />
      )}
    </Notice>
  );
}

function wordsFor(state: NotLive, trans: TranslationBundle): string[] {
  switch (state.phase) {
    case 'connecting':
      return [
        trans.__('Connecting…'),
        trans.__('Waiting for the first sample of the devices.')
      ];
    case 'silent':
      return [
        trans.__('No data since %1', formatMoment(state.since)),
        trans.__(
          'The Jupyter server is busy or cut off, or the GPU driver is slow to answer. The figures return with the next sample.'
        )
      ];
    case 'lost':
      return [
        trans.__('Connection lost'),
        trans.__(
          'The panel cannot reach the Jupyter server. It reconnects by itself.'
        )
      ];
    case 'no-extension':
      return [
        trans.__('The server extension is not running'),
        trans.__('Routed cells work without it.'),
        trans.__(
          'If you have just installed it, restart the Jupyter server. Otherwise run this first:'
        )
      ];
    case 'refused':
      return [
        trans.__('The server refused access'),
        trans.__(
          'Reload the page to log in again. If that does not help, ask for read access to the `%1` resource.',
          'linalg-bridge'
        )
      ];
    case 'no-stream':
      return [
        trans.__('No live updates'),
        trans.__(
          'The server answers, but its WebSocket does not open. A proxy may be blocking it. The panel keeps trying.'
        )
      ];
    case 'unreadable':
      return [
        trans.__("The server's messages cannot be read"),
        trans.__(
          'After an upgrade, restart the Jupyter server and reload the page.'
        )
      ];
  }
}
