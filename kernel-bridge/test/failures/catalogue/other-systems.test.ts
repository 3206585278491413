import { expect, test } from 'vitest';

import { explain } from '../../../src/failures/catalogue';
import { CAUSES } from '../../../src/failures/catalogue/causes';
import { explainDeath } from '../../../src/failures/catalogue/death';
import { fixesFor } from '../../../src/failures/catalogue/fix-choice';
import { deathFacts } from '../../../src/failures/catalogue/stacks';

const FILE = 'C:\\Users\\Zoë 李\\Temp\\ipykernel_7\\12.py';
const source = 'x = 1\ncrash()';
const report = (start, line) => `${start}

Current thread 0x1 (most recent call first):
  File "C:\\Users\\Zo\\xeb \\u674e\\Temp\\ipykernel_7\\12.py", line ${line} in <module>
`;
const SURVIVED = report('Windows fatal exception: access violation', 1);

function died(signal, exitCode, stacks, platform = 'win32') {
  const cell = { source, pieces: [{ python: source, file: FILE, depth: 0 }] };
  const death = deathFacts({ signal, exitCode, stacks, cell });
  return { death, card: explainDeath('', death, { platform, death }) };
}

test.each([
  [
    'STATUS_ACCESS_VIOLATION',
    null,
    'Windows fatal exception: access violation',
    'not its own'
  ],
  [
    'STATUS_STACK_OVERFLOW',
    null,
    'Windows fatal exception: stack overflow',
    'used up the stack'
  ],
  [
    'STATUS_ILLEGAL_INSTRUCTION',
    null,
    'Windows fatal exception: code 0xc000001d',
    'an instruction'
  ],
  [null, 3, 'Fatal Python error: Illegal instruction', 'an instruction'],
  [null, 3, 'Fatal Python error: Aborted', 'aborted']
])('%s, %s and "%s"', (signal, exitCode, start, summary) => {
  const { death, card } = died(signal, exitCode, SURVIVED + report(start, 2));
  expect(card.summary).toContain(summary);
  expect(death.line.number).toBe(2);
});

test.each([
  [null, 1],
  [null, 3],
  ['STATUS_STACK_BUFFER_OVERRUN', null]
])(
  'an exception that was survived does not place an ending by %s, %s',
  (signal, code) => {
    expect(died(signal, code, SURVIVED).death).toMatchObject({
      signal,
      line: null
    });
  }
);

test('a card claims only what its system records', () => {
  expect(died(null, 1, '').card.summary).toContain(
    'or another program ended it'
  );
  expect(died('SIGKILL', null, '', 'darwin').card.summary).not.toContain(
    'memory'
  );
  expect(died('SIGKILL', null, '', 'linux').card.summary).toContain(
    'recorded no kill'
  );
});

test.each([
  [
    'win32',
    /&&|;.*\s|\$|\bsudo\b|\b(apt|brew|grep|ls|ulimit)\s|^env |\/dev\/|\/bin\//
  ],
  ['darwin', /\b(apt|ldconfig|dmesg|lscpu)\b|\/proc\//]
])("no command on %s is another system's", (platform, foreign) => {
  const messages = [
    '',
    'compiled using numpy 1.x cannot be run in',
    'libgomp.so.1 omp'
  ];
  const commands = CAUSES.flatMap(({ fixes }) => fixes)
    .flatMap(fix =>
      messages.flatMap(message =>
        fixesFor([fix], {
          message,
          trail: '',
          library: null,
          facts: { platform }
        })
      )
    )
    .flatMap(({ command }) => command?.replace(/".*"/, '') ?? []);
  expect(commands.length).toBeGreaterThan(20);
  expect(commands.filter(each => foreign.test(each))).toEqual([]);
});

test.each([
  [
    'OSError: exception: access violation reading 0x0000000000000008',
    {},
    'not its own'
  ],
  ['OSError: exception: stack overflow', {}, 'used up the stack'],
  [SURVIVED, {}, 'not its own'],
  [
    "RuntimeError: Couldn't open shared file mapping: <torch_1_2>, error code: <1455>",
    {},
    'paging file'
  ],
  [
    'RuntimeError: DataLoader worker (pid(s) 12, 56) exited unexpectedly',
    { platform: 'win32' },
    'a new Python'
  ]
])('"%s" claims no death, and nothing of Linux', (text, facts, summary) => {
  const card = explain(text, facts);
  expect(card.summary).toContain(summary);
  expect(JSON.stringify(card)).not.toMatch(/took the process|shm|docker/);
});
