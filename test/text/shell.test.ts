import { expect, test } from 'vitest';

import { programForShell } from '../../src/text/shell';

test.each([
  ['/env/bin/python3.12', '/env/bin/python3.12'],
  ["/it's $HOME/python", `'/it'"'"'s $HOME/python'`],
  ['C:\\Users\\Иван\\python.exe', 'C:\\Users\\Иван\\python.exe'],
  [
    'C:\\Program Files (x86)\\R&D\\python.exe',
    'C:\\"Program Files (x86)"\\"R&D"\\python.exe'
  ],
  ['\\\\host\\a share\\python.exe', '\\\\host\\"a share"\\python.exe']
])('%s is typed as %s', (path, typed) => {
  expect(programForShell(path)).toBe(typed);
});
