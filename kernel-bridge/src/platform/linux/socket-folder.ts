import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';

import { readText } from '../../system/files';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** Bridges' sockets, kernels' notes, or servers' notes. */
type Ending = '.sock' | '.note' | '.running' | '.sessions';

/** The private folder in which bridges listen, kernels and servers leave notes, and monitors look for both. */
export class SocketFolder {
  /** Creates the folder if needed. Throws unless it is this user's own. */
  constructor(runtimeDir: string) {
    const user = process.geteuid?.();
    const path = pathIn(runtimeDir);
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    const { O_DIRECTORY, O_NOFOLLOW, O_RDONLY } = fs.constants;
    this._descriptor = fs.openSync(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    try {
      const { uid, mode } = fs.fstatSync(this._descriptor);
      if (uid !== user) {
        throw new Error(`${path} belongs to another user.`);
      }
      if ((mode & 0o777) !== 0o700) {
        fs.fchmodSync(this._descriptor, 0o700);
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The text of each such file, or none where the folder cannot be used. It creates nothing. */
  static read(runtimeDir: string, ending: Ending): string[] {
    let folder: SocketFolder | undefined;
    try {
      fs.accessSync(pathIn(runtimeDir));
      const opened = (folder = new SocketFolder(runtimeDir));
      return opened.list(ending).map(name => readText(opened.pathOf(name)));
    } catch {
      return [];
    } finally {
      folder?.close();
    }
  }

  /** A path short enough for a socket address (108 bytes). Valid until `close`. */
  pathOf(name: string): string {
    return `/proc/self/fd/${this._descriptor}/${name}`;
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
      const socket = connect(this.pathOf(name), () =>
        socket.resume().end()
      ).unref();
      socket.on('error', ({ code }: NodeJS.ErrnoException) => {
        if (code === 'ECONNREFUSED') {
          this.remove(name);
        }
      });
    }
  }

  close(): void {
    fs.closeSync(this._descriptor);
  }

  private readonly _descriptor: number;
}

/** The runtime folder may be /tmp, which all users share. */
function pathIn(runtimeDir: string): string {
  return join(runtimeDir, `linalg-bridge-${process.geteuid?.()}`);
}

export function newSocketName(): string {
  return `${HOST}-${randomBytes(8).toString('hex')}.sock`;
}

/** In a network home folder, another host's live socket looks like a dead one. */
export function isFromThisHost(name: string): boolean {
  return name.startsWith(`${HOST}-`);
}
