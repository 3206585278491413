/** The parts of the Windows platform that call nothing of Windows. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';

import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';

import { splitCommandLine } from '../../src/platform/windows/command-line';
import { libraries } from '../../src/platform/windows/libraries';
import { importedLibraries } from '../../src/platform/windows/pe';
import { crashOf } from '../../src/platform/windows/processes';

let root;

beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'windows-'));
  ['PATH', 'CUDA_HOME', 'CUDA_PATH', 'CONDA_PREFIX'].forEach(name =>
    vi.stubEnv(name, '')
  );
});
afterEach(() => {
  vi.unstubAllEnvs();
  fs.rmSync(root, { recursive: true });
});

/** A DLL of one section, which holds its table of imports. */
function dll(path, imports = [], machine = 0x8664) {
  const bytes = Buffer.alloc(2048);
  bytes.writeUInt32LE(64, 60);
  bytes.write('PE', 64);
  [
    [4, machine],
    [6, 1],
    [20, 240]
  ].forEach(([at, value]) => bytes.writeUInt16LE(value, 64 + at));
  [
    [144, 0x1000],
    [272, 1024],
    [276, 0x1000],
    [284, 1024]
  ].forEach(([at, value]) => bytes.writeUInt32LE(value, 64 + at));
  imports.forEach((name, i) => {
    bytes.writeUInt32LE(0x1200 + 64 * i, 1024 + 20 * i + 12);
    bytes.write(name, 1536 + 64 * i);
  });
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.writeFileSync(join(root, path), bytes);
  return join(root, path);
}

const sets = () =>
  libraries.findCudaSets({
    prefixes: [root],
    packageFolders: [join(root, 'site')]
  });

test("it reads the imports of koffi's own DLL, and of no damaged one", () => {
  const real = join(
    __dirname,
    '../../python/linalg_bridge/bundle/node_modules/@koromix/koffi-win32-x64/win32_x64/koffi.node'
  );
  expect(importedLibraries(real).map(each => each.toLowerCase())).toContain(
    'kernel32.dll'
  );
  fs.writeFileSync(
    join(root, 'cut.dll'),
    fs.readFileSync(real).subarray(0, 700)
  );
  expect(importedLibraries(join(root, 'cut.dll'))).toEqual([]);
});

test("it finds both versions' wheels, each library after what it needs", () => {
  for (const file of [
    'cublas/bin/cublas64_12',
    'cublas/bin/cublasLt64_12',
    'cusolver/bin/cusolver64_11',
    'cusparse/bin/cusparse64_12',
    'nvjitlink/bin/nvJitLink_120_0',
    'cu12/bin/cudss64_0',
    'cu13/bin/x86_64/cublas64_13',
    'cu13/bin/cudss64_1'
  ]) {
    dll(`site/nvidia/${file}.dll`);
  }
  const [twelve, thirteen] = sets();
  expect(twelve.libraries.cusolver.map(each => basename(each, '.dll'))).toEqual(
    [
      'cublasLt64_12',
      'cublas64_12',
      'nvJitLink_120_0',
      'cusparse64_12',
      'cusolver64_11'
    ]
  );
  expect(thirteen.libraries.cudss.map(each => relative(root, each))).toEqual([
    'site/nvidia/cu13/bin/x86_64/cublas64_13.dll',
    'site/nvidia/cu13/bin/cudss64_1.dll'
  ]);
});

test.each([
  'Library/bin',
  'Library/bin/x64',
  'toolkit/bin',
  'toolkit/bin/x64',
  'on path'
])('in %s it passes over a library for the other version of CUDA', folder => {
  vi.stubEnv('CUDA_PATH', join(root, 'toolkit'));
  vi.stubEnv('PATH', `relative;"${join(root, 'on path')}"`);
  const cublas = dll(`${folder}/cublas64_12.dll`);
  dll(`${folder}/cudss64_0.dll`, ['KERNEL32.dll', 'cublas64_13.dll']);
  expect(sets().map(each => each.libraries)).toEqual([{ cublas: [cublas] }]);
});

test('NVML is in System32, or else where older drivers put it', () => {
  vi.stubEnv('SystemRoot', join(root, 'Windows'));
  vi.stubEnv('ProgramFiles', join(root, 'Programs'));
  const find = () => libraries.findDriverLibrary(libraries.NVML_FILE);
  expect(find()).toBeNull();
  expect(dll('Programs/NVIDIA Corporation/NVSMI/nvml.dll')).toBe(find());
  expect(dll('Windows/System32/nvml.dll')).toBe(find());
});

test('a 32-bit MKL is passed over', () => {
  const name = { stem: 'mkl_rt' };
  dll('Library/bin/mkl_rt.2.dll', [], 0x14c);
  const wanted = dll('elsewhere/mkl_rt.3.dll');
  vi.stubEnv('PATH', dirname(wanted));
  expect(
    libraries.findLibraryIn(name, libraries.libraryFolders(name, [root]))
  ).toBe(wanted);
});

test('a command line splits into the arguments that were quoted into it', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'я', ' ', '"', '\\') });
  const quoted = text =>
    /^[^ "]+$/.test(text)
      ? text
      : `"${text.replace(/(\\*)("|$)/g, (_, run, quote) => run + run + (quote && '\\"'))}"`;
  fc.assert(
    fc.property(fc.array(word), words => {
      expect(splitCommandLine(words.map(quoted).join(' '))).toEqual(words);
    }),
    { seed: 1, numRuns: 500 }
  );
});

test.each([
  [3221225477, 'an access violation'],
  [-1073741571, 'a stack overflow'],
  [0xc0000409, 'status 0xC0000409'],
  [1, null],
  [0xffffffff, null]
])("a worker's exit code %i is %s", (code, crash) => {
  expect(crashOf(code)).toBe(crash);
});
