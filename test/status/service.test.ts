import { ServerConnection } from '@jupyterlab/services';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';

import { BridgeStatus } from '../../src/status/service';

const snapshot = { devices: [], kernels: [] };

afterEach(() => void vi.useRealTimers());

/** A service whose sockets and HTTP answers the test controls. */
async function start(answer = async () => new Response('{}')) {
  vi.useFakeTimers();
  const sockets = [];
  class FakeSocket {
    closed = false;
    readyState = WebSocket.CONNECTING;
    sent = [];
    constructor(public url) {
      sockets.push(this);
    }
    receive(message) {
      if (this.readyState !== WebSocket.OPEN) {
        this.readyState = WebSocket.OPEN;
        this.onopen();
      }
      this.onmessage({ data: JSON.stringify(message) });
    }
    send(text) {
      this.sent.push(JSON.parse(text));
    }
    close() {
      this.closed = true;
      this.onclose();
    }
  }
  const service = new BridgeStatus({
    serverSettings: ServerConnection.makeSettings({
      baseUrl: 'http://jupyter.invalid/base/',
      wsUrl: 'ws://jupyter.invalid/base/',
      token: 'a&b',
      appendToken: true,
      WebSocket: FakeSocket,
      fetch: answer
    })
  });
  onTestFinished(() => service.dispose());
  await vi.waitFor(() => expect(sockets).toHaveLength(1));
  return { service, sockets };
}

describe('BridgeStatus', () => {
  it('honours the base URL and the token', async () => {
    const { service, sockets } = await start();
    expect(service.state).toEqual({ phase: 'connecting' });
    expect(sockets[0].url).toBe(
      'ws://jupyter.invalid/base/linalg-bridge/v1/events?token=a%26b'
    );
  });

  it('announces snapshots, and passes over types it does not know', async () => {
    const { service, sockets } = await start();
    const changed = vi.fn();
    service.changed.connect(changed);
    sockets[0].receive({ type: 'snapshot', snapshot });
    sockets[0].receive({ type: 'from-a-later-release' });
    expect(service.state).toEqual({ phase: 'live', snapshot });
    expect(changed).toHaveBeenCalledOnce();
  });

  it.each([[{ type: 'snapshot', snapshot: {} }], [null]])(
    'cannot read %j',
    async message => {
      const { service, sockets } = await start();
      sockets[0].receive(message);
      expect(service.state).toEqual({ phase: 'unreadable' });
    }
  );

  it('drops its snapshot when the stream ends, then reconnects', async () => {
    const { service, sockets } = await start();
    sockets[0].receive({ type: 'snapshot', snapshot });
    sockets[0].close();
    await vi.advanceTimersByTimeAsync(0);
    expect(service.state).toEqual({ phase: 'lost' });
    await vi.advanceTimersByTimeAsync(1000);
    sockets[1].receive({ type: 'snapshot', snapshot });
    expect(service.state.phase).toBe('live');
  });

  it.each([
    [200, 'no-stream'],
    [403, 'refused'],
    [404, 'no-extension'],
    [503, 'lost'],
    [null, 'lost']
  ])('takes no socket and the code %s as %s', async (status, phase) => {
    const { service, sockets } = await start(async () => {
      if (status === null) {
        throw new TypeError('Failed to fetch');
      }
      return new Response('', { status });
    });
    sockets[0].close();
    await vi.advanceTimersByTimeAsync(15_000);
    expect(service.state).toEqual({ phase });
    expect(sockets).toHaveLength(2);
  });

  it('asks for the refresh rate only while something shows the samples', async () => {
    const { service, sockets } = await start();
    service.pace.refreshSeconds = 2;
    sockets[0].receive({ type: 'snapshot', snapshot });
    const watch = service.watch();
    const visibility = vi
      .spyOn(document, 'visibilityState', 'get')
      .mockReturnValue('hidden');
    document.dispatchEvent(new Event('visibilitychange'));
    visibility.mockRestore();
    watch.dispose();
    expect(sockets[0].sent.map(({ seconds }) => seconds)).toEqual([
      5, 2, 30, 5
    ]);
  });

  it('drops a snapshot whose successor is overdue at the present pace', async () => {
    const { service, sockets } = await start();
    sockets[0].receive({ type: 'snapshot', snapshot });
    const since = Date.now();
    await vi.advanceTimersByTimeAsync(9000);
    expect(service.state.phase).toBe('live');
    await vi.advanceTimersByTimeAsync(2000);
    expect(service.state).toEqual({ phase: 'silent', since });
    service.pace.refreshSeconds = 60;
    sockets[0].receive({ type: 'snapshot', snapshot });
    await vi.advanceTimersByTimeAsync(61_000);
    expect(service.state.phase).toBe('live');
  });

  it('closes its socket for good when disposed', async () => {
    const { service, sockets } = await start();
    service.dispose();
    await vi.advanceTimersByTimeAsync(60_000);
    expect(sockets.map(socket => socket.closed)).toEqual([true]);
  });
});
