/** Leaving no zombie: whoever adopts an orphan, such as a container's first process, may never reap it. */
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';

import type { Handle } from '../protocol/common';

/** A process stuck in a driver may never go. */
const LONGEST_MILLISECONDS = 1500;

/** Call this before any child starts. It gives an `exit` that first kills and reaps them all. */
export function exitAfterChildren(): (code: number) => void {
  const children = new Set<ChildProcess>();
  let exitCode: number | undefined;
  const proceed = (): void => {
    if (exitCode !== undefined) {
      // One that did not start has no id.
      const running = [...children].filter(child => child.pid);
      running.forEach(child => child.kill('SIGKILL'));
      if (running.length === 0) {
        process.exit(exitCode);
      }
    }
  };
  subscribe('child_process', message => {
    const { process: child } = message as { process: ChildProcess };
    const forget = (): void => {
      children.delete(child);
      proceed();
    };
    children.add(child);
    child.once('spawn', proceed).once('exit', forget).once('close', forget);
  });
  return code => {
    exitCode ??= code;
    setTimeout(() => process.exit(exitCode), LONGEST_MILLISECONDS);
    proceed();
  };
}

/** To share memory with a child: what goes at that place in its `stdio`, and the handle that it gets. */
export function handOver(
  handle: Handle,
  place: number
): { stdio: number | 'ignore'; handle: Handle } {
  return typeof handle === 'number'
    ? { stdio: handle, handle: place }
    : { stdio: 'ignore', handle };
}
