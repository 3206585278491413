import type { TranslationBundle } from '@jupyterlab/translation';

import type { Report } from '../../kernel-bridge/src/protocol/report';
import {
  formatBackend,
  formatCount,
  formatDifference,
  formatRatio,
  formatSeconds
} from '../text/format';
import { formatMethod } from '../text/words';

type Row = Report['calls'][number];

interface IColumn {
  title: string;
  hint?: string;
  kind: 'code' | 'name' | 'number';
  /** `null` where nothing was measured. */
  text: (call: Row) => string | null;
}

/** The columns of solves, and those of `--compare`, show only where they hold something. */
export function columnsFor(calls: Row[], trans: TranslationBundle): IColumn[] {
  const compared = calls.some(
    call => call.originalSeconds !== null || call.difference !== null
  );
  const solves = solveColumns(trans).filter(({ text }) => calls.some(text));
  return [
    ...usualColumns(trans),
    ...(compared ? compareColumns(trans) : []),
    ...solves
  ];
}

function usualColumns(trans: TranslationBundle): IColumn[] {
  return [
    { title: trans.__('Function'), kind: 'code', text: call => call.function },
    {
      title: trans.__('Line'),
      kind: 'number',
      text: call => ifKnown(call.line, String)
    },
    {
      title: trans.__('Back end'),
      kind: 'name',
      text: call => formatBackend(call.backend, trans)
    },
    {
      title: trans.__('Calls'),
      kind: 'number',
      text: call => formatCount(call.count)
    },
    {
      title: trans.__('Time'),
      hint: trans.__('The total for these calls'),
      kind: 'number',
      text: call => ifKnown(call.seconds, formatSeconds)
    },
    {
      title: trans.__('Reused'),
      hint: trans.__('How many of the calls reused a factorization'),
      kind: 'number',
      text: call => formatCount(call.reused)
    }
  ];
}

function solveColumns(trans: TranslationBundle): IColumn[] {
  return [
    {
      title: trans.__('Method'),
      kind: 'name',
      text: ({ method }) => (method ? formatMethod(method, trans) : null)
    },
    {
      title: trans.__('Iterations'),
      hint: trans.__('The total for all right-hand sides'),
      kind: 'number',
      text: ({ iterations }) => (iterations ? formatCount(iterations) : null)
    }
  ];
}

function compareColumns(trans: TranslationBundle): IColumn[] {
  return [
    {
      title: trans.__('Original'),
      hint: trans.__('The time of the original function on the same input'),
      kind: 'number',
      text: call => ifKnown(call.originalSeconds, formatSeconds)
    },
    {
      title: trans.__('Speed-up'),
      kind: 'number',
      text: ({ originalSeconds, seconds }) =>
        originalSeconds !== null && seconds
          ? formatRatio(originalSeconds / seconds)
          : null
    },
    {
      title: trans.__('Difference'),
      hint: trans.__("The largest difference from the original's answer"),
      kind: 'number',
      text: call => ifKnown(call.difference, formatDifference)
    }
  ];
}

function ifKnown(
  value: number | null,
  format: (value: number) => string
): string | null {
  return value === null ? null : format(value);
}
