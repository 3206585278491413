/** The set under test, as `sets.mjs` describes it. */
import { existsSync } from 'node:fs';
import { expect, inject } from 'vitest';

import {
  CUBLAS,
  cudss,
  CUSOLVER,
  CUSPARSE,
  DRIVER
} from '../src/backends/cuda/declarations';
import { cudssVersion } from '../src/backends/cuda/libraries';
import { NVML } from '../src/devices/nvml-declarations';
import { findCudaSets, findDriverLibrary } from '../src/platform/linux/nvidia';
import { parsePrototype } from '../src/system/c-prototype';

export const set = inject('set');
export const COMPUTE_LIBRARIES = [
  'cublas',
  'cusolver',
  'cusparse',
  'cudss'
] as const;

/** A wheel's version is its library's, and then a build number. */
export function pinnedVersion(library: string) {
  const { wheels, major } = set;
  const version =
    wheels[`nvidia-${library}-cu${major}`] ?? wheels[`nvidia-${library}`];
  return version.split('.', 3).join('.');
}

export const cudssAbi = cudssVersion(pinnedVersion('cudss'));

export const DECLARATIONS = {
  driver: DRIVER,
  nvml: NVML,
  cublas: CUBLAS,
  cusolver: CUSOLVER,
  cusparse: CUSPARSE,
  cudss: cudss(cudssAbi)
};

/** What discovery finds in the wheels, leaving out any CUDA that the machine has. */
export function foundSets() {
  return findCudaSets({
    prefixes: [],
    packageFolders: [set.packageFolder],
    openblas: null
  }).filter(({ libraries }) =>
    libraries.cublas.at(-1).startsWith(set.packageFolder)
  );
}

export function needStubs({ skip }) {
  skip(!existsSync(set.stubFolder), "NVIDIA's stubs are not installed");
}

export function needNoDriver({ skip }) {
  skip(findDriverLibrary('libcuda.so.1') !== null, 'this machine has a driver');
}

export function expectExports(library, { prototypes }) {
  const names = prototypes.map(each => parsePrototype(each).name);
  const absent = `${names[0]}_v99`;
  expect([...names, absent].filter(name => !library.exports(name))).toEqual([
    absent
  ]);
}
