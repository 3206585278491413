/** Test on PyTorch and the other libraries that are too large for `.venv`. Arguments go to pytest. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import './setup.mjs';
import { root, run } from './project.mjs';
import { step } from './step.mjs';

const prefix = join(root, '.frameworks');
const python = join(prefix, 'bin', 'python');

await step(
  'Installing PyTorch and its peers into .frameworks',
  { inputs: ['pyproject.toml'], output: python, stamp: 'frameworks' },
  async () => {
    // PyPI's PyTorch brings 5 GB of CUDA with it.
    await run('micromamba', [
      ...['create', '--yes', '--quiet', '--prefix', prefix],
      ...['--override-channels', '--channel', 'conda-forge'],
      ...['python=3.12', 'pytorch-cpu', 'pip>=25.1']
    ]);
    const install = ['-m', 'pip', 'install', '--quiet'];
    // That NumPy is built on MKL, and a diagnosis of rank needs OpenBLAS.
    await run(python, [...install, '--ignore-installed', 'numpy']);
    await run(python, [...install, '--group', 'frameworks', '--editable', '.']);
  }
);

// The tests would skip without it.
await run(python, ['-c', 'import torch']);
const tests = 'kernel-bridge/python/tests';
const ofTorch = readdirSync(join(root, tests, 'libraries'))
  .filter(name => name.startsWith('test_torch_'))
  .map(name => `${tests}/libraries/${name}`);
await run(python, [
  ...['-m', 'pytest', '-n2', '--dist=loadfile'],
  ...[`${tests}/failures/test_framework_fixes.py`, ...ofTorch],
  `${tests}/test_docs.py::test_the_examples_run[docs/pytorch.md]`,
  ...process.argv.slice(2)
]);
