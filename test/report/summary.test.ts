/** `test_twins.py` holds the kernel's summary to the same cases. */
import { expect, test } from 'vitest';

import { cases } from '../../kernel-bridge/test/twins/report-summary.json';
import { summarize } from '../../src/report/summary';
import { loadTranslations } from '../../src/text/translation';

test.each(cases)('$line', ({ calls, time, line }) => {
  expect(summarize({ calls, time }, loadTranslations(null))).toBe(line);
});
