import { Token } from '@lumino/coreutils';
import type { IDisposable } from '@lumino/disposable';
import type { ISignal } from '@lumino/signaling';

import type { ActionReply } from '../../kernel-bridge/src/protocol/events';
import type { Action } from '../../kernel-bridge/src/protocol/monitor-messages';
import type { Snapshot } from '../../kernel-bridge/src/protocol/status';

export const IBridgeStatus = new Token<IBridgeStatus>(
  'jupyterlab-linalg-bridge:IBridgeStatus',
  "The live state of the devices and of every kernel's bridge."
);

export interface IBridgeStatus {
  readonly state: IBridgeStatus.State;
  readonly changed: ISignal<IBridgeStatus, void>;
  /** Each message of the stream that is no snapshot. Only its `type` is validated. */
  readonly eventReceived: ISignal<IBridgeStatus, { type: string }>;
  /** Keeps sampling at the user's refresh rate until it is disposed. */
  watch(): IDisposable;
  /** Has a kernel's bridge do something. Rejects if the server refuses or fails. */
  perform(kernelId: string, action: Action): Promise<ActionReply>;
  /** The same, with only the outcome. */
  act(kernelId: string, action: Action): Promise<ActionReply['outcome']>;
}

export namespace IBridgeStatus {
  /** Every phase but `live` is retried, and holds no stale snapshot. */
  export type State =
    | { phase: 'connecting' }
    | { phase: 'live'; snapshot: Snapshot }
    /** The stream is open, but the next snapshot is overdue. The last came at `since`, by this page's clock. */
    | { phase: 'silent'; since: number }
    /** The stream closed, or the server does not answer. */
    | { phase: 'lost' }
    /** The server answers, but has no such route. */
    | { phase: 'no-extension' }
    /** The server answers 401 or 403. */
    | { phase: 'refused' }
    /** The status route works, but the WebSocket does not open. */
    | { phase: 'no-stream' }
    /** The server's messages do not validate. */
    | { phase: 'unreadable' };
}
