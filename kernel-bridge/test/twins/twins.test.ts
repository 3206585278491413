/** What must be written in both languages. `test_twins.py` holds Python to the same cases. */
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';

import { Backoff } from '../../src/bridge/supervision/backoff';
import { countMemoryKills } from '../../src/platform/linux/liveness';
import { MemoryKills } from '../../src/platform/processes';
import backoffCases from './backoff.json';
import killCases from './memory-kills.json';

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  return () => vi.useRealTimers();
});

test('each pause is twice the last, up to the longest', () => {
  const backoff = new Backoff();
  const pauses = backoffCases.pauseAfterEachFailure.map(() => {
    backoff.fail({ cause: 'native-crash', message: 'It ended.' }, false);
    let seconds = 0;
    for (; backoff.isPausing; seconds++) {
      vi.advanceTimersByTime(1000);
    }
    return seconds;
  });
  expect(pauses).toEqual(backoffCases.pauseAfterEachFailure);
});

test.each(killCases.cases)('memory kills: $name', ({ counters, steps }) => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'kills-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const file = join(folder, 'vmstat');
  fs.writeFileSync(file, counters);
  const kills = new MemoryKills(() => countMemoryKills(file));
  kills.reset();
  for (const step of steps) {
    if (step.counters) {
      fs.writeFileSync(file, step.counters);
    }
    if (step.resetAfterSeconds) {
      vi.advanceTimersByTime(1000 * step.resetAfterSeconds);
      kills.reset();
    }
    expect(kills.take()).toBe(step.take);
  }
});
