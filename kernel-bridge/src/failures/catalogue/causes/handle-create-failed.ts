import type { ICause } from '../cause';
import {
  FIND_GPU_HOLDER,
  RERUN_ON_CPU,
  SHARE_GPU_MEMORY
} from '../common-fixes';
import { FAILED } from '../complaints';
import { naming } from '../examples';
import { gpuMemory } from '../findings/gpu-memory';
import { installCudaBuild } from '../installs';
import { cublasStatus, cusolverStatus } from '../statuses';

const LIBRARIES = ['cuBLAS', 'cuSOLVER', 'cuSPARSE', 'cuDNN', 'cuDSS', 'cuFFT'];

export const handleCreateFailed: ICause = {
  id: 'handle-create-failed',
  title: 'GPU library could not start',
  topic: 'gpu',
  summary:
    "A GPU library could not start, which usually means that something else has taken the GPU's memory.",
  signs: {
    likely: [
      ...naming(
        'CUBLAS CUSOLVER CUSPARSE CUDNN CUDSS',
        '*_STATUS_NOT_INITIALIZED'
      ),
      'CUBLAS_STATUS_ALLOC_FAILED',
      'CURAND_STATUS_INITIALIZATION_FAILED',
      'XlaRuntimeError: FAILED_PRECONDITION: {DNN library initialization failed}.',
      'UnknownError: {Failed to get convolution algorithm}. This is probably because cuDNN failed to initialize',
      'UnknownError: {Fail to find the dnn implementation}.',
      'UnimplementedError: {DNN library is not found}.',
      'XlaRuntimeError: INTERNAL: RET_CHECK failure (gpu_compiler.cc:2105) {dnn_support != nullptr}',
      'XlaRuntimeError: INTERNAL: RET_CHECK failure (gpu_compiler.cc:641) {dnn != nullptr}',
      'InternalError: Attempting to perform BLAS operation using StreamExecutor {without BLAS support}',
      'INTERNAL: {No BLAS support} for stream',
      'A cuBLAS {handle could not be created}, with 20 MiB of 4.0 GiB free',
      cublasStatus(1, 3),
      cusolverStatus(1),
      {
        like: naming(
          'cublasCreate cusolverDnCreate cusolverSpCreate cusparseCreate cudnnCreate hipblasCreate gpusolverDnCreate gpusparseCreate',
          'operation {*}(&handle) failed'
        ),
        near: FAILED,
        unless: ['undefined']
      },
      {
        like: naming(
          'cublas cusolver cusparse cudnn',
          'E cuda_blas.cc:190] failed to create{ *} handle'
        ),
        near: /(?:fail\w* to|could not|unable to|error) (?:creat|initializ)|(?:creation|initialization) fail|not (?:been )?initialized/,
        unless: ['descriptor', 'executionprovider']
      },
      'RuntimeError: {cublas runtime error : resource allocation} failed at THCGeneral.cpp:411'
    ],
    possible: [
      'cuSolver internal error',
      'CUDNN_STATUS_INTERNAL_ERROR',
      ...naming(
        'GEMM SGEMM xGEMM xGEMV GEMV xGEMMBatched',
        'InternalError: {Blas * launch failed} : m=64, n=64, k=3'
      )
    ]
  },
  symptoms: ['autotuning-failed'],
  lookalikes: ['gpu-out-of-memory', 'cuda-library-conflict'],
  fixes: [
    ...SHARE_GPU_MEMORY,
    RERUN_ON_CPU,
    FIND_GPU_HOLDER,
    {
      title:
        'If the GPU has memory to spare, restart the kernel: an earlier GPU fault fails in this way too.',
      needsRestart: true,
      titleSaysRestart: true
    }
  ],
  examine({ message, facts }) {
    const { isShort, culprit, evidence, fixes } = gpuMemory(facts);
    const library =
      LIBRARIES.find(name => message.includes(name.toLowerCase())) ??
      'A GPU library';
    if (isShort === null) {
      return {
        summary: `${library} could not start, which usually means that something else has taken the GPU's memory.`,
        evidence,
        fixes
      };
    }
    if (isShort) {
      return {
        summary: `${library} had too little GPU memory to start${culprit ? `: ${culprit}` : ''}.`,
        confidence: 'confirmed',
        evidence,
        fixes
      };
    }
    return {
      summary: `${library} could not start although the GPU ${facts.gpusRead === 'then' ? 'had' : 'now has'} memory free, which points to an earlier GPU fault or to libraries that do not match.`,
      confidence: 'possible',
      evidence,
      fixes: [
        {
          title: 'Restart the kernel, which clears an earlier GPU fault.',
          needsRestart: true,
          titleSaysRestart: true
        },
        installCudaBuild
      ]
    };
  }
};
