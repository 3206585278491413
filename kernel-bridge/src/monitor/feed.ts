import { createServer, type Socket } from 'node:net';

import { newSocketName, SocketFolder } from '../platform/channels';
import {
  type Action,
  BridgeCommand,
  type Effect
} from '../protocol/monitor-messages';
import type { KernelStatus, Status } from '../protocol/status';
import { readMessages, writeMessage } from '../system/json-lines';
import { Throttle } from './throttle';

/**
 * A bridge's side of monitoring: it sends its status to each monitor that
 * connects, and takes their actions. It never throws, and never keeps the
 * process alive. Where it cannot listen, the bridge is only missing from the panel.
 */
export class StatusFeed {
  constructor(options: StatusFeed.IOptions) {
    this._options = options;
    this._server.on('error', () => undefined).unref();
    try {
      this._folder = new SocketFolder(options.runtimeDir);
      this._folder.sweep();
      this._folder.listen(this._server, this._name, monitor =>
        this._accept(monitor)
      );
    } catch {
      this.dispose();
    }
  }

  /** Nearly free: the status is read later, once for a burst of changes. */
  changed(): void {
    if (this._monitors.size > 0) {
      this._throttle.request();
    }
  }

  /** Removes the socket before it returns. Safe to repeat. */
  dispose(): void {
    this._throttle.cancel();
    this._monitors.forEach(monitor => monitor.destroy());
    this._monitors.clear();
    this._server.close();
    this._folder?.remove(this._name);
    this._folder?.close();
    this._folder = null;
  }

  private _accept(monitor: Socket): void {
    this._monitors.add(monitor);
    monitor
      .on('error', () => monitor.destroy())
      .on('close', () => this._monitors.delete(monitor))
      .on('drain', () => this.changed())
      .unref();
    readMessages(
      monitor,
      BridgeCommand,
      command => void this._obey(monitor, command),
      // A later release's monitor may know more actions.
      () => undefined
    );
    this._send([monitor]);
  }

  private async _obey(monitor: Socket, command: BridgeCommand): Promise<void> {
    const effect = await this._options.act(command.action);
    this._send([...this._monitors]);
    writeMessage(monitor, { done: command.id, effect });
  }

  private _send(monitors: Socket[]): void {
    // One that has stopped reading catches up when it drains.
    const ready = monitors.filter(monitor => !monitor.writableNeedDrain);
    if (ready.length === 0) {
      return;
    }
    try {
      const { kernelId, status } = this._options;
      const message: KernelStatus = { id: kernelId, status: status() };
      ready.forEach(monitor => writeMessage(monitor, message));
    } catch {
      // Better no status than a stale one. Monitors connect again.
      ready.forEach(monitor => monitor.destroy());
    }
  }

  private readonly _options: StatusFeed.IOptions;
  private readonly _name = newSocketName();
  private readonly _monitors = new Set<Socket>();
  private readonly _server = createServer();
  private readonly _throttle = new Throttle({
    action: () => this._send([...this._monitors]),
    milliseconds: 100
  });
  private _folder: SocketFolder | null = null;
}

export namespace StatusFeed {
  export interface IOptions {
    /** The folder of the kernel's connection file. */
    runtimeDir: string;
    kernelId: string;
    status: () => Status;
    /** Never rejects. */
    act: (action: Action) => Promise<Effect>;
  }
}
