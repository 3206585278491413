/** Gathering NVIDIA's libraries into sets that belong together. Nothing is loaded. */
import { dirname } from 'node:path';

import type { CudaMajor, ICudaSet } from '../../system/nvidia';

export type CudaPart =
  | 'cublas'
  | 'cublasLt'
  | 'cusolver'
  | 'cusparse'
  | 'cudss'
  | 'nvJitLink'
  | 'nvrtc';

/** How a system names and tells apart these libraries. */
export interface ICudaFiles {
  /** The first in these folders that is for this version of CUDA, and that would load. */
  find(part: CudaPart, folders: string[], major: CudaMajor): string | null;
  builtinsOf(nvrtc: string, major: CudaMajor): string | null;
}

/** Where one installation may be. */
export interface ICudaPlace {
  folders: (major: CudaMajor) => string[];
  /** cuDSS is no part of the toolkit, and may lie apart. */
  cudssFolders?: (major: CudaMajor) => string[];
}

/** The folders of the wheels for CUDA 12, which has one for each library. */
export const WHEEL_PARTS = [
  'cublas',
  'cusolver',
  'cusparse',
  'nvjitlink',
  'cuda_nvrtc'
];

/** One name can serve several versions of CUDA. What a file links to tells which is its own. */
export function isOfCuda(
  major: CudaMajor,
  linked: string[],
  versioned: RegExp
): boolean {
  return linked.every(
    name => Number(versioned.exec(name)?.[1] ?? major) === major
  );
}

export function cudaSetsIn(
  places: ICudaPlace[],
  files: ICudaFiles
): ICudaSet[] {
  return places
    .flatMap(place =>
      ([13, 12] as const).flatMap(major => setIn(place, major, files) ?? [])
    )
    .sort(
      (a, b) =>
        Object.keys(b.libraries).length - Object.keys(a.libraries).length
    );
}

/** `null` if the place holds no cuBLAS. */
function setIn(
  place: ICudaPlace,
  major: CudaMajor,
  files: ICudaFiles
): ICudaSet | null {
  const folders = place.folders(major);
  const cublas = files.find('cublas', folders, major);
  if (!cublas) {
    return null;
  }
  const cudssFolders = place.cudssFolders?.(major) ?? [];
  /** What a library needs is best taken from its own folder. */
  const near = (path: string, part: CudaPart): string[] =>
    [files.find(part, [dirname(path), ...folders], major) ?? []].flat();
  const blas = [...near(cublas, 'cublasLt'), cublas];
  const [cusolver] = near(cublas, 'cusolver');
  const [cusparse] = near(cusolver ?? cublas, 'cusparse');
  const sparse = cusparse ? [...near(cusparse, 'nvJitLink'), cusparse] : [];
  const cudss = files.find('cudss', [...folders, ...cudssFolders], major);
  const nvrtc =
    near(cublas, 'nvrtc').at(0) ?? files.find('nvrtc', cudssFolders, major);
  return {
    major,
    libraries: {
      cublas: blas,
      ...(cusolver && { cusolver: [...blas, ...sparse, cusolver] }),
      ...(cusparse && { cusparse: sparse }),
      ...(cudss && { cudss: [...blas, cudss] })
    },
    compiler: nvrtc ? [files.builtinsOf(nvrtc, major) ?? [], nvrtc].flat() : []
  };
}
