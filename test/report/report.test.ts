import {
  MimeModel,
  RenderMimeRegistry,
  standardRendererFactories
} from '@jupyterlab/rendermime';
import { describe, expect, it } from 'vitest';

import { REPORT_MIME_TYPE } from '../../kernel-bridge/src/protocol/report';
import { createReportFactory } from '../../src/report/renderer';
import { loadTranslations } from '../../src/text/translation';
import { attach, settle, textsOf } from '../widgets';

const registry = new RenderMimeRegistry({
  initialFactories: standardRendererFactories
});
registry.addFactory(createReportFactory(loadTranslations(null)));

const CALL = {
  function: 'spsolve',
  line: 3,
  backend: 'mkl',
  count: 5,
  seconds: 0.25,
  reused: 4,
  reason: null,
  note: null,
  originalSeconds: null,
  difference: null
};

const modelOf = (report, plain: unknown = 'As text') =>
  new MimeModel({ data: { [REPORT_MIME_TYPE]: report, 'text/plain': plain } });

const reportOf = (calls, more = {}) => ({
  mode: 'auto',
  summary: 'The summary',
  calls: calls.map(call => ({ ...CALL, ...call })),
  notes: [],
  ...more
});

async function render(report, plain?) {
  const renderer = registry.createRenderer(REPORT_MIME_TYPE);
  await settle(() => renderer.renderModel(modelOf(report, plain)));
  return attach(renderer);
}

describe('the report', () => {
  it.each(['any', 'ensure'])('is chosen over HTML when safe is "%s"', safe => {
    const bundle = {
      'text/html': '',
      'text/plain': '',
      [REPORT_MIME_TYPE]: {}
    };
    expect(registry.preferredMimeType(bundle, safe)).toBe(REPORT_MIME_TYPE);
  });

  it('folds its calls under the summary', async () => {
    const node = await render(reportOf([{}]));
    expect(node.querySelector('details').open).toBe(false);
    expect(textsOf(node, 'td').join('|')).toBe('spsolve|3|MKL|5|250 ms|4');
  });

  it.each([
    [
      [{}],
      '5 calls ran in the bridge (MKL) in 250 ms · 4 reused a factorization'
    ],
    [[{ backend: 'kernel', count: 1, reused: 0 }], '1 call ran in the kernel'],
    [
      [
        { reused: 0, count: 1000 },
        { reused: 0, backend: 'openblas', reason: 'No GPU.' },
        { reused: 0, backend: 'kernel', seconds: null }
      ],
      '1,005 of 1,010 calls ran in the bridge (MKL, OpenBLAS) in 500 ms · 5 fell back'
    ]
  ])('sums up case %#', async (calls, line) => {
    const node = await render(reportOf(calls));
    expect(textsOf(node, 'summary')).toEqual([`linalg: ${line}`]);
  });

  it('unfolds for a reason, but not for a note', async () => {
    const noted = await render(reportOf([{ note: 'Too small.' }]));
    expect(noted.querySelector('details').open).toBe(false);
    expect(noted.textContent).toContain('Too small.');
    const fell = await render(reportOf([{}, { reason: 'Run `pip` first.' }]));
    expect(fell.querySelector('details').open).toBe(true);
    expect(fell.textContent).toContain('Run pip first.');
    expect(textsOf(fell, 'code')).toEqual(['pip']);
  });

  it('shows a speed-up only where one was measured', async () => {
    const node = await render(
      reportOf([
        { originalSeconds: 3, difference: 2.5e-13 },
        { backend: 'kernel', line: null, seconds: null, reused: 0 }
      ])
    );
    const [compared, small] = [...node.querySelectorAll('tbody')].map(row =>
      textsOf(row, 'td').join('|')
    );
    expect(compared).toBe('spsolve|3|MKL|5|250 ms|4|3 s|12×|2.5e-13');
    expect(small).toBe('spsolve|–|Kernel|5|–|0|–|–|–');
  });

  it('has nothing to unfold with no calls and no notes', async () => {
    const node = await render(reportOf([]));
    expect(node.textContent).toBe('linalg: no call to route');
    expect(node.querySelector('details')).toBeNull();
  });

  it('keeps every stored string as text', async () => {
    const text = '<b>x</b> `<i>y</i>` `';
    const node = await render(
      reportOf([{ function: text, backend: text, reason: text, note: text }], {
        summary: text,
        notes: [text]
      })
    );
    expect(node.querySelector('b, i')).toBeNull();
    expect(node.textContent.split('<b>x</b>')).toHaveLength(7);
    expect(textsOf(node, 'code')).toEqual(Array(4).fill('<i>y</i>'));
  });

  it('reads the record of a later release', async () => {
    const node = await render(reportOf([{ backend: 'future', extra: 1 }]));
    expect(textsOf(node, 'td')).toContain('future');
  });

  it.each([
    ['<b>whole</b>', '<b>whole</b>'],
    [['two\n', 'lines'], 'two\nlines'],
    [null, 'This linear algebra report cannot be read.']
  ])('falls back to the plain text %j', async (plain, shown) => {
    const node = await render({ calls: 'wrong' }, plain);
    expect(node.textContent).toBe(shown);
  });

  it('redraws when its output is updated', async () => {
    const renderer = registry.createRenderer(REPORT_MIME_TYPE);
    const node = await attach(renderer);
    for (const note of ['First', 'Second']) {
      await settle(() =>
        renderer.renderModel(modelOf(reportOf([], { notes: [note] })))
      );
      expect(textsOf(node, 'p')).toEqual([note]);
    }
  });
});
