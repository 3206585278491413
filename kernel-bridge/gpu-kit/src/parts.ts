/** The kit's parts, and how they share its time. */

export interface IPart {
  name: string;
  does: string;
  /** For pytest, from the kit's `kernel-bridge` folder. */
  files: string[];
  /** Its own time limit. */
  seconds: number;
  /** It gets every core. The others get one thread for BLAS. */
  isTimed?: true;
}

/** The first always runs, since the others need what it finds. */
export const PARTS: readonly IPart[] = [
  {
    name: 'machine',
    does: 'finds the GPU, its libraries and the frameworks',
    files: ['gpu-kit/checks/test_machine.py'],
    seconds: 90
  },
  {
    name: 'operations',
    does: 'runs every operation in four types against NumPy',
    files: ['gpu-kit/checks/test_operations.py'],
    seconds: 90
  },
  {
    name: 'stories',
    does: "takes the GPU's memory, and follows the failures in real kernels",
    files: [
      'python/tests/gpu/test_gpu_threads.py',
      'gpu-kit/checks/test_stories.py',
      'gpu-kit/checks/test_frameworks_calls.py'
    ],
    seconds: 180
  },
  {
    name: 'panel',
    does: "holds the panel's figures and Release against other witnesses",
    files: ['gpu-kit/checks/test_panel.py'],
    seconds: 90
  },
  {
    name: 'gpu-tests',
    does: "runs the test suite's GPU tests",
    files: [
      'python/tests/gpu/test_gpu_multigrid.py',
      'python/tests/gpu/test_gpu.py'
    ],
    seconds: 120
  },
  {
    name: 'fidelity',
    does: 'compares routed calls with plain ones over shapes, types and layouts',
    files: [
      'python/tests/gpu/test_gpu_fidelity.py',
      'python/tests/libraries/test_fidelity.py'
    ],
    seconds: 90
  },
  {
    name: 'speed',
    does: 'times routed calls against NumPy, CuPy and PyTorch',
    files: ['gpu-kit/checks/test_speed.py'],
    seconds: 390,
    isTimed: true
  }
];

export const DEFAULT_MINUTES = 8;
/** For starting, and for ending a part that hangs. */
const OVERHEAD_SECONDS = 10;
/** However earlier parts hang, each later one keeps this share of its limit. */
const KEPT_SHARE = 1 / 3;

/**
 * The seconds that the first of the waiting parts may take.
 *
 * @param minutes For the whole run. Each part's limit scales with it.
 */
export function timeLimit(
  [part, ...later]: readonly IPart[],
  minutes: number,
  elapsedSeconds: number
): number {
  const scale = minutes / DEFAULT_MINUTES;
  const kept = later.reduce((sum, each) => sum + KEPT_SHARE * each.seconds, 0);
  const left =
    60 * minutes - scale * (OVERHEAD_SECONDS + kept) - elapsedSeconds;
  return Math.max(0, Math.min(scale * part.seconds, left));
}
