/** Finding NVIDIA's libraries. Nothing is loaded. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

import type { Installation } from '../../protocol/installation';
import type { CudaMajor, ICudaSet } from '../../system/nvidia';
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
  const wheelParts = [
    'cublas',
    'cusolver',
    'cusparse',
    'nvjitlink',
    'cuda_nvrtc'
  ];
  const sets = (
    where: (major: number) => string[],
    whereCudss: (major: number) => string[] = () => []
  ): ICudaSet[] =>
    ([13, 12] as const).flatMap(
      major => setIn(where(major), whereCudss(major), major) ?? []
    );
  const system = systemLibraryFolders(CUDA_FILE);
  // cuDSS is no part of the toolkit. NVIDIA's system packages give it a folder for each version of CUDA.
  const systemCudss = (major: number): string[] => [
    ...system.map(folder => join(folder, 'libcudss', String(major))),
    ...system
  ];
  const isSet = (each?: string): each is string => Boolean(each);
  return [
    ...sets(loaderPath),
    ...packageFolders.flatMap(folder =>
      sets(major =>
        [...(major === 12 ? wheelParts : []), `cu${major}`].map(part =>
          join(folder, 'nvidia', part, 'lib')
        )
      )
    ),
    ...[...prefixes, CONDA_PREFIX]
      .filter(isSet)
      .flatMap(prefix => sets(() => [join(prefix, 'lib')])),
    ...[CUDA_HOME, CUDA_PATH, '/usr/local/cuda']
      .filter(isSet)
      .flatMap(toolkit => sets(() => [join(toolkit, 'lib64')], systemCudss)),
    // The loader may know several toolkits, so one that is whole comes before a gathering.
    ...system.flatMap(folder => sets(() => [folder], systemCudss)),
    ...sets(() => system, systemCudss)
  ].sort(
    (a, b) => Object.keys(b.libraries).length - Object.keys(a.libraries).length
  );
}

/** `null` if the folders hold no cuBLAS. */
function setIn(
  folders: string[],
  cudssFolders: string[],
  major: CudaMajor
): ICudaSet | null {
  const cublas = find([`libcublas.so.${major}`], folders, major);
  if (!cublas) {
    return null;
  }
  /** What a library needs is best taken from its own folder. */
  const near = (path: string, ...names: string[]): string[] =>
    names.flatMap(
      name => find([name], [dirname(path), ...folders], major) ?? []
    );
  const blas = [...near(cublas, `libcublasLt.so.${major}`), cublas];
  const [cusolver] = near(cublas, `libcusolver.so.${major - 1}`);
  const [cusparse] = near(cusolver ?? cublas, 'libcusparse.so.12');
  const sparse = cusparse
    ? [...near(cusparse, `libnvJitLink.so.${major}`), cusparse]
    : [];
  const cudss = find(
    ['libcudss.so.1', 'libcudss.so.0'],
    [...folders, ...cudssFolders],
    major
  );
  const nvrtc =
    near(cublas, `libnvrtc.so.${major}`).at(0) ??
    find([`libnvrtc.so.${major}`], cudssFolders, major);
  return {
    major,
    libraries: {
      cublas: blas,
      ...(cusolver && { cusolver: [...blas, ...sparse, cusolver] }),
      ...(cusparse && { cusparse: sparse }),
      ...(cudss && { cudss: [...blas, cudss] })
    },
    compiler: nvrtc ? [...builtinsOf(nvrtc, major), nvrtc] : []
  };
}

function builtinsOf(nvrtc: string, major: CudaMajor): string[] {
  const found = findLibrary(
    new RegExp(`^libnvrtc-builtins\\.so\\.${major}\\.\\d+$`),
    [dirname(resolved(nvrtc)), dirname(nvrtc)]
  );
  return found ? [found] : [];
}

/** One soname can serve several versions of CUDA. What a file links to tells which is its own. */
function find(
  names: string[],
  folders: string[],
  major: CudaMajor
): string | null {
  const isOfThisCuda = (path: string): boolean =>
    neededLibraries(path).every(
      name => Number(VERSIONED_FILE.exec(name)?.[1] ?? major) === major
    );
  return firstLibrary(
    folders
      .filter(each => !isStubs(each))
      .flatMap(folder => names.map(name => join(folder, name)))
      .filter(path => existsSync(path) && isOfThisCuda(path))
  );
}

/** The file may have gone since it was found. */
function resolved(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function isStubs(folder: string): boolean {
  return basename(folder) === 'stubs';
}
