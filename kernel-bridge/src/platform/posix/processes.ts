/** What `ps` says of processes. It tells no variables, and runs the arguments together. */
import { describeProcess } from '../common/process-record';
import type { IListed } from '../common/process-list';
import { printedBy } from './programs';

const COLUMNS = ['pid', 'ppid', 'uid', 'rss', 'args'];
/** The one argument whose spaces matter is a kernel's connection file. */
const ARGUMENT = /(?<=\s--?f[ =])\/.*?\.json(?!\S)|--?f=\/.*?\.json(?!\S)|\S+/g;

export function listWithPs(): Map<number, IListed> {
  return parseListing(
    printedBy('ps', '-A', '-ww', ...COLUMNS.flatMap(name => ['-o', `${name}=`]))
  );
}

export function parseListing(text: string): Map<number, IListed> {
  const rows = text.matchAll(/^ *(\d+) +(\d+) +(-?\d+) +(\d+) +(.*)$/gm);
  return new Map(
    [...rows].map(([, pid, parent, user, kibibytes, line]) => {
      const words = line.match(ARGUMENT) ?? [];
      const isOwn = Number(user) === process.getuid?.();
      const read: IListed['read'] = () =>
        describeProcess({
          pid: Number(pid),
          parent: Number(parent),
          isOwn,
          name: words.at(0)?.split('/').at(-1) ?? '',
          args: isOwn ? words : [],
          environment: []
        });
      const memory = 1024 * Number(kibibytes);
      return [Number(pid), { stamp: `${parent} ${line}`, memory, read }];
    })
  );
}

export function isStopped(pid: number | undefined): boolean {
  return /^\s*T/.test(printedBy('ps', '-o', 'state=', '-p', String(pid)));
}
