/** Run the quick stages, or those named as arguments. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import './setup.mjs';
import { pythonPackage, run } from './project.mjs';

// mypy passes over an excluded folder, but not over its files.
const windows = join(pythonPackage, 'platform/windows');
const windowsModules = readdirSync(windows)
  .filter(name => name.endsWith('.py'))
  .map(name => join(windows, name));

/** @type {Record<string, string[][]>} */
const stages = {
  lint: [
    ['prettier', '--check', '--log-level', 'warn', '.'],
    ['eslint', '--max-warnings', '0', '.'],
    ['stylelint', 'style/**/*.css'],
    ['ruff', 'check'],
    ['ruff', 'format', '--check'],
    ['lint-imports', '--no-cache']
  ],
  types: [
    ['tsc', '--noEmit'],
    ['tsc', '--project', 'kernel-bridge'],
    ['mypy'],
    [
      'mypy',
      '--platform=win32',
      '--cache-dir=.mypy_cache/win32',
      ...windowsModules
    ]
  ],
  vitest: [['vitest', 'run']],
  pytest: [['pytest', '-n2', '--dist=loadfile', '--ignore-glob=*_upstream.py']],
  browser: [['playwright', 'test', '--config', 'ui-tests']],
  demo: [['playwright', 'test', '--config', 'install-tests', '--project=demo']]
};

const QUICK = ['lint', 'types', 'vitest', 'pytest'];

const chosen = process.argv.slice(2);
const unknown = chosen.find(name => !Object.hasOwn(stages, name));
if (unknown) {
  const names = Object.keys(stages).join(', ');
  console.error(`There is no stage "${unknown}". The stages are ${names}.`);
  process.exit(2);
}
for (const name of chosen.length ? chosen : QUICK) {
  for (const [program, ...args] of stages[name]) {
    console.error(`» ${program} ${args.join(' ')}`);
    await run(program, args);
  }
}
