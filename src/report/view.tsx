import type { TranslationBundle } from '@jupyterlab/translation';
import { caretRightIcon } from '@jupyterlab/ui-components';
import * as React from 'react';

import type { Report } from '../../kernel-bridge/src/protocol/report';
import type { ICardActions } from '../explanation/actions';
import { FixItem } from '../explanation/fix';
import { Prose } from '../text/prose';
import { columnsFor } from './columns';
import { Profile } from './profile';
import { summarize } from './summary';

type Row = Report['calls'][number];

interface IProps {
  report: Report;
  trans: TranslationBundle;
}

export function ReportView({
  report,
  actions,
  trans
}: IProps & { actions: ICardActions }): React.ReactElement {
  const { hints = [] } = report;
  return (
    <>
      <Folded report={report} trans={trans} />
      {hints.length > 0 && (
        <ul className="jp-LinalgBridge-hints" aria-label={trans.__('Hints')}>
          {hints.map((fix, index) => (
            <FixItem
              key={index}
              fix={{ ...fix, title: trans.__('Hint: %1', fix.title) }}
              actions={actions}
              trans={trans}
            />
          ))}
        </ul>
      )}
    </>
  );
}

/** One line that unfolds. It starts unfolded when a call fell back, or for a profile. */
function Folded({ report, trans }: IProps): React.ReactElement {
  const { calls, notes, profile = [] } = report;
  const summary = (
    <span>
      <Prose text={summarize(report, trans)} />
    </span>
  );
  if (calls.length + notes.length + profile.length === 0) {
    return <div className="jp-LinalgBridge-summary">{summary}</div>;
  }
  return (
    <details
      open={profile.length > 0 || calls.some(call => call.reason !== null)}
    >
      <summary className="jp-LinalgBridge-summary">
        <caretRightIcon.react tag="span" className="jp-LinalgBridge-caret" />
        {summary}
      </summary>
      {/* It scrolls in a narrow notebook, which must be possible by keyboard. */}
      <div className="jp-LinalgBridge-reportBody" tabIndex={0}>
        {profile.length > 0 && <Profile lines={profile} trans={trans} />}
        {calls.length > 0 && <CallTable report={report} trans={trans} />}
        {notes.map((note, index) => (
          <p key={index} className="jp-LinalgBridge-reportNote">
            <Prose text={note} />
          </p>
        ))}
      </div>
    </details>
  );
}

/** The calls that are only counted share one row. */
function rowsOf({ calls }: Report, trans: TranslationBundle): Row[] {
  const small = calls.filter(({ seconds }) => seconds === null);
  if (small.length < 2) {
    return calls;
  }
  const notes = [...new Set(small.map(({ note }) => note))].map(note => {
    const names = small.filter(each => each.note === note);
    return `${names.map(each => `\`${each.function}\``).join(', ')}: ${note}`;
  });
  return [
    ...calls.filter(({ seconds }) => seconds !== null),
    {
      ...small[0],
      function: trans.__('Small calls'),
      count: small.reduce((sum, { count }) => sum + count, 0),
      note: notes.join(' ')
    }
  ];
}

function CallTable({ report, trans }: IProps): React.ReactElement {
  const columns = columnsFor(report.calls, trans);
  const remark = (text: string | null | undefined, kind: string) =>
    text && (
      <tr>
        <td colSpan={columns.length} className="jp-LinalgBridge-remark">
          <div data-kind={kind}>
            <Prose text={text} />
          </div>
        </td>
      </tr>
    );
  return (
    <table className="jp-LinalgBridge-calls" aria-label={trans.__('Calls')}>
      <thead>
        <tr>
          {columns.map(({ title, hint, kind }, index) => (
            <th key={index} scope="col" title={hint} data-kind={kind}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      {rowsOf(report, trans).map((call, row) => (
        <tbody key={row}>
          <tr>
            {columns.map(({ kind, text }, index) => (
              <td key={index} data-kind={kind}>
                {text(call) ?? '–'}
              </td>
            ))}
          </tr>
          {remark(call.reason, 'reason')}
          {remark(call.note, 'note')}
          {remark(call.why, 'why')}
          {!!call.interrupted &&
            remark(
              trans._n(
                '%1 call was interrupted.',
                '%1 calls were interrupted.',
                call.interrupted
              ),
              'note'
            )}
        </tbody>
      ))}
    </table>
  );
}
