/** Finding NVIDIA's libraries. Nothing is loaded. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

import type { Installation } from '../../protocol/installation';
import type { CudaMajor, ICudaSet } from '../../system/nvidia';
import {
  type CudaPart,
  cudaSetsIn,
  type ICudaPlace,
  isOfCuda,
  WHEEL_PARTS
} from '../common/cuda-sets';
import { neededLibraries } from './elf';
import {
  findLibrary,
  firstLibrary,
  loaderPath,
  systemLibraryFolders
} from './libraries';

const CUDA_FILE = /^lib(cublas|cusolver|cusparse|cudss|nvJitLink|nvrtc)/;
/** The libraries whose sonames end in the version of CUDA. */
const VERSIONED_FILE = /^lib(?:cublas|cublasLt|nvJitLink|nvrtc)\.so\.(\d+)/;
const FIRST_DRIVER_FOR_CUDA_13 = 580;

/** A stub is taken only when there is nothing else, so that it can be named as the cause. */
export function findDriverLibrary(name: string): string | null {
  const folders = [
    ...systemLibraryFolders(new RegExp(`^${name.replaceAll('.', '\\.')}$`)),
    '/usr/lib/wsl/lib'
  ];
  const paths = (some: string[]): string[] =>
    some.map(each => join(each, name));
  return (
    firstLibrary(paths(folders.filter(each => !isStubs(each)))) ??
    firstLibrary(paths(folders.filter(isStubs)))
  );
}

/** Whether the version in the name of the driver's file, if it has one, is too old for CUDA 13. */
export function predatesCuda13(driver: string): boolean {
  const version = /\.so\.(\d{3,})\./.exec(basename(resolved(driver)))?.[1];
  return Number(version) < FIRST_DRIVER_FOR_CUDA_13;
}

/** Every set that has a cuBLAS: the most complete first, then in the order of the search. */
export function findCudaSets({
  prefixes,
  packageFolders
}: Installation): ICudaSet[] {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX } = process.env;
  const system = systemLibraryFolders(CUDA_FILE);
  // cuDSS is no part of the toolkit. NVIDIA's system packages give it a folder for each version of CUDA.
  const systemCudss = (major: number): string[] => [
    ...system.map(folder => join(folder, 'libcudss', String(major))),
    ...system
  ];
  const isSet = (each?: string): each is string => Boolean(each);
  const places: ICudaPlace[] = [
    { folders: loaderPath },
    ...packageFolders.map(folder => ({
      folders: (major: CudaMajor) =>
        [...(major === 12 ? WHEEL_PARTS : []), `cu${major}`].map(part =>
          join(folder, 'nvidia', part, 'lib')
        )
    })),
    ...[...prefixes, CONDA_PREFIX]
      .filter(isSet)
      .map(prefix => ({ folders: () => [join(prefix, 'lib')] })),
    ...[
      ...[CUDA_HOME, CUDA_PATH, '/usr/local/cuda']
        .filter(isSet)
        .map(toolkit => [join(toolkit, 'lib64')]),
      // The loader may know several toolkits, so one that is whole comes before a gathering.
      ...system.map(folder => [folder]),
      system
    ].map(folders => ({ folders: () => folders, cudssFolders: systemCudss }))
  ];
  return cudaSetsIn(places, { find, builtinsOf });
}

function builtinsOf(nvrtc: string, major: CudaMajor): string | null {
  return findLibrary(new RegExp(`^libnvrtc-builtins\\.so\\.${major}\\.\\d+$`), [
    dirname(resolved(nvrtc)),
    dirname(nvrtc)
  ]);
}

function versionsOf(part: CudaPart, major: CudaMajor): number[] {
  const own: Partial<Record<CudaPart, number[]>> = {
    cusolver: [major - 1],
    cusparse: [12],
    cudss: [1, 0]
  };
  return own[part] ?? [major];
}

function find(
  part: CudaPart,
  folders: string[],
  major: CudaMajor
): string | null {
  const names = versionsOf(part, major).map(each => `lib${part}.so.${each}`);
  return firstLibrary(
    folders
      .filter(each => !isStubs(each))
      .flatMap(folder => names.map(name => join(folder, name)))
      .filter(
        path =>
          existsSync(path) &&
          isOfCuda(major, neededLibraries(path), VERSIONED_FILE)
      )
  );
}

/** The file may have gone since it was found. */
function resolved(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function isStubs(folder: string): boolean {
  return basename(folder) === 'stubs';
}
