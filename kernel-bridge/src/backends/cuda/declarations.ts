/** What we call in NVIDIA's compute libraries. Many bare names are an older ABI: mind the `_v2`. */
import type { FloatType } from '../../protocol/arrays';
import type { IDeclarations } from '../../system/c-prototype';

const TYPES = {
  float32: {
    letter: 'S',
    value: 'float',
    real: 'float',
    unitary: 'or',
    hermitian: 'sy'
  },
  float64: {
    letter: 'D',
    value: 'double',
    real: 'double',
    unitary: 'or',
    hermitian: 'sy'
  },
  complex64: {
    letter: 'C',
    value: 'cuComplex',
    real: 'float',
    unitary: 'un',
    hermitian: 'he'
  },
  complex128: {
    letter: 'Z',
    value: 'cuDoubleComplex',
    real: 'double',
    unitary: 'un',
    hermitian: 'he'
  }
};

/** Fill in a template for one type: `?` is its letter, and `$value` and the like are as above. */
export function typed(template: string, dtype: FloatType): string {
  const words: Record<string, string> = TYPES[dtype];
  return template
    .replace('?', words.letter)
    .replace(
      /\$(value|real|unitary|hermitian)/g,
      (_, word: string) => words[word]
    );
}

function forEachType(...templates: string[]): string[] {
  const dtypes = Object.keys(TYPES) as FloatType[];
  return templates.flatMap(template =>
    dtypes.map(dtype => typed(template, dtype))
  );
}

function enums(...names: string[]): IDeclarations['types'] {
  return Object.fromEntries(names.map(name => [name, 'int']));
}

const VERSION_PARTS = { MAJOR_VERSION: 0, MINOR_VERSION: 1, PATCH_LEVEL: 2 };

export const DRIVER = {
  header: 'cuda.h',
  prototypes: [
    'CUresult cuInit(unsigned int)',
    'CUresult cuDriverGetVersion(int *)',
    'CUresult cuDeviceGetCount(int *)',
    'CUresult cuDeviceGet(CUdevice *, int)',
    'CUresult cuDeviceGetName(char *, int, CUdevice)',
    'CUresult cuDeviceGetUuid_v2(CUuuid *, CUdevice)',
    'CUresult cuDeviceGetAttribute(int *, CUdevice_attribute, CUdevice)',
    'CUresult cuDevicePrimaryCtxRetain(CUcontext *, CUdevice)',
    'CUresult cuDevicePrimaryCtxRelease_v2(CUdevice)',
    'CUresult cuCtxSetCurrent(CUcontext)',
    'CUresult cuCtxSynchronize(void)',
    'CUresult cuMemGetInfo_v2(size_t *, size_t *)',
    'CUresult cuMemAlloc_v2(CUdeviceptr *, size_t)',
    'CUresult cuMemFree_v2(CUdeviceptr)',
    'CUresult cuMemcpyHtoD_v2(CUdeviceptr, const void *, size_t)',
    'CUresult cuMemcpyDtoH_v2(void *, CUdeviceptr, size_t)'
  ],
  types: {
    ...enums('CUresult', 'CUdevice', 'CUdevice_attribute'),
    CUcontext: 'void *',
    CUdeviceptr: 'uint64_t'
  },
  constants: {
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: 76,
    CUDA_ERROR_INVALID_VALUE: 1,
    CUDA_ERROR_OUT_OF_MEMORY: 2,
    CUDA_ERROR_NOT_INITIALIZED: 3,
    CUDA_ERROR_STUB_LIBRARY: 34,
    CUDA_ERROR_DEVICE_UNAVAILABLE: 46,
    CUDA_ERROR_NO_DEVICE: 100,
    CUDA_ERROR_INVALID_DEVICE: 101,
    CUDA_ERROR_INVALID_CONTEXT: 201,
    CUDA_ERROR_ECC_UNCORRECTABLE: 214,
    CUDA_ERROR_CONTAINED: 226,
    CUDA_ERROR_ILLEGAL_ADDRESS: 700,
    CUDA_ERROR_LAUNCH_TIMEOUT: 702,
    CUDA_ERROR_ASSERT: 710,
    CUDA_ERROR_HARDWARE_STACK_ERROR: 714,
    CUDA_ERROR_ILLEGAL_INSTRUCTION: 715,
    CUDA_ERROR_MISALIGNED_ADDRESS: 716,
    CUDA_ERROR_INVALID_ADDRESS_SPACE: 717,
    CUDA_ERROR_INVALID_PC: 718,
    CUDA_ERROR_LAUNCH_FAILED: 719,
    CUDA_ERROR_TENSOR_MEMORY_LEAK: 721,
    CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: 803,
    CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE: 804,
    CUDA_ERROR_MPS_CLIENT_TERMINATED: 810,
    CUDA_ERROR_EXTERNAL_DEVICE: 911,
    CUDA_ERROR_UNKNOWN: 999
  },
  structs: { CUuuid: { size: 16, offsets: { bytes: 0 } } }
} satisfies IDeclarations;

