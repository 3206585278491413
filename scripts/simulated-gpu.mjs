/** Run a command with the simulated GPU in place of NVIDIA's libraries. */
import { spawn, spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

import { python, pythonPackage, root, venv } from './project.mjs';

const sources = join(root, 'kernel-bridge', 'simulated-gpu');
const compilerFlags = [
  ...['-std=c11', '-D_GNU_SOURCE', '-O2', '-Wall', '-Wextra', '-Werror'],
  ...['-shared', '-fPIC', '-fvisibility=hidden', '-pthread', `-I${sources}`],
  '-Wl,-rpath,$ORIGIN,--enable-new-dtags,--no-as-needed,-z,defs,-z,nodelete'
];

/** @typedef {{soname: string, folders: string[], needs: string[]}} Library */

/**
 * @param {number} cuda The major version.
 * @returns {Library[]} Each after those that it needs.
 */
function libraries(cuda) {
  const driver = 'libcuda.so.1';
  const cublas = `libcublas.so.${cuda}`;
  return [
    { soname: driver, folders: ['driver', 'ledger'], needs: [] },
    { soname: 'libnvidia-ml.so.1', folders: ['nvml', 'ledger'], needs: [] },
    { soname: cublas, folders: ['cublas', 'compute'], needs: [driver] },
    {
      soname: `libcusolver.so.${cuda - 1}`,
      folders: ['cusolver', 'compute'],
      needs: [driver, cublas]
    },
    {
      soname: 'libcusparse.so.12',
      folders: ['cusparse', 'compute'],
      needs: [driver]
    },
    {
      soname: `libcudss.so.${cuda - 12}`,
      folders: ['cudss', 'compute'],
      needs: [driver, cublas]
    }
  ];
}

/**
 * @param {string} message
 * @param {number} [code]
 * @returns {never}
 */
function fail(message, code = 1) {
  console.error(message);
  process.exit(code);
}

/**
 * Run a program with all its output on stderr, since stdout is the command's.
 *
 * @param {string} program
 * @param {string[]} args
 */
function prepare(program, args) {
  const { status, error } = spawnSync(program, args, {
    stdio: ['ignore', 2, 2]
  });
  if (status !== 0) {
    const reason = error ? `could not run (${error.message})` : 'failed';
    fail(`The simulated GPU was not built: ${program} ${reason}.`);
  }
}

/**
 * @param {Library} library
 * @returns {string[]}
 */
function filesOf({ folders }) {
  return ['common', ...folders].flatMap(folder =>
    fs
      .readdirSync(join(sources, folder))
      .filter(name => /\.[ch]$/.test(name))
      .sort()
      .map(name => join(sources, folder, name))
  );
}

/**
 * Build into a folder named after the sources, which appears whole or not at all.
 *
 * @param {number} cuda
 * @returns {string} The folder.
 */
function build(cuda) {
  const all = libraries(cuda);
  const hash = createHash('sha256').update(
    JSON.stringify([compilerFlags, all])
  );
  all.flatMap(filesOf).forEach(file => hash.update(fs.readFileSync(file)));
  const digest = hash.digest('hex').slice(0, 12);
  const folder = join(sources, 'build', `cuda${cuda}-${digest}`);
  if (fs.existsSync(folder)) {
    return folder;
  }

  console.error(`» Building the simulated GPU for CUDA ${cuda}`);
  const draft = `${folder}.${randomUUID()}`;
  fs.mkdirSync(draft, { recursive: true });
  process.on('exit', () => fs.rmSync(draft, { recursive: true, force: true }));
  for (const library of all) {
    const { soname, needs } = library;
    prepare('cc', [
      ...compilerFlags,
      `-DCUDA_MAJOR=${cuda}`,
      `-DLIBRARY_NAME="${soname.split('.')[0]}"`,
      ...[`-Wl,-soname,${soname}`, '-o', join(draft, soname)],
      ...filesOf(library).filter(file => file.endsWith('.c')),
      ...needs.map(name => join(draft, name)),
      ...['-ldl', '-lm']
    ]);
  }
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another run may have finished the same build first.
    if (!fs.existsSync(folder)) {
      throw error;
    }
  }
  return folder;
}

/** @returns {string | undefined} The OpenBLAS in SciPy's wheel. */
function findBlas() {
  return fs
    .readdirSync(join(venv, 'lib'))
    .map(name => join(venv, 'lib', name, 'site-packages', 'scipy.libs'))
    .filter(folder => fs.existsSync(folder))
    .flatMap(folder => fs.readdirSync(folder).map(name => join(folder, name)))
    .find(path => /openblas[^/]*\.so[^/]*$/.test(path));
}

/**
 * @param {string} folder
 * @param {string | undefined} searchPath
 * @returns {string}
 */
function prepend(folder, searchPath) {
  return searchPath ? folder + delimiter + searchPath : folder;
}

const [program, ...args] = process.argv.slice(2);
const { env } = process;
const cuda = env.SIMULATED_GPU_CUDA || '12';
if (!program) {
  fail('Usage: npm run -s simulated-gpu -- COMMAND [ARGUMENTS]', 2);
}
if (cuda !== '12' && cuda !== '13') {
  fail(`SIMULATED_GPU_CUDA must be 12 or 13, not "${cuda}".`, 2);
}
if (process.platform !== 'linux') {
  fail('The simulated GPU runs only on Linux.');
}
// Whoever names a BLAS brings an environment of their own, as Binder does.
if (
  !env.SIMULATED_GPU_BLAS &&
  ![python, join(pythonPackage, 'bundle')].every(fs.existsSync)
) {
  prepare(process.execPath, [join(root, 'scripts', 'setup.mjs')]);
}

const ownState = join(tmpdir(), `simulated-gpu-${randomUUID()}`);
process.on('exit', () => fs.rmSync(ownState, { force: true }));
const child = spawn(program, args, {
  // Started directly, this script may inherit the INIT_CWD of some other npm command.
  cwd: env.npm_lifecycle_event === 'simulated-gpu' ? env.INIT_CWD : undefined,
  stdio: 'inherit',
  env: {
    ...env,
    npm_lifecycle_event: undefined,
    PATH: prepend(join(venv, 'bin'), env.PATH),
    LD_LIBRARY_PATH: prepend(build(Number(cuda)), env.LD_LIBRARY_PATH),
    SIMULATED_GPU_BLAS: env.SIMULATED_GPU_BLAS || findBlas(),
    SIMULATED_GPU_STATE: env.SIMULATED_GPU_STATE || ownState
  }
});
// A terminal sends Ctrl-C to the command too, which decides what it means.
process.on('SIGINT', () => undefined);
process.on('SIGTERM', () => child.kill('SIGTERM'));
process.on('SIGHUP', () => child.kill('SIGHUP'));
await once(child, 'exit').catch(error =>
  fail(`Cannot run ${program}: ${error.message}`, 127)
);
process.exitCode = child.signalCode
  ? 128 + constants.signals[child.signalCode]
  : (child.exitCode ?? 1);
