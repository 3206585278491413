import type { ISessionContext } from '@jupyterlab/apputils';

/**
 * Calls back at each sign that a session's kernel has restarted, so more than
 * once for some restarts. It ends with the session, or with `receiver`'s signals.
 */
export function onRestart(
  session: ISessionContext,
  callback: () => void,
  receiver: object
): void {
  // A restart reconnects before it resolves, so this goes ahead of "Restart and Run All".
  session.connectionStatusChanged.connect((_, status) => {
    if (status === 'connected') {
      callback();
    }
  }, receiver);
  // A restart by another client shows only in that a new process signs the messages.
  let signer = '';
  session.iopubMessage.connect((_, { header, content }) => {
    // The server signs the other states. A request then would go to the connection that
    // is about to close, which lingers to deliver it and so takes the new one's replies.
    const isFromKernel =
      'execution_state' in content &&
      ['starting', 'busy', 'idle'].includes(String(content.execution_state));
    if (isFromKernel && header.session !== signer) {
      signer = header.session;
      callback();
    }
  }, receiver);
}
