import type { ICause } from '../cause';
import { isFull, usageOf } from '../findings/memory';
import { platformOf } from '../fix-choice';

export const sharedMemoryExhausted: ICause = {
  id: 'shared-memory-exhausted',
  title: 'Shared memory is full',
  topic: 'host',
  summary:
    'The shared memory that processes exchange arrays through (`/dev/shm`) is full; a container gets only 64 MB by default.',
  signs: {
    confirmed: [
      'RuntimeError: {unable to write to file </torch_}81_3_0>: No space left on device (28)',
      'RuntimeError: {unable to allocate shared memory}(shm) for file </torch_81_3_0>: No space left on device (28)',
      "OSError: [Errno 28] {No space left on device: '/dev/shm}/joblib_memmapping_folder_1'",
      'NCCL WARN {Error while creating shared memory segment} /dev/shm/nccl-abc (size 9637888)',
      'RuntimeError: {unable to resize file </torch_}81_3_0> to the right size'
    ],
    likely: [
      'ERROR: {Unexpected bus error encountered in worker}. This might be caused by insufficient shared memory (shm).',
      'RuntimeError: DataLoader worker (pid 81) is {killed by signal: Bus error}.',
      "RuntimeError: {Couldn't open shared file mapping}: <torch_81_3>, error code: <1455>",
      {
        like: [
          'WARNING: The object store is using /tmp instead of {/dev/shm} because /dev/shm has only 67108864 bytes available.',
          'OSError:{ shm} is exhausted'
        ],
        near: /no space|not enough|insufficient|exceed|exhausted|only/
      },
      {
        like: [
          '  File "multiprocessing/synchronize.py", line 57, in __init__\n    sl = self._semlock = _multiprocessing.SemLock(\nOSError: [Errno 28] {No space left on device}'
        ],
        amid: ['semlock', 'shared_memory.py', 'multiprocessing/heap.py']
      },
      {
        like: [
          "RuntimeError: It is possible that dataloader's workers are out of {shared memory}."
        ],
        near: /no space|not enough|insufficient|out of|too small/,
        amid: [
          'shm',
          'torch',
          'dataloader',
          'nccl',
          'docker',
          'multiprocessing'
        ],
        unless: ['resource', 'block']
      }
    ],
    possible: [
      'RuntimeError: {DataLoader worker} (pid(s) 81) {exited unexpected}ly',
      'traceback : {Signal 7 (SIGBUS)} received by PID 81'
    ]
  },
  symptoms: ['host-out-of-memory'],
  fixes: [
    {
      title:
        'Start the container with more, as with `docker run --shm-size=8g`. In Kubernetes, mount an `emptyDir` with `medium: Memory` at `/dev/shm`.',
      needsRestart: true,
      platforms: ['linux']
    },
    {
      title:
        'Give the `DataLoader` fewer workers: `num_workers=0` needs no shared memory.',
      libraries: ['torch']
    },
    'Use fewer worker processes, or hand them smaller batches.',
    {
      title: 'See how full it is.',
      command: 'df -h /dev/shm',
      platforms: ['linux'],
      when: ({ facts }) => !facts.sharedMemory
    }
  ],
  examine(failure) {
    const { message, facts } = failure;
    if (message.includes('shared file mapping')) {
      return {
        summary:
          'Windows could not share memory between processes, which it takes from the paging file.',
        fixes: [
          'Close other programs, or let Windows have a larger paging file.'
        ]
      };
    }
    if (
      platformOf(failure) !== 'linux' &&
      message.includes('exited unexpected')
    ) {
      return {
        summary:
          'A `DataLoader` worker ended. Here each starts as a new Python, which fails if it cannot import the dataset or has too little memory.',
        fixes: [
          'Define the dataset in a module and not in the notebook. In a script, put the loop under `if __name__ == "__main__":`.'
        ]
      };
    }
    return {
      evidence: usageOf('`/dev/shm`', facts.sharedMemory),
      ...(isFull(facts.sharedMemory) && { confidence: 'confirmed' })
    };
  }
};