const GEMM =
  'cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const $value *';

export const CUBLAS = {
  header: 'cublas_v2.h',
  prototypes: [
    'cublasStatus_t cublasCreate_v2(cublasHandle_t *)',
    'cublasStatus_t cublasDestroy_v2(cublasHandle_t)',
    'cublasStatus_t cublasGetProperty(libraryPropertyType, int *)',
    'cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t)',
    'cublasStatus_t cublasDcopy_v2(cublasHandle_t, int, const double *, int, double *, int)',
    'cublasStatus_t cublasDscal_v2(cublasHandle_t, int, const double *, double *, int)',
    'cublasStatus_t cublasDaxpy_v2(cublasHandle_t, int, const double *, const double *, int, double *, int)',
    'cublasStatus_t cublasDdot_v2(cublasHandle_t, int, const double *, int, const double *, int, double *)',
    ...forEachType(
      `cublasStatus_t cublas?gemm_v2(${GEMM}, const $value *, int, const $value *, int, const $value *, $value *, int)`,
      `cublasStatus_t cublas?gemmStridedBatched(${GEMM}, const $value *, int, long long, const $value *, int, long long, const $value *, $value *, int, long long, int)`,
      'cublasStatus_t cublas?trsm_v2(cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int, int, const $value *, const $value *, int, $value *, int)'
    )
  ],
  types: {
    ...enums(
      'cublasStatus_t',
      'libraryPropertyType',
      'cublasMath_t',
      'cublasOperation_t'
    ),
    ...enums('cublasSideMode_t', 'cublasFillMode_t', 'cublasDiagType_t'),
    cublasHandle_t: 'void *'
  },
  constants: {
    ...VERSION_PARTS,
    CUBLAS_DEFAULT_MATH: 0,
    CUBLAS_OP_N: 0,
    CUBLAS_OP_T: 1,
    CUBLAS_OP_C: 2,
    CUBLAS_SIDE_LEFT: 0,
    CUBLAS_FILL_MODE_LOWER: 0,
    CUBLAS_FILL_MODE_UPPER: 1,
    CUBLAS_DIAG_NON_UNIT: 0,
    CUBLAS_DIAG_UNIT: 1,
    CUBLAS_STATUS_NOT_INITIALIZED: 1,
    CUBLAS_STATUS_ALLOC_FAILED: 3,
    CUBLAS_STATUS_INVALID_VALUE: 7,
    CUBLAS_STATUS_ARCH_MISMATCH: 8,
    CUBLAS_STATUS_MAPPING_ERROR: 11,
    CUBLAS_STATUS_EXECUTION_FAILED: 13,
    CUBLAS_STATUS_INTERNAL_ERROR: 14,
    CUBLAS_STATUS_NOT_SUPPORTED: 15
  }
} satisfies IDeclarations;

export const CUSOLVER = {
  header: 'cusolverDn.h',
  prototypes: [
    'cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *)',
    'cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t)',
    'cusolverStatus_t cusolverGetProperty(libraryPropertyType, int *)',
    ...forEachType(
      ...Object.entries({
        getrf_bufferSize: 'int, int, $value *, int',
        getrf: 'int, int, $value *, int, $value *, int *',
        getrs:
          'cublasOperation_t, int, int, const $value *, int, const int *, $value *, int',
        potrf_bufferSize: 'cublasFillMode_t, int, $value *, int',
        potrf: 'cublasFillMode_t, int, $value *, int, $value *, int',
        potrs: 'cublasFillMode_t, int, int, const $value *, int, $value *, int',
        geqrf_bufferSize: 'int, int, $value *, int',
        geqrf: 'int, int, $value *, int, $value *, $value *, int',
        $unitarygqr_bufferSize:
          'int, int, int, const $value *, int, const $value *',
        $unitarygqr:
          'int, int, int, $value *, int, const $value *, $value *, int',
        $hermitianevd_bufferSize:
          'cusolverEigMode_t, cublasFillMode_t, int, const $value *, int, const $real *',
        $hermitianevd:
          'cusolverEigMode_t, cublasFillMode_t, int, $value *, int, $real *, $value *, int',
        gesvd_bufferSize: 'int, int',
        gesvd:
          'signed char, signed char, int, int, $value *, int, $real *, $value *, int, $value *, int, $value *, int, $real *'
        // Each ends with a length on the host, or with `info` on the device.
      }).map(
        ([name, middle]) =>
          `cusolverStatus_t cusolverDn?${name}(cusolverDnHandle_t, ${middle}, int *)`
      )
    )
  ],
  types: {
    ...enums(
      'cusolverStatus_t',
      'libraryPropertyType',
      'cusolverEigMode_t',
      'cublasOperation_t',
      'cublasFillMode_t'
    ),
    cusolverDnHandle_t: 'void *',
    'signed char': 'int8_t'
  },
  constants: {
    CUSOLVER_EIG_MODE_NOVECTOR: 0,
    CUSOLVER_EIG_MODE_VECTOR: 1,
    CUSOLVER_STATUS_NOT_INITIALIZED: 1,
    CUSOLVER_STATUS_ALLOC_FAILED: 2,
    CUSOLVER_STATUS_INVALID_VALUE: 3,
    CUSOLVER_STATUS_ARCH_MISMATCH: 4,
    CUSOLVER_STATUS_EXECUTION_FAILED: 6,
    CUSOLVER_STATUS_INTERNAL_ERROR: 7,
    CUSOLVER_STATUS_NOT_SUPPORTED: 9
  }
} satisfies IDeclarations;

