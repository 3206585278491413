/** A private folder of Unix sockets. */
import * as fs from 'node:fs';
import { connect, type Server, type Socket } from 'node:net';
import { join } from 'node:path';

import type { IPrivateFolder } from '../interface';

/** The runtime folder may be /tmp, which all users share. */
export function pathIn(runtimeDir: string): string {
  return join(runtimeDir, `linalg-bridge-${process.geteuid?.()}`);
}

export class UnixFolder implements IPrivateFolder {
  constructor(private readonly _path: string) {
    fs.mkdirSync(_path, { recursive: true, mode: 0o700 });
    const { O_DIRECTORY, O_NOFOLLOW, O_RDONLY } = fs.constants;
    this.descriptor = fs.openSync(_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    try {
      const { uid, mode } = fs.fstatSync(this.descriptor);
      if (uid !== process.geteuid?.()) {
        throw new Error(`${_path} belongs to another user.`);
      }
      if ((mode & 0o777) !== 0o700) {
        fs.fchmodSync(this.descriptor, 0o700);
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  readonly goneCode = 'ECONNREFUSED';

  pathOf(name: string): string {
    return join(this._path, name);
  }

  listen(server: Server, name: string, accept: (socket: Socket) => void): void {
    // A monitor sweeps a socket that refuses it, so listen before it shows.
    const draft = `${name}.new`;
    server.on('connection', accept);
    this.atAddress(draft, address => server.listen(address));
    fs.renameSync(this.pathOf(draft), this.pathOf(name));
  }

  connect(name: string): Socket {
    return this.atAddress(name, address => connect(address));
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  /** A socket's address holds only about 100 bytes, so it is given from within the folder. */
  protected atAddress<T>(name: string, use: (address: string) => T): T {
    const before = workingFolder();
    process.chdir(this._path);
    try {
      return use(`./${name}`);
    } finally {
      process.chdir(before ?? '/');
    }
  }

  protected readonly descriptor: number;
}

/** `null` if it has been removed. */
function workingFolder(): string | null {
  try {
    return fs.realpathSync.native('.');
  } catch {
    return null;
  }
}
