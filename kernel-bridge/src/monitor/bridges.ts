import type { Socket } from 'node:net';

import { SocketFolder } from '../platform/channels';
import type { ActionReply } from '../protocol/events';
import {
  type Action,
  BridgeMessage,
  type Effect
} from '../protocol/monitor-messages';
import type { KernelStatus } from '../protocol/status';
import { readMessages, writeMessage } from '../system/json-lines';

/** How long a scan waits for a bridge that accepts but says nothing. */
const PATIENCE_MILLISECONDS = 2000;

interface IConnection {
  socket: Socket;
  latest: KernelStatus | null;
  /** By the id of each action under way. */
  waiting: Map<number, (effect?: Effect) => void>;
}

/** The monitor's connections to the bridges of one runtime folder. */
export class Bridges {
  constructor(options: Bridges.IOptions) {
    this._options = options;
  }

  /** One per kernel. Just after a restart, the bridge found last stands. */
  get kernels(): KernelStatus[] {
    const statuses = [...this._connections.values()].flatMap(
      ({ latest }) => latest ?? []
    );
    return [...new Map(statuses.map(kernel => [kernel.id, kernel])).values()];
  }

  /**
   * Connects to new sockets and sweeps dead ones. Resolves once each has
   * answered, closed or used up its time. Never rejects.
   */
  async scan(): Promise<void> {
    let folder: SocketFolder | undefined;
    try {
      // Opened each time, since users clear the runtime folder.
      const opened = (folder = new SocketFolder(this._options.runtimeDir));
      await Promise.all(
        opened
          .list('.sock')
          .filter(name => !this._connections.has(name))
          .map(name => this._connect(opened, name))
      );
    } catch (error) {
      this._report(`Bridges cannot be found. ${String(error)}`);
    } finally {
      folder?.close();
    }
  }

  /** Resolves when the bridge has done it or has ended. */
  async act(kernelId: string, action: Action): Promise<ActionReply> {
    await this.scan();
    const connection = [...this._connections.values()]
      .filter(({ latest }) => latest?.id === kernelId)
      .at(-1);
    if (!connection) {
      return { outcome: 'no-bridge' };
    }
    const id = this._actions++;
    writeMessage(connection.socket, { id, action });
    const effect = await new Promise<Effect | undefined>(resolve =>
      connection.waiting.set(id, resolve)
    );
    connection.waiting.delete(id);
    return { outcome: 'done', effect };
  }

  dispose(): void {
    this._connections.forEach(({ socket }) => socket.destroy());
    this._connections.clear();
  }

  private _connect(folder: SocketFolder, name: string): Promise<void> {
    const socket = folder.connect(name);
    const connection: IConnection = {
      socket,
      latest: null,
      waiting: new Map()
    };
    this._connections.set(name, connection);
    return new Promise(resolve => {
      setTimeout(resolve, PATIENCE_MILLISECONDS).unref();
      const update = (latest: KernelStatus | null): void => {
        if (latest !== connection.latest) {
          connection.latest = latest;
          this._options.onChange();
        }
        resolve();
      };
      socket.on('close', () => {
        this._connections.delete(name);
        connection.waiting.forEach(finish => finish());
        update(null);
      });
      const hear = (message: BridgeMessage): void =>
        'done' in message
          ? connection.waiting.get(message.done)?.(message.effect)
          : update(message);
      socket.on('connect', () =>
        readMessages(socket, BridgeMessage, hear, fault => {
          this._report(`A bridge's status cannot be read. ${fault}`);
          update(null);
        })
      );
    });
  }

  private _report(fault: string): void {
    if (!this._reported.has(fault)) {
      this._reported.add(fault);
      this._options.onFault(fault);
    }
  }

  private readonly _options: Bridges.IOptions;
  private readonly _connections = new Map<string, IConnection>();
  private readonly _reported = new Set<string>();
  private _actions = 0;
}

export namespace Bridges {
  export interface IOptions {
    runtimeDir: string;
    /** Called when `kernels` has changed. */
    onChange: () => void;
    /** Called once for each distinct fault. */
    onFault: (description: string) => void;
  }
}
