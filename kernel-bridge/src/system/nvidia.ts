/** NVIDIA's compute libraries, on any system. */
import type { Problem } from '../protocol/common';

export type CudaLibrary = 'cublas' | 'cusolver' | 'cusparse' | 'cudss';

export type CudaMajor = 12 | 13;

/** One installation's libraries. Sonames overlap between versions, so sets are never mixed. */
export interface ICudaSet {
  major: CudaMajor;
  /** For each library that is there: what it needs loaded first, and last itself. */
  libraries: Partial<Record<CudaLibrary, string[]>>;
  /**
   * NVRTC's built-ins and NVRTC, as far as they are there. cuBLAS and cuDSS ask
   * for NVRTC by its bare name, and it asks so for its built-ins.
   */
  compiler: string[];
}

export const LIBRARY_NAMES = {
  cublas: 'cuBLAS',
  cusolver: 'cuSOLVER',
  cudss: 'cuDSS',
  cusparse: 'cuSPARSE'
};

/** @param major The version of CUDA to install, or `null` if either would do. */
export function missingLibrary(
  library: CudaLibrary,
  major: CudaMajor | null
): Problem {
  return {
    cause: 'cuda-library-missing',
    message: `${LIBRARY_NAMES[library]} for CUDA 12 or 13 was not found.`,
    fix: installExtra(major)
  };
}

export function installExtra(major: CudaMajor | null): string {
  const extra = major ? `\`cuda${major}\`` : '`cuda12` or `cuda13`';
  return `Install this package's ${extra} extra in the kernel's environment.`;
}
