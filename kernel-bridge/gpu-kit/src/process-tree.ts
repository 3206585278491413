import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

import { list } from '../../src/platform/common/folders';
import { readProcess } from '../../src/platform/linux/processes';

const STACKS_MILLISECONDS = 300;

/**
 * End a part that is still running, with all that it started: kernels and
 * bridges have process groups of their own, and may hold the GPU's memory.
 * Those of a part that has died end by themselves.
 */
export async function endTree(child: ChildProcess): Promise<void> {
  if (!child.pid || child.exitCode !== null || child.signalCode !== null) {
    return;
  }
  const all = list('/proc').flatMap(name => readProcess(Number(name)) ?? []);
  const tree = [child.pid];
  for (const parent of tree) {
    tree.push(
      ...all.filter(each => each.parent === parent).map(each => each.pid)
    );
  }
  // The plugin then writes Python's stacks to the log.
  child.kill('SIGUSR1');
  await sleep(STACKS_MILLISECONDS);
  for (const pid of tree) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended meanwhile.
    }
  }
  // A process that is stuck in the driver cannot be killed, and must not keep us.
  child.stdio[3]?.destroy();
  child.unref();
}
