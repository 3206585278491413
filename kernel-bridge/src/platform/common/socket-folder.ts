import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import type { Server, Socket } from 'node:net';
import { hostname } from 'node:os';

import { readText } from '../../system/files';
import { system } from '../current';
import type { IPrivateFolder } from '../interface';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** Bridges' sockets, kernels' notes, or servers' notes. */
type Ending = '.sock' | '.note' | '.running' | '.sessions';

/** The private folder in which bridges listen, kernels and servers leave notes, and monitors look for both. */
export class SocketFolder {
  /** Creates the folder if needed. Throws unless it is this user's own. */
  constructor(runtimeDir: string) {
    const { open, pathIn } = system.privateFolder;
    this._folder = open(pathIn(runtimeDir));
  }

  /** The text of each such file, or none where the folder cannot be used. It creates nothing. */
  static read(runtimeDir: string, ending: Ending): string[] {
    let folder: SocketFolder | undefined;
    try {
      fs.accessSync(system.privateFolder.pathIn(runtimeDir));
      const opened = (folder = new SocketFolder(runtimeDir));
      return opened.list(ending).map(name => readText(opened.pathOf(name)));
    } catch {
      return [];
    } finally {
      folder?.close();
    }
  }

  /** Valid until `close`. */
  pathOf(name: string): string {
    return this._folder.pathOf(name);
  }

  /** Only this user's monitors are accepted. */
  listen(server: Server, name: string, accept: (socket: Socket) => void): void {
    this._folder.listen(server, name, accept);
  }

  /** The socket of a bridge that was killed is removed. */
  connect(name: string): Socket {
    return this._folder
      .connect(name)
      .on('error', ({ code }: NodeJS.ErrnoException) => {
        if (code === this._folder.goneCode && isFromThisHost(name)) {
          this.remove(name);
        }
      });
  }

  list(ending: Ending): string[] {
    return fs
      .readdirSync(this.pathOf(''))
      .filter(name => name.endsWith(ending));
  }

  /** Does nothing when the file is gone or cannot be removed. */
  remove(name: string): void {
    try {
      fs.unlinkSync(this.pathOf(name));
    } catch {
      // A leftover socket is harmless, and the next monitor tries again.
    }
  }

  /** Remove the sockets of bridges that were killed. */
  sweep(): void {
    for (const name of this.list('.sock').filter(isFromThisHost)) {
      const socket = this.connect(name).unref();
      socket.on('connect', () => socket.resume().end());
    }
  }

  close(): void {
    this._folder.close();
  }

  private readonly _folder: IPrivateFolder;
}

export function newSocketName(): string {
  return `${HOST}-${randomBytes(8).toString('hex')}.sock`;
}

/** In a network home folder, another host's live socket looks like a dead one. */
function isFromThisHost(name: string): boolean {
  return name.startsWith(`${HOST}-`);
}
