/** Which system this is. `linalg_bridge/platform/__init__.py` makes the same choice. */
import type { ISystem } from './interface';
import { linux } from './linux';
import { posix } from './posix';
import { windows } from './windows';

export function forThisSystem<T>(
  choices: Record<'linux' | 'posix' | 'windows', T>
): T {
  if (process.platform === 'win32') {
    return choices.windows;
  }
  const isPlain =
    process.platform !== 'linux' ||
    process.env.LINALG_BRIDGE_PLATFORM === 'posix';
  return isPlain ? choices.posix : choices.linux;
}

export const system: ISystem = forThisSystem({ linux, posix, windows });
