import { describe, expect, it } from 'vitest';

import { explain } from '../../../src/failures/catalogue';
import { explainPast } from '../../../src/failures/catalogue/past';

const GIB = 2 ** 30;
const TEXT = 'cublasCreate_v2 returned CUBLAS_STATUS_ALLOC_FAILED (3).';
const PIDS = { 'a.ipynb': 1, 'b.ipynb': 2 };

/** Filled by that notebook, or else empty. */
const gpu = (name?: string) => ({
  name: 'GPU',
  total: 4 * GIB,
  used: name ? 4 * GIB : 0,
  holders: name
    ? [{ kind: 'notebook', name, pid: PIDS[name], memory: 4 * GIB }]
    : []
});

function told(then, now, text = TEXT) {
  const { summary, evidence, fixes } = explainPast({
    explainWith: facts => explain(text, facts),
    when: 'at 12:00',
    isRouted: true,
    then: { gpus: [then] },
    now: { gpus: now && [now] }
  });
  return {
    summary,
    evidence: evidence.map(({ text }) => text).join(' '),
    fixes: fixes.map(({ title }) => title)
  };
}

describe('a past failure', () => {
  it('is blamed on a holder who has gone, and needs only a retry', () => {
    const { summary, evidence, fixes } = told(gpu('a.ipynb'), gpu());
    expect(summary).toContain('too little GPU memory to start: a.ipynb held');
    expect(evidence).toMatch(
      /12:00.*had 0 MiB.*a.ipynb has given back.*4.0 GiB free now/
    );
    expect(fixes).toEqual([expect.stringContaining('needs no restart')]);
  });

  it('is mended by whoever holds the GPU now', () => {
    const { summary, fixes } = told(gpu('a.ipynb'), gpu('b.ipynb'));
    expect(summary).toContain('a.ipynb held');
    expect(fixes[0]).toContain('Shut down or restart b.ipynb');
    expect(fixes.join()).not.toContain('a.ipynb');
  });

  it('is not blamed on a holder who came later', () => {
    const { summary, evidence, fixes } = told(gpu(), gpu('b.ipynb'));
    expect(summary).toContain('although the GPU had memory free');
    expect(evidence).toContain('Now b.ipynb holds');
    expect(fixes.join()).not.toContain('b.ipynb');
  });

  it('is not said to be mended by room, if it was no shortage', () => {
    const text = 'CUDA error: an illegal memory access was encountered';
    const { fixes } = told(gpu('a.ipynb'), gpu(), text);
    expect(fixes).toEqual(explain(text).fixes.map(({ title }) => title));
  });

  it('claims no room on a GPU that cannot be read', () => {
    const { evidence, fixes } = told(gpu('a.ipynb'), undefined);
    expect(evidence).toContain('free now is unknown');
    expect(fixes).toEqual([expect.stringContaining('Once the GPU has room')]);
  });

  it('is not judged by room that was measured only later', () => {
    const card = explain(TEXT, { gpus: [gpu()], gpusRead: 'since' });
    expect(card.summary).toContain("taken the GPU's memory");
    expect(card.evidence.at(-1).text).toContain('at the failure is unknown');
    expect(card.fixes[0].title).toContain('Run it again');
  });
});
