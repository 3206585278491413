/** Write `dist/gpu-kit.tar.xz`: Node, the package and the GPU checks, for a machine with no network. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

import { build } from 'esbuild';

import './setup.mjs';
import { python, root, run } from './project.mjs';
import { step } from './step.mjs';

const MOST_BYTES = 56 * 2 ** 20;
/** They keep their places, so that each finds the others as in a checkout. */
const SOURCES = [
  'gpu-kit/checks',
  'python/linalg_bridge',
  ...[
    ...['conftest', 'dense_calls', 'fidelity', 'gpus', 'real_kernel'],
    ...['simulation', 'sparse_matrices', 'support', 'libraries/test_fidelity'],
    ...['gpu/test_gpu', 'gpu/test_gpu_fidelity', 'gpu/test_gpu_threads'],
    ...['meshes', 'gpu/test_gpu_multigrid']
  ].map(name => `python/tests/${name}.py`)
];
/** By the oldest Python that each serves. pyzmq alone has one wheel for 3.11 and another for the rest. */
const PACKAGES = {
  3.11: ['hypothesis', 'ipykernel', 'pytest', 'typing-extensions'],
  3.12: ['pyzmq']
};
/** Up to the glibc that Node itself needs. */
const PLATFORMS = ['2014', '_2_24', '_2_26', '_2_27', '_2_28'];
const ON_EVERY_LINUX = /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/;

const cache = join(root, 'node_modules/.cache/gpu-kit');
const vendor = join(cache, 'vendor');
const kit = join(cache, 'gpu-kit');
const archive = join(root, 'dist/gpu-kit.tar.xz');

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`The GPU kit was not built. ${message}`);
  process.exit(1);
}

/**
 * @param {string} program
 * @param {string[]} args
 */
function printedBy(program, ...args) {
  return execFileSync(program, args, { cwd: root, encoding: 'utf8' });
}

/** At the versions that the tests run with. */
async function fetchPackages() {
  fs.rmSync(cache, { recursive: true, force: true });
  fs.mkdirSync(cache, { recursive: true });
  const pins = join(cache, 'pins.txt');
  const pip = ['-m', 'pip'];
  fs.writeFileSync(pins, printedBy(python, ...pip, 'list', '--format=freeze'));
  for (const [version, names] of Object.entries(PACKAGES)) {
    await run(python, [
      ...[...pip, 'install', '--quiet', '--no-compile', '--constraint', pins],
      ...['--only-binary=:all:', `--python-version=${version}`],
      ...PLATFORMS.map(each => `--platform=manylinux${each}_x86_64`),
      ...['--target', join(vendor, `from-${version}`), ...names]
    ]);
  }
}

/** This Node, with its licence and whatever libraries it keeps beside itself, as conda's does. */
function copyNode() {
  const prefix = join(dirname(process.execPath), '..');
  const beside = `${dirname(process.execPath)}/../lib/`;
  const needs = printedBy('ldd', process.execPath).matchAll(
    /(\S+) => (.+) \(/g
  );
  for (const [, name, path] of needs) {
    if (path.startsWith(beside)) {
      fs.cpSync(path, join(kit, 'lib', name), { dereference: true });
    } else if (!ON_EVERY_LINUX.test(name)) {
      fail(`This Node needs ${name}. Use one from nodejs.org or conda-forge.`);
    }
  }
  fs.cpSync(process.execPath, join(kit, 'bin/node'));
  const licence = ['LICENSE', 'share/doc/nodejs/LICENSE']
    .map(each => join(prefix, each))
    .find(fs.existsSync);
  fs.writeFileSync(
    join(kit, 'bin/node.LICENSE'),
    licence
      ? fs.readFileSync(licence)
      : `https://github.com/nodejs/node/blob/${process.version}/LICENSE\n`
  );
}

/**
 * @param {string} source
 * @param {string} target From the kit's top folder.
 */
function copy(source, target) {
  // The browser's code, a debugger, an editor's type stubs, and koffi for other platforms.
  const unused =
    /^(__pycache__|labextension|debugpy.*|typeshed|koffi-(?!linux-x64)\w+-\w+)$/;
  fs.cpSync(source, join(kit, target), {
    recursive: true,
    filter: path => !unused.test(basename(path))
  });
}

if (process.platform !== 'linux' || process.arch !== 'x64') {
  fail('It carries this Node, so it is built on Linux on x86-64.');
}
await step(
  "Fetching the GPU kit's Python packages",
  {
    inputs: ['pyproject.toml', 'scripts/gpu-kit.mjs'],
    output: vendor,
    stamp: 'gpu-kit'
  },
  fetchPackages
);

console.error('» Packing the GPU kit');
fs.rmSync(kit, { recursive: true, force: true });
copyNode();
copy(vendor, 'vendor');
copy(join(root, 'LICENSE'), 'LICENSE');
copy(join(root, 'kernel-bridge/gpu-kit/run'), 'run');
for (const path of SOURCES.map(each => join('kernel-bridge', each))) {
  copy(join(root, path), path);
}
await build({
  entryPoints: [join(root, 'kernel-bridge/gpu-kit/src/main.ts')],
  outfile: join(kit, 'kit.cjs'),
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning'
});
const { version } = JSON.parse(
  fs.readFileSync(join(root, 'package.json'), 'utf8')
);
const commit = fs.existsSync(join(root, '.git'))
  ? printedBy('git', 'describe', '--always', '--dirty')
  : '';
fs.writeFileSync(join(kit, 'VERSION'), `${version} ${commit}`);

const draft = join(cache, basename(archive));
await run(
  'tar',
  ['-cJf', draft, '--owner=0', '--group=0', '-C', cache, 'gpu-kit'],
  {
    XZ_OPT: '-T0'
  }
);
const { size } = fs.statSync(draft);
const inWords = `${(size / 2 ** 20).toFixed(1)} MiB`;
if (size > MOST_BYTES) {
  fail(`It has ${inWords}, and the limit is ${MOST_BYTES / 2 ** 20}.`);
}
fs.cpSync(draft, archive);
fs.rmSync(draft);
console.log(`dist/gpu-kit.tar.xz, ${inWords}`);
