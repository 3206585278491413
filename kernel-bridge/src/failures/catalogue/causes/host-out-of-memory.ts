import type { ICause } from '../cause';
import { SHORT_OF_MEMORY } from '../complaints';
import { pinnedMemory, usageOf } from '../findings/memory';
import { size } from '../prose';
import { endedBy, mumpsStatus, pardisoStatus } from '../statuses';

const SUPERLU = [
  '_dsolve',
  'superlu',
  'gstrf',
  'memtype',
  'to perform factorization'
];

export const hostOutOfMemory: ICause = {
  id: 'host-out-of-memory',
  title: 'Out of memory',
  topic: 'host',
  summary:
    "The computation needs more of the machine's main memory than is free.",
  signs: {
    confirmed: [
      'numpy._core._exceptions.{_ArrayMemoryError}: Unable to allocate 74.5 GiB for an array with shape (100000, 100000) and data type float64',
      'pyarrow.lib.{ArrowMemoryError}: malloc of size 1073741824 failed',
      'RuntimeError: [enforce fail at alloc_cpu.cpp:117] {DefaultCPUAllocator}: not enough memory: you tried to allocate 80000000000 bytes.',
      'ResourceExhaustedError: {OOM when allocating} tensor with shape[9999,9999] on /{device:CPU}:0 by allocator cpu',
      '{Out of memory: Kill}ed process 3121 (python)',
      'python {invoked oom-killer}: gfp_mask=0x100cca',
      'slurmstepd: error: Detected 1 {oom-kill event}(s) in StepId=1.batch.',
      'slurmstepd: error: Detected 1 {oom_kill event} in StepId=1.batch.',
      'slurmstepd: error: {Exceeded job memory limit}',
      'Reason: {OOMKilled}',
      'ray.exceptions.OutOfMemoryError: Task was killed due to the {node running low on memory}.',
      'Your session {crashed after using all available RAM}.',
      'OSError: [WinError 1455] The {paging file is too small} for this operation to complete.',
      'OpenBLAS error: {Memory allocation still failed} after 10 retries, giving up.',
      '{OpenBLAS: malloc failed} in gemm_driver',
      '{CHOLMOD error: out of memory}',
      '{PARDISO reported too little memory}.',
      'UMFPACK_ERROR_out_of_memory',
      pardisoStatus(-2, -9),
      { like: ['MemoryError'], unless: ['cuda', 'cumem'], apart: SUPERLU },
      {
        like: [
          "terminate called after throwing an instance of '{std::bad_alloc}'",
          'OSError: [Errno 12] {Cannot allocate memory}'
        ],
        unless: ['cuda', 'static tls', 'thread', 'shared memory']
      },
      'Your notebook tried to {allocate more memory than is available}. It has restarted.',
      'RuntimeError: $ Torch: not enough memory: you tried to allocate 0GB. {Buy new RAM}!',
      'slurmstepd: error: Some of your processes may have been killed by the {cgroup out-of-memory handler}.',
      '{TERM_MEMLIMIT}: job killed after reaching LSF memory usage limit.'
    ],
    likely: [
      // SuperLU says the same when its 32-bit counts overflow.
      '{Not enough memory to perform factorization}.',
      'RuntimeError: {SUPERLU_MALLOC fails} for buf in intCalloc()',
      "{Can't expand MemType} 0: jcol 52018",
      '{malloc fails for local} dworkptr[].',
      {
        like: [
          'File "scipy/sparse/linalg/_dsolve/linsolve.py", line 438, in splu\n{MemoryError}'
        ],
        amid: SUPERLU
      },
      'RuntimeError: DataLoader worker (pid 81) is {killed by signal: Killed}.',
      'TerminatedWorkerError: This could be caused by a segmentation fault while calling the function or by an {excessive memory usage}. The exit codes of the workers are {SIGKILL}(-9)',
      'distributed.nanny.memory - WARNING - Worker {exceeded 95% memory budget}. Restarting...',
      'ValueError: {array is too big}; `arr.size * arr.dtype.itemsize` is larger than the maximum possible size.',
      'Error: {cannot allocate vector of size} 7.5 Gb',
      "malloc: {can't allocate region}",
      'init_gesdd {failed init}',
      '{memory allocation of} 8589934592 {bytes failed}',
      'SPARSE_STATUS_ALLOC_FAILED',
      mumpsStatus(-5, -7, -9, -13, -19),
      {
        like: [
          'XlaRuntimeError: RESOURCE_EXHAUSTED: {Out of memory allocating} 80000000000 bytes.'
        ],
        unless: ['allocated so far']
      },
      'OSError: [{WinError 1455}]',
      'RuntimeError: {bad allocation}',
      {
        like: [
          'slurmstepd: error: Job 1 exceeded {memory limit} (9000 > 8000), being killed'
        ],
        near: /exceed/,
        unless: ['gpu', 'cuda', 'shared']
      },
      {
        like: [
          'RuntimeError: Not {enough RAM}',
          'RuntimeError: The process ran {out of RAM}',
          'RuntimeError: Failed to allocate {host memory}'
        ],
        near: SHORT_OF_MEMORY,
        unless: ['gpu', 'cuda']
      },
      'ValueError: {Maximum allowed size exceeded}',
      'c++: fatal error: {Killed signal terminated program} cc1plus',
      'OSError: [WinError 8] {Not enough storage is available} to process this command',
      'Error: spawn {ENOMEM}',
      'cc1plus: {virtual memory exhausted}',
      'Fortran runtime error: {Allocation would exceed memory limit}',
      'Error: model {requires more system memory} (10.5 GiB) than is available (4.2 GiB)'
    ],
    possible: [
      {
        like: ['run.sh: line 4: 3121 {Killed} python solve.py'],
        near: /^killed$|killed: 9|line \d+: \d+ killed|^zsh: killed/
      },
      endedBy(9),
      "subprocess.CalledProcessError: Command 'python' died with <{Signals.SIGKILL}: 9>.",
      {
        like: [
          'RuntimeError: {Not enough memory}',
          'ERROR: {Insufficient memory} for allocation of 917592 bytes.',
          'Error: {Memory allocation error}',
          'ERROR: Memory {allocation fail}ed for WALL in the routine INIT',
          'Error: {malloc failed}',
          'ERROR: {No memory in function} call',
          'Fortran runtime error: {out of memory}'
        ],
        unless: ['cuda', 'gpu', 'device', 'java', 'sql', 'shared memory']
      },
      'distributed.nanny - INFO - Worker process 1310 was {killed by signal 9}',
      {
        like: [
          'ERROR on proc 0: {Failed to allocate} 4325376 bytes for array atom:x',
          'RuntimeError: {Unable to allocate} 8.0 GiB',
          'ERROR: {Cannot allocate} arrays for sparse matrix',
          'Error in rxSolveSEXP(object): {could not allocate} enough memory for solving',
          'Error: memory could {not be allocated} for instance of type big.matrix',
          'ERROR on proc 0: {Failed to reallocate} 4325376 bytes for array atom:x'
        ],
        near: /memory|bytes|\d ?[kmg]i?b\b|array|matrix/,
        unless: [
          'cuda',
          'gpu',
          'device',
          'java',
          'sql',
          'shared',
          'tls',
          'thread'
        ]
      }
    ]
  },
  symptoms: ['solver-failed'],
  lookalikes: ['index-overflow'],
  fixes: [
    {
      title:
        'Check that the shape in the message is the one you meant: a column against a row, or `toarray()`, makes a full square.',
      about: /shape/
    },
    {
      title:
        'Use an iterative solver such as `scipy.sparse.linalg.cg` or `gmres`, which stores no factors. Where multigrid has failed, it needs a preconditioner that suits the problem.',
      raisedIn:
        /factoriz|superlu|_dsolve|memtype|umfpack|cholmod|pardiso|malloc fails/
    },
    {
      title: "Enlarge Windows' paging file, or use fewer worker processes.",
      platforms: ['win32']
    },
    'Work in blocks, keep sparse matrices sparse, or use `float32`, which takes half the memory.',
    'Delete the arrays that you no longer need, shut down other notebooks, or ask for a higher memory limit.'
  ],
  examine({ trail, facts: { host, pinned, death } }) {
    const held = pinnedMemory(pinned?.host);
    if (death?.wasOutOfMemory) {
      const limit = host?.total
        ? `the limit of ${size(host.total)}`
        : 'its limit';
      return {
        summary: `The system killed the kernel because memory use reached ${limit}.`,
        evidence: [
          {
            text: "The system's count of out-of-memory kills rose as the kernel died."
          }
        ]
      };
    }
    return {
      ...(SUPERLU.some(mark => trail.includes(mark)) && {
        summary:
          'SuperLU could not enlarge its factors: either memory ran out, or they outgrew the 32-bit integers that it counts in.',
        confidence: 'likely'
      }),
      evidence: [...usageOf('The machine', host), ...held.evidence],
      fixes: held.fixes
    };
  }
};
