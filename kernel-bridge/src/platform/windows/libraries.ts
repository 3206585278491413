/** Finding DLLs where Windows, the wheels, conda and NVIDIA's installers put them. */
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

import type { Installation } from '../../protocol/installation';
import type { CudaMajor, ICudaSet } from '../../system/nvidia';
import {
  type CudaPart,
  cudaSetsIn,
  type ICudaFiles,
  isOfCuda,
  WHEEL_PARTS
} from '../common/cuda-sets';
import { plainDriverFacts } from '../common/defaults';
import { matchingFiles } from '../common/folders';
import type { ILibraries } from '../interface';
import { importedLibraries, isForeign } from './pe';

/** The DLLs whose names hold the version of CUDA. */
const VERSIONED_FILE = /^(?:cublas(?:Lt)?64|nvJitLink|nvrtc64)_(\d\d)/i;

export const libraries: ILibraries = {
  ADVICE: {
    driver: "If this machine has an NVIDIA GPU, install NVIDIA's driver.",
    openblas:
      "Dense calls stay in the kernel, on NumPy's own library. NumPy's wheels from PyPI have OpenBLAS.",
    // Its DLLs' names do not say which version of its interface they have.
    suitesparse: null,
    fastBlas: ''
  },
  DRIVER_FILE: 'nvcuda.dll',
  NVML_FILE: 'nvml.dll',
  LOADER_VARIABLE: 'PATH',
  libraryFolders: (_, prefixes) => [
    ...prefixes.flatMap(prefix => [
      join(prefix, 'Library', 'bin'),
      join(prefix, 'bin')
    ]),
    ...onPath()
  ],
  findLibraryIn({ stem, majors }, folders) {
    const version = majors ? `\\.(${majors.join('|')})` : '(\\.\\d+)?';
    // Of `mkl_rt.dll` and `mkl_rt.3.dll`, either will do.
    return firstLibrary(
      matchingFiles(new RegExp(`^${stem}${version}\\.dll$`, 'i'), folders)
    );
  },
  findDriverLibrary(file) {
    const { SystemRoot, ProgramFiles } = process.env;
    const folders = [
      ...(SystemRoot ? [join(SystemRoot, 'System32')] : []),
      // Older drivers keep NVML here.
      ...(ProgramFiles
        ? [join(ProgramFiles, 'NVIDIA Corporation', 'NVSMI')]
        : [])
    ];
    return firstLibrary(folders.map(folder => join(folder, file)));
  },
  driverFacts: plainDriverFacts,
  predatesCuda13: () => false,
  findCudaSets
};

function findCudaSets({ prefixes, packageFolders }: Installation): ICudaSet[] {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX } = process.env;
  const isSet = (each?: string): each is string => Boolean(each);
  const bins = (root: string): string[] =>
    ['', 'x64', 'x86_64'].map(each => join(root, 'bin', each));
  const path = onPath();
  return cudaSetsIn(
    [
      ...packageFolders.map(folder => ({
        folders: (major: CudaMajor) =>
          [...(major === 12 ? WHEEL_PARTS : []), `cu${major}`].flatMap(part =>
            bins(join(folder, 'nvidia', part))
          )
      })),
      ...[...prefixes, CONDA_PREFIX]
        .filter(isSet)
        .map(prefix => ({ folders: () => bins(join(prefix, 'Library')) })),
      ...[
        ...[CUDA_HOME, CUDA_PATH].filter(isSet).map(bins),
        ...path.map(each => [each])
      ].map(folders => ({ folders: () => folders, cudssFolders: () => path }))
    ],
    CUDA_FILES
  );
}

const CUDA_FILES: ICudaFiles = {
  find: (part, folders, major) =>
    firstLibrary(
      folders
        .flatMap(folder => namesOf(part, major).map(name => join(folder, name)))
        .filter(
          path =>
            existsSync(path) &&
            isOfCuda(major, importedLibraries(path), VERSIONED_FILE)
        )
    ),
  builtinsOf: (nvrtc, major) =>
    firstLibrary(
      matchingFiles(new RegExp(`^nvrtc-builtins64_${major}\\d+\\.dll$`), [
        dirname(nvrtc)
      ])
    )
};

function namesOf(part: CudaPart, major: CudaMajor): string[] {
  return {
    cublas: [`cublas64_${major}.dll`],
    cublasLt: [`cublasLt64_${major}.dll`],
    cusolver: [`cusolver64_${major - 1}.dll`],
    cusparse: ['cusparse64_12.dll'],
    cudss: ['cudss64_1.dll', 'cudss64_0.dll'],
    nvJitLink: [`nvJitLink_${major}0_0.dll`],
    nvrtc: [`nvrtc64_${major}0_0.dll`]
  }[part];
}

function firstLibrary(paths: string[]): string | null {
  return paths.find(path => existsSync(path) && !isForeign(path)) ?? null;
}

function onPath(): string[] {
  return (process.env.PATH ?? '')
    .split(';')
    .map(each => each.replaceAll('"', ''))
    .filter(each => isAbsolute(each));
}
