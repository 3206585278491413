import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { WorkerProcess } from '../../src/bridge/supervision/worker-process';
import { countMemoryKills } from '../../src/platform/linux/liveness';
import { MemoryKills } from '../../src/platform/processes';
import { policyOf } from '../../src/protocol/causes';

// A test cannot safely have the system run out of memory, so its worker raises the count.
function workerOf(script: string, memoryKills?: MemoryKills) {
  return new WorkerProcess({
    script,
    settings: { cacheBudget: 0 },
    memory: 'none',
    stepSeconds: 30,
    idleSeconds: null,
    onEnd: () => undefined,
    memoryKills
  });
}

test.each([
  ['SIGKILL', 8, 'worker-out-of-memory'],
  ['SIGKILL', 7, 'native-crash'],
  ['SIGTERM', 8, 'native-crash']
])('%s with a count of %i, from 7, is %s', async (signal, count, cause) => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'worker-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const [script, counters] = ['worker.cjs', 'vmstat'].map(name =>
    join(folder, name)
  );
  fs.writeFileSync(counters, 'oom_kill 7\n');
  fs.writeFileSync(
    script,
    `process.on('message', () => {
      require('fs').writeFileSync(__dirname + '/vmstat', 'oom_kill ${count}');
      process.kill(process.pid, '${signal}');
    });`
  );
  const worker = workerOf(
    script,
    new MemoryKills(() => countMemoryKills(counters))
  );
  const { problem } = await worker.request({ type: 'load' });
  expect(problem.cause).toBe(cause);
  expect(policyOf(problem).raises).toBe(null);
});

test('a worker that stalls near its limit is ended', async () => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'worker-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const script = join(folder, 'worker.cjs');
  fs.writeFileSync(
    script,
    `process.on('message', () => {
      const status = require('fs').readFileSync('/proc/self/status', 'utf8');
      const limit = 1024 * /VmData:\\s*(\\d+)/.exec(status)[1] + 2 ** 26;
      require('child_process').execFileSync('prlimit', ['--data=' + limit, '--pid=' + process.pid]);
      for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`
  );
  const worker = workerOf(script);
  onTestFinished(() => worker.dispose());
  const { problem } = await worker.request({ type: 'load' });
  expect(problem.cause).toBe('worker-out-of-memory');
  expect(worker.pid).toBe(null);
}, 60_000);
