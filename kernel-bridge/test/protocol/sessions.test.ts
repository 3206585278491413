import { expect, it } from 'vitest';

import { kernelNames } from '../../src/protocol/sessions';

const notebook = (id, path) => ({ type: 'notebook', path, kernel: { id } });

it.each([
  [
    ['x/a', 'y/b'],
    ['a', 'b']
  ],
  [
    ['w/x/a', 'w/y/a', 'w/b'],
    ['x/a', 'y/a', 'b']
  ],
  [
    ['v/x/a', 'w/x/a'],
    ['v/x/a', 'w/x/a']
  ],
  [
    ['a', 'x/a'],
    ['a', 'x/a']
  ],
  [
    ['x/a', 'x/a'],
    ['x/a (0)', 'x/a (1)']
  ]
])('tells %j apart', (paths, names) => {
  const sessions = paths.map((path, id) => notebook(String(id), path));
  expect([...kernelNames(sessions).values()]).toEqual(names);
});

it('names a kernel after its first notebook, or else its console', () => {
  const console = id => ({
    type: 'console',
    name: 'Console 1',
    kernel: { id }
  });
  const sessions = [
    console('k'),
    notebook('k', 'a'),
    notebook('k', 'b'),
    console('c')
  ];
  expect(Object.fromEntries(kernelNames(sessions))).toEqual({
    k: 'a',
    c: 'Console 1'
  });
});
