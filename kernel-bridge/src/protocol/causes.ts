/** Every cause id, with what a refusal of that cause means for the call and the back end. */
import * as z from 'zod';

export interface IPolicy {
  /**
   * What it says of the back end.
   *
   * - `absent`: the machine lacks something.
   * - `lasting`: trying again would be slow, or could only fail.
   * - `fault`: it failed, and may not the next time.
   * - `disputable`: it is at fault if the next back end finds the matrix sound.
   * - `blameless`: nothing is wrong with it.
   */
  blame: 'absent' | 'lasting' | 'fault' | 'disputable' | 'blameless';
  /**
   * Who may still answer: another method of this back end, another back end,
   * or only the kernel, since every CPU back end would find the same.
   */
  next: 'method' | 'backend' | 'kernel';
  /** What the kernel raises in place of running the original, which could end it. */
  raises: 'MemoryError' | 'ValueError' | null;
  /** The same library would say the same of the same matrix again. */
  repeats: boolean;
  /** It states a fault of the matrix, and not only of an attempt. */
  accusesMatrix: boolean;
  /** A method that takes less memory may still succeed. */
  isLackOfMemory: boolean;
  /** Mode `auto` chooses among what is available, so passing over this is no fallback there. */
  isExpectedInAuto: boolean;
}

const FAULT: IPolicy = {
  blame: 'fault',
  next: 'backend',
  raises: null,
  repeats: false,
  accusesMatrix: false,
  isLackOfMemory: false,
  isExpectedInAuto: false
};
const ABSENT: IPolicy = { ...FAULT, blame: 'absent', isExpectedInAuto: true };
const LASTING: IPolicy = { ...FAULT, blame: 'lasting' };
const BLAMELESS: IPolicy = { ...FAULT, blame: 'blameless' };
const BAD_INPUT: IPolicy = { ...BLAMELESS, next: 'kernel' };
const FAILED_METHOD: IPolicy = {
  ...FAULT,
  blame: 'disputable',
  next: 'method'
};
const BAD_PIVOT: IPolicy = {
  ...FAILED_METHOD,
  repeats: true,
  accusesMatrix: true
};

/** Notebooks store these ids and programs match on them, so none is ever renamed or removed. */
const POLICIES = {
  // Matrices and solvers
  'answer-doubtful': { ...FAILED_METHOD, repeats: true },
  'bad-starting-point': FAULT,
  'degenerate-eigen-gradient': FAULT,
  'ill-conditioned': { ...BAD_INPUT, repeats: true },
  'index-out-of-range': { ...BLAMELESS, raises: 'ValueError' },
  'index-overflow': BLAMELESS,
  'malformed-pivots': BLAMELESS,
  'malformed-sparse-matrix': BAD_INPUT,
  'matrix-not-examined': FAULT,
  'multigrid-unsuited': {
    ...BLAMELESS,
    next: 'method',
    isExpectedInAuto: true
  },
  'no-convergence': { ...FAULT, blame: 'disputable', accusesMatrix: true },
  'non-finite-input': BAD_INPUT,
  'not-positive-definite': BAD_PIVOT,
  'not-symmetric': FAULT,
  'perfect-separation': FAULT,
  'problem-unsuited-to-solver': FAULT,
  'singular-matrix': BAD_PIVOT,
  'solver-failed': FAILED_METHOD,

  // Shapes, types and devices
  'dtype-mismatch': FAULT,
  'mixed-array-libraries': FAULT,
  'mixed-devices': FAULT,
  'op-not-on-device': FAULT,
  'shape-mismatch': FAULT,
  'sparse-passed-to-dense': FAULT,

  // Drivers and CUDA installations
  'cpu-only-build': FAULT,
  'cuda-library-conflict': LASTING,
  'cuda-library-missing': ABSENT,
  'driver-library-mismatch': LASTING,
  'driver-missing': ABSENT,
  'driver-stub': ABSENT,
  'driver-stuck-after-suspend': FAULT,
  'driver-too-old': ABSENT,
  'gpu-unreadable': FAULT,
  'no-device': ABSENT,
  'nvml-failed': FAULT,
  'nvml-hang': FAULT,

  // GPU calls
  'autotuning-failed': FAULT,
  'cuda-after-fork': FAULT,
  'device-busy': FAULT,
  'device-side-assert': FAULT,
  'gpu-crowded': { ...BLAMELESS, isLackOfMemory: true, isExpectedInAuto: true },
  'gpu-error': FAULT,
  'gpu-kernel-resources': FAULT,
  'gpu-lost': FAULT,
  'gpu-out-of-memory': { ...FAULT, isLackOfMemory: true },
  'gpu-timeout': FAULT,
  'handle-create-failed': FAULT,
  'illegal-memory-access': FAULT,
  'invalid-device-ordinal': BLAMELESS,
  'unsupported-gpu-arch': FAULT,

  // The machine and its libraries
  'abi-mismatch': FAULT,
  'blas-library-broken': LASTING,
  'compiler-missing': FAULT,
  'cpu-unsupported': FAULT,
  'host-out-of-memory': {
    ...BLAMELESS,
    isLackOfMemory: true,
    raises: 'MemoryError'
  },
  'mkl-missing': ABSENT,
  'native-crash': FAULT,
  'native-hang': LASTING,
  'openblas-missing': ABSENT,
  'openmp-conflict': FAULT,
  'removed-api': FAULT,
  'restart-after-install': FAULT,
  'shared-memory-exhausted': FAULT,
  'suitesparse-missing': ABSENT,
  'system-runtime-missing': FAULT,
  'thread-limit': FAULT,

  // The bridge itself
  'backend-error': FAULT,
  'bridge-busy': ABSENT,
  'bridge-failed': FAULT,
  'bridge-missing': ABSENT,
  'kernel-is-better': BLAMELESS,
  'monitor-failed': FAULT,
  'node-broken': ABSENT,
  'node-missing': ABSENT,
  'node-too-old': ABSENT,
  'platform-unsupported': ABSENT,
  'strict-fallback': FAULT,
  /** The worker no longer has the factors that a call names. */
  'unknown-handle': BLAMELESS,
  /** A limit bound the worker, which says nothing of what the original needs. */
  'worker-out-of-memory': { ...BLAMELESS, next: 'kernel', isLackOfMemory: true }
} satisfies Record<string, IPolicy>;

export type CauseId = keyof typeof POLICIES;
export const CauseId = z.enum(Object.keys(POLICIES) as CauseId[]);

/** An id that this release does not know counts as a fault. */
export function policyOf({ cause }: { cause: string }): IPolicy {
  return Object.hasOwn(POLICIES, cause) ? POLICIES[cause as CauseId] : FAULT;
}
