import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';

import { chooseSet, runnableSets } from '../../src/backends/cuda/choices';
import { MANIFESTS } from '../../src/backends/manifests';
import { CudaLibraries } from '../../src/bridge/supervision/cuda-libraries';
import {
  findCudaSets,
  findDriverLibrary
} from '../../src/platform/linux/nvidia';

let root: string;

// The loader's cache is the test's own, and its settings are hidden.
vi.mock('../../src/platform/linux/loader-cache', async original => {
  const { cachedLibraries } = await original();
  return {
    cachedLibraries: () => cachedLibraries(join(root, 'jail/etc/ld.so.cache'))
  };
});
vi.mock('node:fs', async original => {
  const real = await original();
  const isHidden = path => /^\/(etc|usr|lib)/.test(path);
  return {
    ...real,
    readdirSync: path => (isHidden(path) ? [] : real.readdirSync(path)),
    existsSync: path => !isHidden(path) && real.existsSync(path)
  };
});
vi.mock('node:child_process', async original => {
  const real = await original();
  return { ...real, spawnSync: vi.fn(real.spawnSync) };
});

beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'libraries-'));
  for (const name of [
    'LD_LIBRARY_PATH',
    'CUDA_HOME',
    'CUDA_PATH',
    'CONDA_PREFIX',
    'MKLROOT'
  ]) {
    vi.stubEnv(name, '');
  }
});
afterEach(() => {
  vi.unstubAllEnvs();
  fs.rmSync(root, { recursive: true });
});

const NOTHING = { prefixes: [], packageFolders: [], openblas: null };
const at = (path: string) => join(root, path);
const onPath = (...folders: string[]) =>
  vi.stubEnv('LD_LIBRARY_PATH', folders.map(at).join(':'));

/** Build an empty library that links to others. */
function library(path: string, ...needs: string[]) {
  fs.mkdirSync(dirname(at(path)), { recursive: true });
  execFileSync('cc', [
    ...['-shared', '-nostdlib', '-o', at(path), '-Wl,--no-as-needed'],
    ...[
      `-Wl,-soname,${basename(path)}`,
      ...needs.map(at),
      '-x',
      'c',
      '/dev/null'
    ]
  ]);
  return at(path);
}

const SPOILERS = {
  'of another class': bytes => (bytes[4] = 1),
  'for another machine': bytes => (bytes[18] ^= 0x80)
};

function foreign(path: string, spoil = SPOILERS['of another class']) {
  const bytes = fs.readFileSync(library(path));
  spoil(bytes);
  fs.writeFileSync(at(path), bytes);
}

/** Run the real `ldconfig` on a copy of some folders, so that it touches nothing else. */
function cache(...folders: string[]) {
  fs.mkdirSync(at('jail/etc'), { recursive: true });
  fs.writeFileSync(at('jail/etc/ld.so.conf'), folders.map(at).join('\n'));
  for (const folder of folders) {
    fs.cpSync(at(folder), join(at('jail'), at(folder)), { recursive: true });
  }
  execFileSync('/sbin/ldconfig', ['-X', '-r', at('jail')]);
}

const locate = (name: string) =>
  MANIFESTS.find(each => each.name === name).locate(NOTHING);
const SEARCHES = [
  ['libcuda.so.1', () => locate('cuda')],
  ['libnvidia-ml.so.1', () => findDriverLibrary('libnvidia-ml.so.1')],
  ['libcublas.so.12', () => findCudaSets(NOTHING)[0]?.libraries.cublas.at(-1)],
  ['libcholmod.so.5', () => locate('suitesparse')],
  ...(process.arch === 'x64' ? [['libmkl_rt.so.2', () => locate('mkl')]] : [])
];

describe.each(SEARCHES)('%s', (name, search) => {
  beforeEach(() => {
    ['first', 'second'].forEach(each => library(`${each}/libumfpack.so.6`));
  });

  test.each(Object.entries(SPOILERS))(
    'a file %s is passed over',
    (_, spoil) => {
      onPath('first', 'second');
      foreign(`first/${name}`, spoil);
      expect(search()).not.toEqual(expect.any(String));
      const right = library(`second/${name}`);
      expect(search()).toBe(right);
    }
  );

  test('a broken link is passed over, but a file that is no library is not', () => {
    onPath('first', 'second');
    const right = library(`second/${name}`);
    fs.symlinkSync('gone', at(`first/${name}`));
    expect(search()).toBe(right);
    fs.writeFileSync(at('first/gone'), 'not a library');
    expect(search()).toBe(at(`first/${name}`));
  });

  test("the loader's cache is read anew when it changes, and comes after the path", () => {
    cache('first');
    expect(search()).not.toEqual(expect.any(String));
    const cached = library(`second/${name}`);
    cache('first', 'second');
    expect(search()).toBe(cached);
    const named = library(`first/${name}`);
    onPath('first');
    expect(search()).toBe(named);
  });
});

