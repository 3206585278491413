import type { TranslationBundle } from '@jupyterlab/translation';
import { HTMLSelect } from '@jupyterlab/ui-components';
import * as React from 'react';

import { titleOf } from '../../../kernel-bridge/src/failures/catalogue';
import type { Fallback } from '../../../kernel-bridge/src/protocol/status';
import { CommandIDs } from '../../commands/ids';
import { canRoute, chainOf, type IChain, isUnseen } from '../../overview/chain';
import type { INotebook } from '../../overview/tokens';
import { Detail, Fold } from '../../parts/blocks';
import { TextButton } from '../../parts/buttons';
import { NotebookMode } from '../../settings/values';
import { formatBackend, formatCount, formatMoment } from '../../text/format';
import { headlineOf } from '../../text/problems';
import { formatFacts, formatMode } from '../../text/words';
import type { ISectionProps } from './props';
import { SetupNotice } from './setup';

export function ModeSection({
  overview,
  commands,
  trans
}: ISectionProps): React.ReactElement {
  const { active, snapshot } = overview;
  if (!active) {
    return (
      <Detail
        text={trans.__('Open a notebook to see where its linear algebra runs.')}
      />
    );
  }
  const chain = snapshot && chainOf(active, snapshot, trans);
  return (
    <>
      <div className="jp-LinalgBridge-row jp-LinalgBridge-selector">
        <span className="jp-LinalgBridge-name" title={active.name}>
          {active.name}
        </span>
        <HTMLSelect
          aria-label={trans.__('Mode for all cells')}
          title={trans.__('Mode for all cells')}
          value={active.chosen ?? active.mode}
          disabled={active.setup.phase === 'not-python'}
          options={NotebookMode.options.map(value => ({
            value,
            label: formatMode(value, trans)
          }))}
          onChange={({ target }) =>
            void commands.execute(CommandIDs.setMode, { mode: target.value })
          }
        />
      </div>
      {active.guest && (
        <Detail
          text={trans.__('%1 shares this kernel, and its mode.', active.guest)}
        />
      )}
      {canRoute(active) && <Detail text={meaningOf(active, trans)} />}
      {canRoute(active) && isAtOdds(active) && (
        <>
          <Detail
            text={trans.__(
              "This is the running kernel's mode. A new kernel would get mode %1.",
              formatMode(active.preferred ?? 'off', trans)
            )}
          />
          <TextButton
            onClick={() =>
              void commands.execute(CommandIDs.setMode, { mode: active.mode })
            }
          >
            {trans.__(
              'Keep %1 in the notebook',
              formatMode(active.mode, trans)
            )}
          </TextButton>
        </>
      )}
      <SetupNotice notebook={active} trans={trans} />
      {snapshot && isUnseen(active) && active.modeTime !== null && (
        <Detail
          text={trans.__(
            'The monitor does not see this kernel yet. It never sees one on another machine or in another container. The mode is as of %1.',
            formatMoment(active.modeTime)
          )}
        />
      )}
      {chain && chain.mode !== active.mode && (
        <Detail
          text={trans.__(
            'The last call had mode %1.',
            formatMode(chain.mode, trans)
          )}
        />
      )}
      {chain && <Chain chain={chain} trans={trans} />}
      <Fallbacks fallbacks={active.status?.fallbacks ?? []} trans={trans} />
    </>
  );
}

function meaningOf(
  { mode, modeTime, chosen }: INotebook,
  trans: TranslationBundle
): string {
  if (chosen) {
    return modeTime === null
      ? trans.__('It applies once the kernel is free.')
      : trans.__(
          'It applies once the kernel is free. Until then the mode is %1.',
          formatMode(mode, trans)
        );
  }
  if (modeTime === null) {
    return trans.__(
      'It applies once the kernel is free, unless the kernel has a mode already.'
    );
  }
  return mode === 'off'
    ? trans.__('Only `%1` cells are routed.', '%%linalg')
    : trans.__('Every cell is routed.');
}

function isAtOdds({ mode, chosen, preferred }: INotebook): boolean {
  return !chosen && preferred !== null && preferred !== mode;
}

function Chain(props: {
  chain: IChain;
  trans: TranslationBundle;
}): React.ReactElement {
  const { chain, trans } = props;
  return (
    <ol
      className="jp-LinalgBridge-chain"
      aria-label={trans.__('Fallback chain')}
      data-degraded={chain.isDegraded}
    >
      {chain.links.map(({ place, state, why }) => (
        <li
          key={place}
          aria-label={formatMode(place, trans)}
          aria-current={state === 'active' || undefined}
          data-state={state}
        >
          <div className="jp-LinalgBridge-row">
            <span className="jp-LinalgBridge-name">
              {formatMode(place, trans)}
            </span>
            {state === 'active' && (
              <span className="jp-LinalgBridge-tag" data-on="true">
                {chain.isDegraded
                  ? trans.__('active, as a fallback')
                  : trans.__('active')}
              </span>
            )}
            {state === 'blocked' && (
              <span className="jp-LinalgBridge-tag">
                {trans.__('unavailable')}
              </span>
            )}
          </div>
          <Detail text={why} />
        </li>
      ))}
    </ol>
  );
}

function Fallbacks(props: {
  fallbacks: Fallback[];
  trans: TranslationBundle;
}): React.ReactElement | null {
  const { fallbacks, trans } = props;
  if (fallbacks.length === 0) {
    return null;
  }
  const title = trans.__('Recent fallbacks');
  return (
    <>
      <h3 className="jp-LinalgBridge-subtitle">{title}</h3>
      <ul className="jp-LinalgBridge-list" aria-label={title}>
        {fallbacks.map(
          ({
            function: name,
            backend,
            reason,
            holders,
            passed = [],
            at,
            count
          }) => (
            <li key={[name, backend, reason].join()}>
              <Fold
                heading={
                  <span className="jp-LinalgBridge-function" title={name}>
                    {name}
                  </span>
                }
                always={
                  <>
                    <Detail
                      text={formatFacts([
                        formatMoment(at),
                        trans._n(
                          '%2 call to %3',
                          '%2 calls to %3',
                          count,
                          formatCount(count),
                          formatBackend(backend, trans)
                        )
                      ])}
                    />
                    <Detail text={holders} />
                    {passed.map(({ backend: from, problem: { cause } }) => (
                      <Detail
                        key={from}
                        text={trans.__(
                          '%1: %2',
                          formatBackend(from, trans),
                          headlineOf(cause, trans) ?? titleOf(cause) ?? cause
                        )}
                      />
                    ))}
                  </>
                }
              >
                <Detail text={reason} />
              </Fold>
            </li>
          )
        )}
      </ul>
    </>
  );
}
