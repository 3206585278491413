/** Plain POSIX, for macOS and the BSDs. */
import { homedir } from 'node:os';
import { join } from 'node:path';

import { hostWith, PLAIN_MACHINE, PLAIN_PROCESSES } from '../common/defaults';
import { processesFrom } from '../common/process-list';
import type { ISystem } from '../interface';
import { pathIn, UnixFolder } from './folder';
import { libraries } from './libraries';
import { availableMemory } from './memory';
import { isStopped, listWithPs } from './processes';

export const posix: ISystem = {
  libraries,
  machine: {
    ...PLAIN_MACHINE,
    sampleHost: () => hostWith(availableMemory()),
    cacheFolder: () => process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
  },
  processes: {
    ...PLAIN_PROCESSES,
    ...processesFrom(listWithPs),
    isStopped,
    crashOf: () => null
  },
  privateFolder: { pathIn, open: path => new UnixFolder(path) }
};