const SPMV =
  'cusparseHandle_t, cusparseOperation_t, const void *, cusparseConstSpMatDescr_t, cusparseConstDnVecDescr_t, const void *, cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t';

export const CUSPARSE = {
  header: 'cusparse.h',
  prototypes: [
    'cusparseCreate(cusparseHandle_t *)',
    'cusparseDestroy(cusparseHandle_t)',
    'cusparseGetProperty(libraryPropertyType, int *)',
    'cusparseCreateCsr(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *, cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)',
    'cusparseDestroySpMat(cusparseConstSpMatDescr_t)',
    'cusparseCreateDnVec(cusparseDnVecDescr_t *, int64_t, void *, cudaDataType)',
    'cusparseDestroyDnVec(cusparseConstDnVecDescr_t)',
    `cusparseSpMV_bufferSize(${SPMV}, size_t *)`,
    `cusparseSpMV(${SPMV}, void *)`
  ].map(rest => `cusparseStatus_t ${rest}`),
  types: {
    ...enums('cusparseStatus_t', 'libraryPropertyType', 'cudaDataType'),
    ...enums('cusparseOperation_t', 'cusparseSpMVAlg_t'),
    ...enums('cusparseIndexType_t', 'cusparseIndexBase_t'),
    cusparseHandle_t: 'void *',
    cusparseSpMatDescr_t: 'void *',
    cusparseConstSpMatDescr_t: 'void *',
    cusparseDnVecDescr_t: 'void *',
    cusparseConstDnVecDescr_t: 'void *'
  },
  constants: {
    CUDA_R_64F: 1,
    CUSPARSE_INDEX_32I: 2,
    CUSPARSE_INDEX_BASE_ZERO: 0,
    CUSPARSE_OPERATION_NON_TRANSPOSE: 0,
    CUSPARSE_SPMV_ALG_DEFAULT: 0,
    CUSPARSE_STATUS_NOT_INITIALIZED: 1,
    CUSPARSE_STATUS_ALLOC_FAILED: 2,
    CUSPARSE_STATUS_INVALID_VALUE: 3,
    CUSPARSE_STATUS_ARCH_MISMATCH: 4,
    CUSPARSE_STATUS_EXECUTION_FAILED: 6,
    CUSPARSE_STATUS_INTERNAL_ERROR: 7,
    CUSPARSE_STATUS_NOT_SUPPORTED: 10,
    CUSPARSE_STATUS_INSUFFICIENT_RESOURCES: 11
  }
} satisfies IDeclarations;

/** cuDSS changes its ABI without changing its soname. These are the versions that we know. */
export const CUDSS_VERSIONS = ['0.7', '0.8', '1.0'] as const;
export type CudssVersion = (typeof CUDSS_VERSIONS)[number];

export const CUDSS_CONSTANTS = {
  CUDA_R_64F: 1,
  CUDA_C_64F: 5,
  CUDA_R_32I: 10,
  CUDSS_MTYPE_GENERAL: 0,
  CUDSS_MTYPE_SYMMETRIC: 1,
  CUDSS_MTYPE_HERMITIAN: 2,
  CUDSS_MTYPE_SPD: 3,
  CUDSS_MTYPE_HPD: 4,
  CUDSS_MVIEW_FULL: 0,
  CUDSS_MVIEW_UPPER: 2,
  CUDSS_BASE_ZERO: 0,
  CUDSS_LAYOUT_COL_MAJOR: 0,
  CUDSS_PHASE_ANALYSIS: 3,
  CUDSS_PHASE_FACTORIZATION: 4,
  CUDSS_PHASE_SOLVE: 1008,
  CUDSS_DATA_INFO: 0,
  CUDSS_STATUS_NOT_INITIALIZED: 1,
  CUDSS_STATUS_ALLOC_FAILED: 2,
  CUDSS_STATUS_INVALID_VALUE: 3,
  CUDSS_STATUS_NOT_SUPPORTED: 4,
  CUDSS_STATUS_EXECUTION_FAILED: 5,
  CUDSS_STATUS_INTERNAL_ERROR: 6
};

