import type { ISystem } from '../interface';
import { pathIn, UnixFolder } from '../posix/folder';
import { cpuQuota } from './cpu-quota';
import { driverFacts } from './driver-facts';
import { sampleHost } from './host';
import * as liveness from './liveness';
import * as machine from './machine';
import * as namedLibraries from './named-libraries';
import * as names from './names';
import * as nvidia from './nvidia';
import * as ownProcess from './own-process';
import * as processes from './processes';

/** Reached through its descriptor, whose path is short enough for a socket's address. */
class HeldFolder extends UnixFolder {
  override pathOf(name: string): string {
    return `/proc/self/fd/${this.descriptor}/${name}`;
  }

  protected override atAddress<T>(
    name: string,
    use: (address: string) => T
  ): T {
    return use(this.pathOf(name));
  }
}

export const linux: ISystem = {
  libraries: { ...names, ...namedLibraries, ...nvidia, driverFacts },
  machine: { ...machine, cpuQuota, sampleHost },
  processes: { ...liveness, ...ownProcess, ...processes, crashOf: () => null },
  privateFolder: { pathIn, open: path => new HeldFolder(path) }
};
