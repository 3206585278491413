import type { ServerConnection } from '@jupyterlab/services';
import type { IDisposable } from '@lumino/disposable';
import { Poll } from '@lumino/polling';
import { type ISignal, Signal } from '@lumino/signaling';

import {
  type ActionReply,
  EventEnvelope,
  type IPaceRequest,
  SnapshotEvent
} from '../../kernel-bridge/src/protocol/events';
import type { Action } from '../../kernel-bridge/src/protocol/monitor-messages';
import { Pace } from './pace';
import { openEvents, postAction, probeStatus } from './routes';
import type { IBridgeStatus } from './tokens';

/** A snapshot that is this much later than the pace asks for leaves the last one old. */
const GRACE_SECONDS = 5;

/** Holds the server's event stream, and reconnects with back-off. */
export class BridgeStatus implements IBridgeStatus, IDisposable {
  readonly pace = new Pace(() => this._sendPace());

  constructor(options: BridgeStatus.IOptions) {
    this._settings = options.serverSettings;
    this._poll = new Poll({
      name: 'jupyterlab-linalg-bridge:status',
      factory: () => this._listen(),
      frequency: { interval: 1000, backoff: true, max: 15_000 },
      standby: 'when-hidden'
    });
  }

  get state(): IBridgeStatus.State {
    return this._state;
  }

  get changed(): ISignal<this, void> {
    return this._changed;
  }

  get eventReceived(): ISignal<this, { type: string }> {
    return this._eventReceived;
  }

  get isDisposed(): boolean {
    return this._poll.isDisposed;
  }

  watch(): IDisposable {
    return this.pace.watch();
  }

  perform(kernelId: string, action: Action): Promise<ActionReply> {
    return postAction(this._settings, kernelId, action);
  }

  async act(kernelId: string, action: Action): Promise<ActionReply['outcome']> {
    return (await this.perform(kernelId, action)).outcome;
  }

  dispose(): void {
    clearTimeout(this._deadline);
    this.pace.dispose();
    this._poll.dispose();
    this._socket?.close();
    Signal.clearData(this);
  }

  /** Resolves when a stream has ended. Rejects when none could be opened. */
  private async _listen(): Promise<void> {
    const socket = (this._socket = openEvents(this._settings));
    let opened = false;
    socket.onopen = () => {
      opened = true;
      this._sendPace();
    };
    socket.onmessage = ({ data }) => this._receive(data);
    await new Promise(resolve => (socket.onclose = resolve));
    if (opened || this.isDisposed) {
      return this._setState({ phase: 'lost' });
    }
    // Browsers hide why a WebSocket failed, so ask over HTTP.
    this._setState(stateForCode(await probeStatus(this._settings)));
    throw new Error('The event stream did not open.');
  }

  private _sendPace(): void {
    if (this._socket?.readyState === WebSocket.OPEN) {
      const request: IPaceRequest = {
        type: 'pace',
        seconds: this.pace.seconds
      };
      this._socket.send(JSON.stringify(request));
      this._expectNext();
    }
  }

  private _receive(data: unknown): void {
    try {
      const message = EventEnvelope.parse(JSON.parse(String(data)));
      if (message.type === 'snapshot') {
        const { snapshot } = SnapshotEvent.parse(message);
        this._heardAt = Date.now();
        this._setState({ phase: 'live', snapshot });
      } else {
        this._eventReceived.emit(message);
      }
    } catch {
      this._setState({ phase: 'unreadable' });
    }
  }

  /** A frozen server, or a cut network, closes no socket. */
  private _expectNext(): void {
    clearTimeout(this._deadline);
    // A monitor that cannot run is retried at a pace of its own, and shows no figures.
    if (this._state.phase === 'live' && !this._state.snapshot.problem) {
      this._deadline = setTimeout(
        () => this._setState({ phase: 'silent', since: this._heardAt }),
        1000 * (this.pace.seconds + GRACE_SECONDS)
      );
    }
  }

  private _setState(state: IBridgeStatus.State): void {
    if (!this.isDisposed) {
      this._state = state;
      this._expectNext();
      this._changed.emit();
    }
  }

  private readonly _settings: ServerConnection.ISettings;
  private readonly _poll: Poll<void, Error>;
  private readonly _changed = new Signal<this, void>(this);
  private readonly _eventReceived = new Signal<this, { type: string }>(this);
  private _heardAt = 0;
  private _deadline: number | undefined;
  private _socket: WebSocket | null = null;
  private _state: IBridgeStatus.State = { phase: 'connecting' };
}

export namespace BridgeStatus {
  export interface IOptions {
    serverSettings: ServerConnection.ISettings;
  }
}

function stateForCode(code: number | null): IBridgeStatus.State {
  switch (code) {
    case 200:
      return { phase: 'no-stream' };
    case 401:
    case 403:
      return { phase: 'refused' };
    case 404:
      return { phase: 'no-extension' };
    default:
      return { phase: 'lost' };
  }
}
