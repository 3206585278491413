import { spawnSync } from 'node:child_process';

const DEADLINE_MILLISECONDS = 2000;

/** What one of the system's own programs prints; nothing if it cannot run. */
export function printedBy(program: string, ...args: string[]): string {
  const { stdout, error } = spawnSync(program, args, {
    encoding: 'utf8',
    // In the C locale, `ps` would not print a path in another script.
    env: {
      PATH: '/bin:/usr/bin',
      LC_CTYPE: process.platform === 'darwin' ? 'UTF-8' : 'C.UTF-8'
    },
    maxBuffer: Infinity,
    timeout: DEADLINE_MILLISECONDS,
    killSignal: 'SIGKILL'
  });
  return error ? '' : stdout;
}
