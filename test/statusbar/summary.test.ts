import { describe, expect, it } from 'vitest';

import { summarize } from '../../src/statusbar/summary';
import { loadTranslations } from '../../src/text/translation';
import { createOverview } from '../create-overview';
import { fellBack, filled, host, snapshot } from '../samples';

const trans = loadTranslations(null);

describe('the status bar', () => {
  it("claims no fallback for a remote kernel from the server's lack of a GPU", () => {
    const link = { mode: 'gpu', kernelId: 'remote' };
    const { overview } = createOverview(snapshot({ devices: [host()] }), {
      link
    });
    expect(summarize(overview, trans)).toEqual({
      text: 'GPU · Host: 4 of 16 GiB',
      isWarning: false
    });
  });

  it('claims no mode for a kernel that cannot route', () => {
    const link = { mode: 'gpu', setup: { phase: 'no-package' } };
    const { overview } = createOverview(snapshot(), { link });
    expect(summarize(overview, trans).text).toBe('GPU 0: 0 B of 8 GiB');
  });

  it('claims no mode before the kernel has told it', () => {
    const link = { mode: 'gpu', setup: { phase: 'waiting' } };
    const { overview } = createOverview(snapshot(), { link });
    expect(summarize(overview, trans).text).toBe('GPU 0: 0 B of 8 GiB');
  });

  it.each([
    [snapshot({ devices: [host()] }), 'Off · Host: 4 of 16 GiB', false],
    [
      snapshot({ devices: [filled(5), filled(99, 1), host()] }),
      'Off · GPU 0: 5 of 100 GiB',
      false
    ],
    [
      snapshot({ devices: [filled(95), host()] }),
      'Off · GPU 0: 95 of 100 GiB',
      true
    ],
    [
      snapshot({ devices: [filled(92), host({ memory: filled(99).memory })] }),
      'Off · GPU 0: 92 of 100 GiB',
      true
    ],
    [
      snapshot({ devices: [filled(5), host({ memory: filled(99).memory })] }),
      'Off · Host: 99 of 100 GiB',
      true
    ],
    [fellBack(), 'Off · GPU → CPU · GPU 0: 0 B of 8 GiB', true]
  ])('sums up case %#', (sample, text, isWarning) => {
    expect(summarize(createOverview(sample).overview, trans)).toEqual({
      text,
      isWarning
    });
  });
});
