/** The processes of a system that tells of all at once. */
import type { IProcess, IProcessFacts } from '../interface';

/** One sample of the monitor asks about many processes. */
const FRESH_MILLISECONDS = 1000;

export interface IListed {
  /** It differs for a later process with the same id. */
  stamp: string;
  memory: number | null;
  read: () => IProcess;
}

export function processesFrom(
  list: () => Map<number, IListed>
): Pick<IProcessFacts, 'listProcesses' | 'readProcess' | 'privateMemory'> {
  let last = { listed: new Map<number, IListed>(), at: -Infinity };
  const within = (milliseconds: number): Map<number, IListed> => {
    if (performance.now() - last.at >= milliseconds) {
      last = { listed: list(), at: performance.now() };
    }
    return last.listed;
  };
  return {
    listProcesses: () =>
      new Map([...within(0)].map(([pid, { stamp }]) => [pid, stamp])),
    readProcess: pid => within(FRESH_MILLISECONDS).get(pid)?.read() ?? null,
    privateMemory: pid => within(FRESH_MILLISECONDS).get(pid)?.memory ?? null
  };
}
