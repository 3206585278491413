/** Paths of the checkout, and running programs in it. Needs no npm package. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const venv = join(root, '.venv');
const isWindows = process.platform === 'win32';
const venvPrograms = join(venv, isWindows ? 'Scripts' : 'bin');
/** @type {(name: string) => string} */
export const inVenv = name =>
  join(venvPrograms, isWindows ? `${name}.exe` : name);
export const python = inVenv('python');
export const pythonPackage = join(root, 'kernel-bridge/python/linalg_bridge');
export const labextension = join(pythonPackage, 'labextension');

/**
 * On Windows npm is a batch file, which only `cmd` can run.
 *
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export function npm(...args) {
  return isWindows ? ['cmd.exe', ['/d', '/c', 'npm', ...args]] : ['npm', args];
}

/**
 * Run a program at the root, with the project's own tools first on the PATH.
 * When it fails, this process exits with its code.
 *
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [environment] Variables to set; `undefined` unsets.
 * @returns {Promise<void>}
 */
export async function run(program, args, environment = {}) {
  const tools = [venvPrograms, join(root, 'node_modules', '.bin')];
  const child = spawn(program, args, {
    cwd: root,
    stdio: 'inherit',
    env: {
      ...process.env,
      PATH: [...tools, process.env.PATH].join(delimiter),
      ...environment
    }
  });
  // A terminal sends Ctrl-C to the child too, which decides what it means.
  const wait = () => undefined;
  const terminate = () => child.kill('SIGTERM');
  process.on('SIGINT', wait).on('SIGTERM', terminate);
  const [code] = await once(child, 'exit');
  process.off('SIGINT', wait).off('SIGTERM', terminate);
  if (code !== 0) {
    console.error(`Failed: ${program} ${args.join(' ')}`);
    process.exit(code ?? 1);
  }
}
