import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** The private folder in which bridges listen, kernels leave notes, and monitors look for both. */
export class SocketFolder {
  /** Creates the folder if needed. Throws unless it is this user's own. */
  constructor(runtimeDir: string) {
    // The runtime folder may be /tmp, which all users share.
    const user = process.geteuid?.();
    const path = join(runtimeDir, `linalg-bridge-${user}`);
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

  /** A path short enough for a socket address (108 bytes). Valid until `close`. */
  pathOf(name: string): string {
    return `/proc/self/fd/${this._descriptor}/${name}`;
  }

  /** Bridges' sockets, or what kernels leave. */
  list(ending: '.sock' | '.note' | '.running'): string[] {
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

export function newSocketName(): string {
  return `${HOST}-${randomBytes(8).toString('hex')}.sock`;
}

/** In a network home folder, another host's live socket looks like a dead one. */
export function isFromThisHost(name: string): boolean {
  return name.startsWith(`${HOST}-`);
}
