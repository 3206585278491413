import type { TranslationBundle } from '@jupyterlab/translation';
import * as React from 'react';

import type { ProfileLine } from '../../kernel-bridge/src/protocol/report';
import { formatList, formatSeconds, formatShare } from '../text/format';
import { Prose } from '../text/prose';
import { formatFacts } from '../text/words';
import { formatUnmoved } from './unmoved';

const PARTS = ['routed', 'stayed', 'other', 'rest'] as const;
type Part = (typeof PARTS)[number];

/** A part with less of its line is too thin to see, and gets no words. */
const NOTABLE = 0.02;

interface IProps {
  lines: ProfileLine[];
  trans: TranslationBundle;
}

/** The cell's time by line. A bar's length is the line's share of the cell. */
export function Profile({ lines, trans }: IProps): React.ReactElement {
  const whole = lines.reduce((sum, line) => sum + secondsOf(line), 0);
  const titles: Record<Part, string> = {
    routed: trans.__('Routed'),
    stayed: trans.__('Stayed in the kernel'),
    other: trans.__('Other linear algebra'),
    rest: trans.__('Everything else')
  };
  return (
    <div className="jp-LinalgBridge-profile">
      <table
        className="jp-LinalgBridge-calls"
        aria-label={trans.__('Time by line')}
      >
        <thead>
          <tr>
            <th scope="col" data-kind="number">
              {trans.__('Line')}
            </th>
            <th scope="col">{trans.__('Code')}</th>
            <th scope="col" data-kind="number">
              {trans.__('Time')}
            </th>
            <th scope="col">{trans.__('Share of the cell')}</th>
          </tr>
        </thead>
        {lines.map((line, index) => (
          <Row key={index} {...{ line, whole, titles, trans }} />
        ))}
      </table>
      <ul className="jp-LinalgBridge-parts">
        {PARTS.map(part => (
          <li key={part}>
            <span data-part={part} />
            {titles[part]}{' '}
            {formatShare(
              lines.reduce((sum, line) => sum + line[part], 0),
              whole
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

interface IRowProps {
  line: ProfileLine;
  whole: number;
  titles: Record<Part, string>;
  trans: TranslationBundle;
}

function Row({ line, whole, titles, trans }: IRowProps): React.ReactElement {
  const seconds = secondsOf(line);
  const parts = PARTS.filter(part => line[part] > NOTABLE * seconds);
  const label = (part: Part): string =>
    `${titles[part]} ${formatSeconds(line[part])}`;
  const others = line.others.map(each => formatUnmoved(each, trans));
  const remarks = [
    parts.includes('stayed') &&
      line.why.length > 0 &&
      `${titles.stayed}: ${line.why.join(' ')}`,
    parts.includes('other') &&
      others.length > 0 &&
      trans.__('Not routed: %1.', formatList(others))
  ].filter(Boolean);
  return (
    <tbody>
      <tr>
        <td data-kind="number">{line.line ?? '–'}</td>
        {line.line === null ? (
          <td>{trans.__('Other lines')}</td>
        ) : (
          <td data-kind="code" title={line.source}>
            <div className="jp-LinalgBridge-source">{line.source}</div>
          </td>
        )}
        <td data-kind="number">{formatSeconds(seconds)}</td>
        <td>
          <div
            className="jp-LinalgBridge-shares"
            role="img"
            aria-label={formatFacts(parts.map(label))}
          >
            {PARTS.map(part => (
              <span
                key={part}
                data-part={part}
                title={label(part)}
                style={{ width: `${(100 * line[part]) / (whole || 1)}%` }}
              />
            ))}
          </div>
        </td>
      </tr>
      {remarks.length > 0 && (
        <tr>
          <td />
          <td colSpan={3} className="jp-LinalgBridge-remark">
            <div>
              <Prose text={remarks.join(' ')} />
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
}

function secondsOf(line: ProfileLine): number {
  return PARTS.reduce((sum, part) => sum + line[part], 0);
}