test('ldconfig is found with no PATH, and asked once', () => {
  const driver = library('driver/libcuda.so.1');
  cache('driver');
  vi.stubEnv('PATH', '');
  vi.mocked(spawnSync).mockClear();
  SEARCHES.forEach(([, search]) => search());
  expect(locate('cuda')).toBe(driver);
  expect(spawnSync).toHaveBeenCalledTimes(1);
});

test('a stub is taken last', () => {
  onPath('stubs');
  const stub = library('stubs/libcuda.so.1');
  expect(locate('cuda')).toBe(stub);
  const driver = library('driver/libcuda.so.1');
  cache('driver');
  expect(locate('cuda')).toBe(driver);
});

describe('a set of CUDA libraries', () => {
  /** With the sonames and links of the real ones. */
  function toolkit(folder: string, major: number) {
    const blas = `${folder}/libcublas.so.${major}`;
    [blas, `${folder}/libnvJitLink.so.${major}`].forEach(each => library(each));
    library(`${folder}/libcusparse.so.${Math.min(major, 12)}`);
    library(`${folder}/libcusolver.so.${Math.max(major - 1, 11)}`, blas);
    library(`${folder}/libcudss.so.0`, blas);
  }
  const foldersOf = set =>
    new Set(
      Object.values(set.libraries)
        .flat()
        .map(path => basename(dirname(path)))
    );

  test('is never mixed, though the loader knows several', () => {
    [11, 12, 13].forEach(major => toolkit(`cuda${major}`, major));
    cache('cuda11', 'cuda12', 'cuda13');
    for (const folders of [[], ['cuda11', 'cuda13', 'cuda12']]) {
      onPath(...folders);
      const sets = findCudaSets(NOTHING);
      expect(new Set(sets.map(set => set.major))).toEqual(new Set([12, 13]));
      for (const set of sets) {
        expect(foldersOf(set)).toEqual(new Set([`cuda${set.major}`]));
      }
    }
  });

  test('does not fill a gap from another version of CUDA', () => {
    toolkit('cuda11', 11);
    const cublas = library('cuda12/libcublas.so.12');
    onPath('cuda11', 'cuda12');
    expect(findCudaSets(NOTHING)[0].libraries).toEqual({ cublas: [cublas] });
  });

  test('is a whole toolkit before a gathering from two', () => {
    library('older/libcublas.so.12');
    toolkit('newer', 12);
    cache('older', 'newer');
    expect(foldersOf(findCudaSets(NOTHING)[0])).toEqual(new Set(['newer']));
  });

  test("has NVRTC's built-ins before NVRTC", () => {
    library('nvidia/cublas/lib/libcublas.so.12');
    library('nvidia/cuda_nvrtc/lib/libnvrtc-builtins.alt.so.12.9');
    const compiler = ['libnvrtc-builtins.so.12.9', 'libnvrtc.so.12'].map(name =>
      fs.realpathSync(library(`nvidia/cuda_nvrtc/lib/${name}`))
    );
    const [set] = findCudaSets({ ...NOTHING, packageFolders: [root] });
    expect(set.compiler.map(path => fs.realpathSync(path))).toEqual(compiler);
  });
});

describe('the extra to install', () => {
  const extras = (fix: string) => fix.match(/(?<=`)cuda1\d/g)?.join() ?? '';

  test.each([
    ['575.57.08', [], 'cuda12'],
    ['575.57.08', [13], 'cuda12'],
    ['580.65.06', [], 'cuda12,cuda13'],
    ['580.65.06', [12], 'cuda12'],
    ['580.65.06', [13], 'cuda13']
  ])(
    'in the status, for driver %s and cuBLAS %j',
    (version, majors, expected) => {
      onPath('lib');
      fs.symlinkSync(
        library(`lib/libcuda.so.${version}`),
        at('lib/libcuda.so.1')
      );
      majors.forEach(major => library(`lib/libcublas.so.${major}`));
      expect(extras(new CudaLibraries(NOTHING).status([]).at(-1).fix)).toBe(
        expected
      );
    }
  );

  test.each([
    [11, 9, [], ''],
    [12, 9, [], 'cuda12'],
    [12, 9, [13], 'cuda12'],
    [13, 7, [], 'cuda12'],
    [13, 7, [13], 'cuda12'],
    [13, 9, [], 'cuda12,cuda13']
  ])(
    'in a refusal, for a driver of CUDA %d, capability %d and sets %j',
    (major, capability, majors, expected) => {
      const driver = { major, version: `${major}.0` };
      let fix;
      try {
        chooseSet(
          runnableSets(
            majors.map(major => ({ major })),
            driver
          ),
          [{ capability }],
          driver
        );
      } catch (error) {
        fix = error.problem.fix;
      }
      expect(extras(fix)).toBe(expected);
    }
  );
});
