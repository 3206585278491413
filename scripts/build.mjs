/** Build what is out of date, or with `--afresh` all that a package carries. Needs no Python. */
import { join } from 'node:path';

import { labextension, npm, pythonPackage, root, run } from './project.mjs';
import { step } from './step.mjs';

const force = process.argv.includes('--afresh');
const settings = ['package.json', 'package-lock.json', 'tsconfig.base.json'];

await step(
  'Installing npm packages',
  {
    inputs: ['package-lock.json'],
    output: join(root, 'node_modules'),
    stamp: 'npm'
  },
  () => run(...npm('ci', '--include=dev', '--no-audit', '--no-fund'))
);

await step(
  'Building the bridge',
  {
    inputs: [
      ...settings,
      'kernel-bridge/src',
      'scripts/build-bridge.mjs',
      'scripts/third-party.mjs'
    ],
    output: join(pythonPackage, 'bundle'),
    stamp: 'bridge',
    force
  },
  () => run(...npm('run', '-s', 'build:bridge'))
);

await step(
  'Building the JupyterLab extension',
  {
    inputs: [
      ...settings,
      ...['src', 'style', 'schema', 'tsconfig.json'],
      ...['kernel-bridge/src/protocol', 'kernel-bridge/src/failures/catalogue']
    ],
    output: labextension,
    stamp: 'extension',
    force
  },
  () => run(...npm('run', '-s', 'build:extension'))
);
