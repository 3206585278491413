/** Windows on x86-64. */
import { freemem, homedir } from 'node:os';
import { join } from 'node:path';

import { hostWith, PLAIN_MACHINE, PLAIN_PROCESSES } from '../common/defaults';
import { processesFrom } from '../common/process-list';
import type { ISystem } from '../interface';
import { pathIn, PipeFolder } from './folder';
import { libraries } from './libraries';
import { crashOf, listAll } from './processes';

export const windows: ISystem = {
  libraries,
  machine: {
    ...PLAIN_MACHINE,
    sampleHost: () => hostWith(freemem()),
    cacheFolder: () =>
      process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local')
  },
  processes: {
    ...PLAIN_PROCESSES,
    ...processesFrom(listAll),
    isStopped: () => false,
    crashOf
  },
  privateFolder: { pathIn, open: path => new PipeFolder(path) }
};
