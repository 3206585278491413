import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import type { CacheStatus } from '../../../kernel-bridge/src/protocol/status';
import { isUnseen } from '../../overview/chain';
import { Detail } from '../../parts/blocks';
import { ShortList } from '../../parts/short-list';
import { formatBackend, formatBytes, formatCount } from '../../text/format';
import { formatFacts, formatIterations, formatMethod } from '../../text/words';
import type { ISectionProps } from './props';
import { whyNoBridge } from './setup';

export function CacheSection({
  overview,
  trans
}: ISectionProps): React.ReactElement {
  const { active } = overview;
  if (!active) {
    return <Detail text={trans.__('No notebook is open.')} />;
  }
  if (isUnseen(active)) {
    return <Detail text={whyNoBridge(active, trans)} />;
  }
  const cache = active.status?.cache;
  if (!cache?.entries.length) {
    return <Detail text={trans.__('None cached.')} />;
  }
  const { entries, bytes, budget } = cache;
  return (
    <>
      <Detail
        text={formatFacts([
          trans._n('%1 cached', '%1 cached', entries.length),
          trans.__('%1 of %2', formatBytes(bytes), formatBytes(budget)),
          formatHits(
            entries.reduce((sum, { hits }) => sum + hits, 0),
            trans
          )
        ])}
      />
      <ShortList trans={trans}>
        {entries.map((entry, index) => (
          <Entry key={index} entry={entry} trans={trans} />
        ))}
      </ShortList>
    </>
  );
}

function Entry(props: {
  entry: CacheStatus['entries'][number];
  trans: TranslationBundle;
}): React.ReactElement {
  const { entry, trans } = props;
  const order = formatCount(entry.order);
  return (
    <li>
      <div className="jp-LinalgBridge-row">
        <span className="jp-LinalgBridge-name">{`${order} × ${order}`}</span>
        <span className="jp-LinalgBridge-figure">
          {formatBytes(entry.bytes)}
        </span>
      </div>
      <Detail
        text={formatFacts([
          formatHits(entry.hits, trans),
          entry.format === 'dense'
            ? trans.__('dense %1', entry.dtype)
            : trans.__('sparse %1', entry.dtype),
          trans.__(
            '%1 on %2',
            formatMethod(entry.method, trans),
            formatBackend(entry.backend, trans)
          ),
          !!entry.iterations && formatIterations(entry.iterations, trans),
          entry.held && trans.__('held by an object')
        ])}
      />
    </li>
  );
}

function formatHits(hits: number, trans: TranslationBundle): string {
  return trans._n('%2 hit', '%2 hits', hits, formatCount(hits));
}
