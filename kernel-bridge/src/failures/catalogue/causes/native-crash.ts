import type { DeathFacts } from '../../../protocol/facts';
import type { ICause } from '../cause';
import { usageOf } from '../findings/memory';
import { code, plain } from '../prose';
import { endedBy } from '../statuses';

const CRASHES: Record<string, string> = {
  SIGSEGV: 'Native code touched memory that is not its own',
  SIGBUS:
    'Native code read mapped memory or a mapped file that is no longer there',
  SIGABRT: 'Native code gave up and aborted',
  SIGFPE: 'Native code divided an integer by zero',
  SIGTRAP: 'Native code failed one of its own checks',
  STATUS_ACCESS_VIOLATION: 'Native code touched memory that is not its own',
  STATUS_IN_PAGE_ERROR:
    'Native code read a mapped file that is no longer there',
  STATUS_STACK_OVERFLOW:
    'Native code used up the stack, as endless or very deep recursion does',
  STATUS_HEAP_CORRUPTION: 'Native code damaged the heap',
  // The C runtime's `abort` ends so too.
  STATUS_STACK_BUFFER_OVERRUN:
    'Native code aborted, or failed one of its own checks',
  STATUS_INTEGER_DIVIDE_BY_ZERO: 'Native code divided an integer by zero',
  STATUS_BREAKPOINT: 'Native code failed one of its own checks'
};

function isCrash(death?: DeathFacts): boolean {
  return !death || Object.hasOwn(CRASHES, death.signal ?? '');
}

export const nativeCrash: ICause = {
  id: 'native-crash',
  title: 'Process ended abruptly',
  topic: 'host',
  summary: 'Native code crashed and took the process with it.',
  signs: {
    confirmed: [
      {
        like: [
          '{Segmentation fault} (core dumped)',
          '{Aborted (core dumped)}',
          '*** {caught segfault} ***',
          'python[3121]: {segfault at} 0 ip 00007f0a sp 00007ffd error 4',
          '{Bus error (core dumped)}',
          '{Abort trap: 6}',
          '{double free or corruption} (out)',
          '{free(): invalid} pointer',
          '{malloc(): corrupted} top size',
          '{corrupted size vs. prev_size}',
          '{corrupted double-linked list}',
          '{munmap_chunk(): invalid} pointer',
          '*** {stack smashing detected} ***: terminated'
        ],
        neverRaised: true
      },
      {
        like: [
          'Process finished with exit code 139 (interrupted by signal 11: {SIGSEGV})',
          'Process finished with exit code 134 (interrupted by signal 6: {SIGABRT})'
        ],
        near: /signal|died|exit|received/,
        unless: ['handler']
      },
      'RuntimeError: DataLoader worker (pid 81) is {killed by signal: Segmentation fault}.',
      'RuntimeError: DataLoader worker (pid 81) is {killed by signal: Aborted}.',
      '{Fatal Python error: Aborted}',
      '{Fatal Python error: Bus error}',
      '{Fatal Python error: Segmentation fault}',
      'Windows fatal {exception: access violation}',
      '{Windows fatal exception: stack overflow}',
      '{OSError: exception: stack overflow}',
      "{terminate called after throwing} an instance of 'c10::Error'",
      'libc++abi: terminating due to {uncaught exception of type} std::runtime_error',
      '{terminate called without an active exception}',
      '{The worker was ended by} SIGABRT while factoring.',
      '{The worker exited with code} 1 while factoring.'
    ],
    likely: [
      endedBy(11),
      endedBy(6),
      'Process finished with exit code -1073741819 ({0xC0000005})',
      'Process finished with exit code -1073740791 ({0xC0000409})',
      'Process finished with exit code -1073741571 ({0xC00000FD})'
    ]
  },
  fixes: [
    {
      title:
        'Run the cell with its linear algebra in a worker, where a crash cannot end the kernel.',
      rerun: 'cpu',
      when: ({ facts: { death } }) =>
        isCrash(death) &&
        !death?.importing &&
        /linalg|solve|splu|\bdot\b|@/.test(
          `${death?.line?.source} ${death?.frame}`
        )
    },
    {
      title:
        'Import that module first and alone in a new kernel: if it then loads, it clashes with another package; if not, reinstall it.',
      needsRestart: true,
      when: ({ facts }) => Boolean(facts.death?.importing)
    },
    {
      title:
        'Look for recursion that does not end, and undo any call of `sys.setrecursionlimit`. Code that needs the depth can run in a thread, after `threading.stack_size(2**27)`.',
      when: ({ facts }) => facts.death?.signal === 'STATUS_STACK_OVERFLOW'
    },
    {
      title:
        'Check the indices, shapes and dtypes that you hand to compiled code, which does not check them itself.',
      when: ({ facts }) => isCrash(facts.death) && !facts.death?.importing
    },
    {
      title: 'Look for packages whose versions do not fit together.',
      command: 'pip check',
      when: ({ facts }) => isCrash(facts.death)
    },
    {
      title:
        'Run the script with the fault handler, which prints the Python line of the crash.',
      command: 'python -X faulthandler script.py',
      when: ({ facts }) => !facts.death
    }
  ],
  examine({ message, facts: { death, host, platform = 'linux' } }) {
    // On Windows ctypes raises such a fault, and faulthandler prints it even if it is caught.
    if (
      !death &&
      /exception: (access violation|stack overflow)/.test(message)
    ) {
      const isOverflow = message.includes('stack overflow');
      return {
        summary: `${CRASHES[isOverflow ? 'STATUS_STACK_OVERFLOW' : 'STATUS_ACCESS_VIOLATION']}.`,
        fixes: [
          {
            title:
              'If the process is still running, save your work and restart it: its memory may be damaged.',
            needsRestart: true,
            titleSaysRestart: true
          }
        ]
      };
    }
    if (!death) {
      return {};
    }
    const during = death.importing
      ? ` while importing ${code(death.importing)}`
      : '';
    if (death.signal === null) {
      return {
        summary:
          platform === 'win32'
            ? `The kernel's process exited${during}, or another program ended it: Windows does not say which.`
            : `The kernel's process exited by itself${during}.`,
        fixes: [
          'Look for a call of `os._exit`, or a native library that exits on an error, in the line that was running.'
        ]
      };
    }
    if (isCrash(death)) {
      return {
        summary: `${CRASHES[death.signal]}${during}, which ended the kernel.`
      };
    }
    // Only Linux counts its kills for memory.
    const memory =
      platform === 'linux'
        ? ', and the system recorded no kill for lack of memory'
        : '';
    return {
      summary: `Something stopped the kernel with ${plain(death.signal)}${memory}.`,
      evidence: usageOf('The machine', host),
      fixes: [
        "Look at the limits of your job scheduler, container or hub, and at the server's log."
      ]
    };
  }
};
