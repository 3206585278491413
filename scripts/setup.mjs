/** Bring the checkout up to date: the build, and `.venv`. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join, relative } from 'node:path';

import './build.mjs';
import {
  inVenv,
  labextension,
  python,
  pythonPackage,
  root,
  run,
  venv
} from './project.mjs';
import { step } from './step.mjs';

const installed = join(
  venv,
  'share/jupyter/labextensions/jupyterlab-linalg-bridge'
);

/** @returns {string} */
function findPython() {
  const names = [
    'python3',
    'python',
    'py',
    'python3.14',
    'python3.13',
    'python3.12',
    'python3.11'
  ];
  const test = 'import sys, venv; sys.exit(sys.version_info < (3, 11))';
  const found = (process.env.PYTHON ? [process.env.PYTHON] : names).find(
    name => spawnSync(name, ['-c', test]).status === 0
  );
  if (!found) {
    console.error(
      'Python 3.11 or later was not found. Put it on the PATH, or name it in PYTHON.'
    );
    process.exit(1);
  }
  return found;
}

await step(
  'Installing Python packages into .venv',
  {
    inputs: ['pyproject.toml', 'jupyter-config'],
    output: python,
    stamp: 'python'
  },
  async () => {
    // Were it a link, pip would uninstall the build through it.
    fs.rmSync(installed, { recursive: true, force: true });
    if (!fs.existsSync(inVenv('pip'))) {
      await run(findPython(), ['-m', 'venv', '--clear', venv]);
    }
    const install = ['-m', 'pip', 'install', '--quiet'];
    await run(python, [...install, 'pip>=25.1']);
    await run(python, [...install, '--group', 'dev', '--editable', '.[mkl]']);
  }
);

await step(
  'Copying the extension into .venv',
  {
    inputs: [relative(root, labextension), 'pyproject.toml', 'jupyter-config'],
    output: installed,
    stamp: 'copy'
  },
  async () => {
    fs.rmSync(installed, { recursive: true, force: true });
    fs.cpSync(labextension, installed, { recursive: true });
  }
);

// As pip does for a wheel. Where Python may not write bytecode, each kernel would compile it anew.
await run(python, ['-m', 'compileall', '-q', pythonPackage]);
