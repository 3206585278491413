/** The GPU kit as a machine with no Node, IPython or Jupyter gets it, on the simulated GPU. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';

import { expect, test } from '@playwright/test';

import { Environment, newFolder, root, run } from './environment';

const ARCHIVE = join(root, 'dist/gpu-kit.tar.xz');

let environment, kit, simulator;

test.describe.configure({ mode: 'serial' });

test.beforeAll(() => {
  environment = Environment.venv();
  fs.rmSync(join(environment.bin, 'node'));
  environment.install(['numpy', 'scipy', 'threadpoolctl', 'pytest']);
  kit = join(newFolder('a node'), 'gpu-kit');
  run(['tar', '-xf', ARCHIVE, '-C', join(kit, '..')]);
  const printed = run([
    ...[process.execPath, join(root, 'scripts/simulated-gpu.mjs')],
    ...[process.execPath, '-p', 'JSON.stringify(process.env)']
  ]);
  const { LD_LIBRARY_PATH, SIMULATED_GPU_BLAS } = JSON.parse(printed);
  simulator = { LD_LIBRARY_PATH, SIMULATED_GPU_BLAS };
});

function start(words, variables = {}) {
  const folder = newFolder('run');
  const child = spawn(join(kit, 'run'), [...words, 'the results'], {
    cwd: folder,
    env: {
      PATH: environment.bin,
      HOME: folder,
      SIMULATED_GPU_STATE: join(folder, 'state'),
      SIMULATED_GPU_LOG: join(folder, 'events'),
      ...simulator,
      ...variables
    }
  });
  let printed = '';
  child.stdout.on('data', data => (printed += data));
  child.stderr.on('data', data => (printed += data));
  const read = name => fs.readFileSync(join(folder, name), 'utf8');
  const results = () => JSON.parse(read('the results/results.json'));
  const ended = once(child, 'close').then(([status]) => ({
    ...{ status, printed, folder, read },
    results: results()
  }));
  return { child, results, ended };
}

const runKit = (words, variables) => start(words, variables).ended;

function checks({ parts }, pattern = /./) {
  return parts
    .flatMap(part => part.checks)
    .filter(({ name }) => pattern.test(name));
}

function outcomes(list) {
  return [...new Set(list.map(each => each.outcome))].sort();
}

/** The processes that still run one of the kit's programs, or have its packages. */
function leftRunning() {
  return fs.readdirSync('/proc').filter(pid => {
    try {
      return fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(kit);
    } catch {
      return false;
    }
  });
}

