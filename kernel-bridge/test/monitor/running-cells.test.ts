import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { RunningCells } from '../../src/monitor/running-cells';

function setUp() {
  const runtime = fs.mkdtempSync(join(tmpdir(), 'running-'));
  onTestFinished(() => fs.rmSync(runtime, { recursive: true }));
  const seen = { changes: 0 };
  const cells = new RunningCells(runtime, () => seen.changes++);
  cells.scan();
  const file = join(runtime, fs.readdirSync(runtime)[0], 'k.running');
  const leave = record => {
    fs.writeFileSync(file, JSON.stringify(record).padEnd(512));
    cells.scan();
    return cells.running;
  };
  return { leave, seen };
}

const original = age => ({
  function: 'eigh',
  isComparison: false,
  startedAt: Date.now() - age
});

test('a long original is news, and a loop of short ones is not', () => {
  const { leave, seen } = setUp();
  const idle = { pid: process.pid, cell: 'c', original: null };
  expect(leave(idle)).toEqual([{ ...idle, id: 'k' }]);
  leave({ ...idle, original: original(-60_000) });
  expect(seen.changes).toBe(1);
  const [long] = leave({ ...idle, original: original(2000) });
  expect([long.original.function, seen.changes]).toEqual(['eigh', 2]);
  expect(leave({ ...idle, cell: null })).toEqual([]);
});

test('what a dead kernel or a torn write leaves is not shown', () => {
  const { leave } = setUp();
  const { pid } = spawnSync(process.execPath, ['-e', '']);
  expect(leave({ pid, cell: 'c', original: original(2000) })).toEqual([]);
  expect(leave('{"pid"')).toEqual([]);
});
