/** Named pipes lie in no folder, so each has an empty file of its name in the private one. */
import * as fs from 'node:fs';
import { connect, type Server, type Socket } from 'node:net';
import { dirname, join } from 'node:path';

import type { IPrivateFolder } from '../interface';
import { makePipePrivate, makePrivateFolder, ownerOf, user } from './security';

/** libuv's flag for a file that goes with its process, so that nobody can take a dead pipe's place. */
const O_TEMPORARY = 0x40;

export function pathIn(runtimeDir: string): string {
  return join(runtimeDir, `linalg-bridge-${user()}`);
}

export class PipeFolder implements IPrivateFolder {
  constructor(private readonly _path: string) {
    if (!fs.existsSync(_path)) {
      fs.mkdirSync(dirname(_path), { recursive: true });
      makePrivateFolder(_path);
    }
    if (!fs.lstatSync(_path).isDirectory() || ownerOf(_path) !== user()) {
      throw new Error(`${_path} is not a folder of this user's.`);
    }
  }

  readonly goneCode = 'ENOENT';

  pathOf(name: string): string {
    return join(this._path, name);
  }

  listen(server: Server, name: string, accept: (socket: Socket) => void): void {
    // Before the pipe is private a stranger may connect, but only to read. So a monitor speaks first.
    server.on('connection', socket =>
      socket
        .unref()
        .on('error', () => socket.destroy())
        .once('data', (data: Buffer) => {
          socket.pause().unshift(data.subarray(1));
          accept(socket);
          socket.resume();
        })
    );
    server.listen(pipeOf(name));
    makePipePrivate(pipeOf(name));
    const { O_CREAT, O_WRONLY } = fs.constants;
    this._marks.push(
      fs.openSync(this.pathOf(name), O_CREAT | O_WRONLY | O_TEMPORARY)
    );
  }

  connect(name: string): Socket {
    const socket = connect(pipeOf(name));
    socket.write('\n');
    return socket;
  }

  close(): void {
    this._marks.splice(0).forEach(mark => fs.closeSync(mark));
  }

  private readonly _marks: number[] = [];
}

function pipeOf(name: string): string {
  return `\\\\.\\pipe\\linalg-bridge-${name}`;
}