test('it passes, says that the GPU was simulated, and skips what is absent', async () => {
  expect(fs.statSync(ARCHIVE).size).toBeLessThanOrEqual(56 * 2 ** 20);
  expect(() => environment.run(['python', '-c', 'import IPython'])).toThrow();

  const { status, printed, results, folder, read } = await runKit(['--quick']);
  expect(status, printed).toBe(0);
  expect(printed).toContain('PASSED on the simulated GPU');
  expect(results).toMatchObject({
    outcome: 'passed',
    simulated: true,
    speed: null
  });
  expect(outcomes(results.parts)).toEqual(['passed']);
  for (const pattern of [
    /a gpu cell solves/,
    /\[cuda, /,
    /stories: .*\[plain allocations\]/,
    /ten thousand products/,
    /speed: a call is timed/
  ]) {
    expect(outcomes(checks(results, pattern)), `${pattern}`).toEqual([
      'passed'
    ]);
  }
  const absent = checks(results, /\[(mkl|torch|jax|cupy)|jaxs|nvidia smi/);
  expect(outcomes(absent)).toEqual(['skipped']);
  expect(
    absent.every(each => /not (installed|on the PATH)/.test(each.detail))
  ).toBe(true);
  expect(read('the results/results.json')).not.toMatch(/"(timing|rates)"/);
  expect(read('events')).not.toMatch(/\t(violation|leak)\t/);
  expect(fs.readdirSync(folder).sort()).toEqual([
    'events',
    'state',
    'the results'
  ]);
  await expect.poll(leftRunning).toEqual([]);
});

test('with no cuDSS, sparse solves are only iterated', async () => {
  const libraries = newFolder('libraries');
  fs.cpSync(simulator.LD_LIBRARY_PATH.split(delimiter)[0], libraries, {
    recursive: true,
    filter: path => !path.includes('libcudss')
  });
  const { status, printed, results } = await runKit(
    ['--quick', '--only', 'operations'],
    {
      LD_LIBRARY_PATH: libraries
    }
  );
  expect(status, printed).toBe(0);
  expect(results.parts.map(part => part.name)).toEqual([
    'machine',
    'operations'
  ]);
  expect(
    outcomes(checks(results, /\[cuda, sparse solve \((general|positive)/))
  ).toEqual(['skipped']);
  expect(outcomes(checks(results, /\[cuda, .*multigrid/))).toEqual(['passed']);
  expect(outcomes(checks(results, /\[cuda, solve/))).toEqual(['passed']);
});

test('the stories and the panel follow a framework and nvidia-smi', async () => {
  const standIns = join(__dirname, 'stand-ins');
  const programs = newFolder('programs');
  fs.writeFileSync(
    join(programs, 'nvidia-smi'),
    `#!/bin/sh\nexec '${root}/.venv/bin/python' -I '${standIns}/nvidia_smi.py' "$@"\n`,
    { mode: 0o755 }
  );
  const { status, printed, results } = await runKit(
    ['--only=stories', '--only=panel'],
    {
      PATH: [environment.bin, programs].join(delimiter),
      PYTHONPATH: standIns
    }
  );
  expect(status, printed).toBe(0);
  const followed = checks(results, /\[torch\]|nvidia smi/);
  expect(followed.map(each => each.outcome).sort()).toEqual([
    ...Array<string>(10).fill('passed'),
    ...Array<string>(3).fill('skipped')
  ]);
});

test('a wrong answer and an abort fail their own checks, and no others', async () => {
  const { status, printed, results } = await runKit(
    ['--quick', '--only', 'operations'],
    {
      SIMULATED_GPU_FAIL: 'cublasZgemm_v2=garbage,cusolverDnDsyevd=abort'
    }
  );
  expect([status, results.outcome]).toEqual([1, 'failed']);
  expect(printed).toContain('FAILED on the simulated GPU');
  const failed = checks(results).filter(each => each.outcome === 'failed');
  expect(failed.map(each => /\[(.*)\]/.exec(each.name)[1])).toEqual([
    'cuda, product, complex128',
    // These form their residuals by a product, and NumPy solves in double precision.
    'cuda, inverse, complex64',
    'cuda, inverse, complex128',
    'cuda, least squares, complex64',
    'cuda, least squares, complex128',
    'cuda, eigh, float64'
  ]);
});

test('a hang costs its own part the rest of its time, and nothing else', async () => {
  const { status, results, read } = await runKit(
    ['--quick', '--minutes=2', '--only=operations', '--only=panel'],
    { SIMULATED_GPU_FAIL: 'cublasDtrsm_v2=hang' }
  );
  expect(status).toBe(1);
  expect(results.parts.map(part => part.outcome)).toEqual([
    'passed',
    'failed',
    'passed'
  ]);
  expect(
    checks(results, /cuda, triangular solve, (float|complex64)/)
  ).toMatchObject([
    { outcome: 'passed' },
    { outcome: 'failed', detail: expect.stringContaining('limit') },
    { outcome: 'skipped' }
  ]);
  expect(read('the results/operations.log')).toContain('in compare');
  await expect.poll(leftRunning).toEqual([]);
});

test('after Python crashes in a check, the next ones still run', async () => {
  const folder = newFolder('crash');
  fs.writeFileSync(
    join(folder, 'sitecustomize.py'),
    'import os, numpy\nnumpy.linalg.inv = lambda a: os.abort()\n'
  );
  const { status, results } = await runKit(
    ['--quick', '--only', 'operations'],
    {
      PYTHONPATH: folder
    }
  );
  expect(status).toBe(1);
  expect(outcomes(checks(results, /inverse/))).toEqual(['failed']);
  expect(checks(results, /inverse/)[0].detail).toContain('SIGABRT');
  expect(outcomes(checks(results, /\[(cuda|openblas), SVD/))).toEqual([
    'passed'
  ]);
});

test('results are written as they come, and an interrupt keeps them', async () => {
  const { child, results, ended } = start(['--quick']);
  await expect(() =>
    expect(results().parts[1].checks).not.toEqual([])
  ).toPass();
  child.kill('SIGINT');
  const seen = await ended;
  expect([seen.status, seen.results.outcome]).toEqual([1, 'incomplete']);
  expect(seen.results.counts).toMatchObject({ failed: 0 });
  await expect.poll(leftRunning).toEqual([]);
});

for (const [lack, variables, words] of [
  ['GPU', { SIMULATED_GPU_COUNT: '0' }, 'No GPU is visible'],
  ['Python', { PATH: '/nowhere' }, 'No python3 on the PATH']
]) {
  test(`with no ${lack}, it fails and says so`, async () => {
    const { status, printed, results } = await runKit(['--quick'], variables);
    expect([status, results.simulated]).toEqual([1, null]);
    expect(printed).toContain(words);
    expect(outcomes(results.parts.slice(1))).toEqual(['skipped']);
  });
}