export interface ICudssTraits {
  /** The number of `CUDSS_DATA_MEMORY_ESTIMATES`. */
  estimates: number;
  /** The setting for matching, and its values. It is on by default only in 1.0. */
  matching: { setting: number; on: number; off: number };
  /** The setting for solving with the transpose, where that is implemented. */
  solveMode: { setting: number; plain: number; transposed: number } | null;
  /** A handle that a failed `cudssCreate` wrote must be destroyed. */
  destroysFailedHandle: boolean;
}

export const CUDSS_BY_VERSION: Record<CudssVersion, ICudssTraits> = {
  '0.7': {
    estimates: 12,
    matching: { setting: 3, on: 1, off: 0 },
    solveMode: null,
    destroysFailedHandle: false
  },
  '0.8': {
    estimates: 13,
    matching: { setting: 3, on: 6, off: 0 },
    solveMode: null,
    destroysFailedHandle: false
  },
  '1.0': {
    estimates: 13,
    matching: { setting: 3, on: 6, off: 0 },
    solveMode: { setting: 4, plain: 0, transposed: 1 },
    destroysFailedHandle: true
  }
};

export function cudss(version: CudssVersion): IDeclarations {
  const isOld = version === '0.7';
  const input = isOld ? 'void *' : 'const void *';
  const type = version === '0.8' ? 'cudssDataType_t' : 'cudaDataType_t';
  const { estimates, matching, solveMode } = CUDSS_BY_VERSION[version];
  return {
    header: 'cudss.h',
    prototypes: [
      'cudssGetProperty(libraryPropertyType, int *)',
      'cudssCreate(cudssHandle_t *)',
      'cudssDestroy(cudssHandle_t)',
      'cudssConfigCreate(cudssConfig_t *)',
      'cudssConfigDestroy(cudssConfig_t)',
      `cudssConfigSet(cudssConfig_t, cudssConfigParam_t, ${input}, size_t)`,
      'cudssDataCreate(cudssHandle_t, cudssData_t *)',
      'cudssDataDestroy(cudssHandle_t, cudssData_t)',
      'cudssDataGet(cudssHandle_t, cudssData_t, cudssDataParam_t, void *, size_t, size_t *)',
      `cudssMatrixCreateCsr(cudssMatrix_t *, int64_t, int64_t, int64_t, ${`${input}, `.repeat(4)}${`${type}, `.repeat(isOld ? 2 : 3)}cudssMatrixType_t, cudssMatrixViewType_t, cudssIndexBase_t)`,
      `cudssMatrixCreateDn(cudssMatrix_t *, int64_t, int64_t, int64_t, ${input}, ${type}, cudssLayout_t)`,
      'cudssMatrixDestroy(cudssMatrix_t)',
      'cudssExecute(cudssHandle_t, int, cudssConfig_t, cudssData_t, cudssMatrix_t, cudssMatrix_t, cudssMatrix_t)'
    ].map(rest => `cudssStatus_t ${rest}`),
    types: {
      ...enums(
        'cudssStatus_t',
        'libraryPropertyType',
        'cudssConfigParam_t',
        'cudssDataParam_t',
        type
      ),
      ...enums(
        'cudssMatrixType_t',
        'cudssMatrixViewType_t',
        'cudssIndexBase_t',
        'cudssLayout_t'
      ),
      cudssHandle_t: 'void *',
      cudssConfig_t: 'void *',
      cudssData_t: 'void *',
      cudssMatrix_t: 'void *'
    },
    constants: {
      ...CUDSS_CONSTANTS,
      CUDSS_DATA_MEMORY_ESTIMATES: estimates,
      ...(isOld
        ? { CUDSS_CONFIG_USE_MATCHING: matching.setting }
        : {
            CUDSS_CONFIG_MATCHING_ALG: matching.setting,
            CUDSS_MATCHING_ALG_AUTO: matching.on,
            CUDSS_MATCHING_ALG_NONE: matching.off
          }),
      ...(solveMode && {
        CUDSS_CONFIG_SOLVE_MODE: solveMode.setting,
        CUDSS_SOLVE_MODE_NORMAL: solveMode.plain,
        CUDSS_SOLVE_MODE_TRANSPOSE: solveMode.transposed
      })
    }
  };
}
