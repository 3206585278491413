import { expect, it } from 'vitest';

import { CallLog } from '../../src/bridge/call-log';

it('counts the fallbacks of one cause together, whatever their sentences', () => {
  const log = new CallLog();
  for (const [cause, message] of [
    ['handle-create-failed', '12 MiB free.'],
    ['native-crash', 'It crashed.'],
    ['handle-create-failed', '9 MiB free. It is resting.']
  ]) {
    const passed = [{ backend: 'cuda', problem: { cause, message } }];
    log.record(
      { type: 'call', function: 'solve', mode: 'gpu' },
      { backend: 'openblas', reason: message, passed, fallback: true }
    );
  }
  expect(log.fallbacks).toMatchObject([
    { count: 2, reason: '9 MiB free. It is resting.' },
    { count: 1, reason: 'It crashed.' }
  ]);
});
