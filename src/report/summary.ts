import type { TranslationBundle } from '@jupyterlab/translation';

import type { Report } from '../../kernel-bridge/src/protocol/report';
import {
  formatBackend,
  formatCount,
  formatSeconds,
  formatShare
} from '../text/format';
import { formatFacts } from '../text/words';
import { formatMost } from './unmoved';

type Row = Report['calls'][number];

/**
 * The report's one line in the user's language. The stored one is in English,
 * and `kernel-bridge/test/twins/` holds the two together.
 */
export function summarize(
  { calls, time }: Report,
  trans: TranslationBundle
): string {
  const reused = sumOf(calls, call => call.reused);
  const fallbacks = sumOf(calls, call => (call.reason ? call.count : 0));
  const interrupted = sumOf(calls, call => call.interrupted ?? 0);
  return `linalg: ${formatFacts([
    (calls.length > 0 || !time) && whereRun(calls, trans),
    reused > 0 &&
      trans._n(
        '%2 reused a factorization',
        '%2 reused a factorization',
        reused,
        formatCount(reused)
      ),
    fallbacks > 0 &&
      trans._n(
        '%2 fell back',
        '%2 fell back',
        fallbacks,
        formatCount(fallbacks)
      ),
    interrupted > 0 &&
      trans._n(
        '%2 interrupted',
        '%2 interrupted',
        interrupted,
        formatCount(interrupted)
      ),
    time &&
      trans.__(
        '%1 of %2 was routed',
        formatShare(time.routed, time.seconds),
        formatSeconds(time.seconds)
      ),
    time?.most &&
      formatMost(time.most, formatShare(time.most.seconds, time.seconds), trans)
  ])}`;
}

function whereRun(calls: Row[], trans: TranslationBundle): string {
  const total = sumOf(calls, call => call.count);
  const bridged = calls.filter(({ backend }) => backend !== 'kernel');
  if (total === 0) {
    return trans.__('no call to route');
  }
  if (bridged.length === 0) {
    return trans._n(
      '%2 call ran in the kernel',
      '%2 calls ran in the kernel',
      total,
      formatCount(total)
    );
  }
  const count = sumOf(bridged, call => call.count);
  const share =
    count === total
      ? formatCount(total)
      : trans.__('%1 of %2', formatCount(count), formatCount(total));
  const seconds = formatSeconds(sumOf(bridged, call => call.seconds ?? 0));
  const backends = bridged
    .filter(({ backend }) => backend !== 'bridge')
    .map(({ backend }) => formatBackend(backend, trans));
  return backends.length > 0
    ? trans._n(
        '%2 call ran in the bridge (%3) in %4',
        '%2 calls ran in the bridge (%3) in %4',
        total,
        share,
        [...new Set(backends)].join(', '),
        seconds
      )
    : trans._n(
        '%2 call ran in the bridge in %3',
        '%2 calls ran in the bridge in %3',
        total,
        share,
        seconds
      );
}

function sumOf(calls: Row[], valueOf: (call: Row) => number): number {
  return calls.reduce((sum, call) => sum + valueOf(call), 0);
}
