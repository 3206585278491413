import * as fs from 'node:fs';
import { createServer } from 'node:net';

import { describe, expect, it, onTestFinished } from 'vitest';

import { newSocketName, SocketFolder } from '../../src/platform/channels';
import { Snapshot } from '../../src/protocol/status';
import {
  createRuntimeDir,
  eventually,
  socketDir,
  startFeed,
  startMonitor,
  statusAfter
} from './fixtures';

/** A socket that stays in the folder after its server closes. */
function listen(runtimeDir, name, onConnection?) {
  const folder = new SocketFolder(runtimeDir);
  const server = createServer(onConnection).listen(folder.pathOf('draft'));
  fs.renameSync(folder.pathOf('draft'), folder.pathOf(name));
  onTestFinished(() => {
    server.close();
    folder.close();
  });
  return server;
}

async function firstSnapshot({ snapshots }) {
  await eventually(() => expect(snapshots).not.toHaveLength(0));
  return Snapshot.parse(snapshots[0]);
}

const idsOf = kernels => kernels.map(({ id }) => id).sort();

describe('Monitor', () => {
  it('lists the host and the running bridges in its first snapshot', async () => {
    const runtimeDir = createRuntimeDir();
    startFeed(runtimeDir, 'a');
    startFeed(runtimeDir, 'b');
    const { devices, kernels } = await firstSnapshot(startMonitor(runtimeDir));
    expect(devices.map(({ kind }) => kind)).toEqual(['cpu']);
    expect(idsOf(kernels)).toEqual(['a', 'b']);
  });

  it('follows bridges that come and go, even after the folder is cleared', async () => {
    const runtimeDir = createRuntimeDir();
    const monitor = startMonitor(runtimeDir);
    expect((await firstSnapshot(monitor)).kernels).toEqual([]);
    fs.rmSync(runtimeDir, { recursive: true });
    const feed = startFeed(runtimeDir, 'a');
    await eventually(() => expect(idsOf(monitor.kernels())).toEqual(['a']));
    feed.dispose();
    await eventually(() => expect(monitor.kernels()).toEqual([]));
  });

  it("shows only a restarted kernel's new bridge", async () => {
    const runtimeDir = createRuntimeDir();
    startFeed(runtimeDir, 'a', () => statusAfter(7));
    const monitor = startMonitor(runtimeDir);
    await firstSnapshot(monitor);
    startFeed(runtimeDir, 'a', () => statusAfter(0));
    await eventually(() =>
      expect(monitor.kernels()).toEqual([{ id: 'a', status: statusAfter(0) }])
    );
  });

  it("sweeps this host's dead sockets, and leaves another's", async () => {
    const runtimeDir = createRuntimeDir();
    listen(runtimeDir, newSocketName()).close();
    listen(runtimeDir, 'otherhost-1.sock').close();
    const monitor = startMonitor(runtimeDir);
    expect((await firstSnapshot(monitor)).kernels).toEqual([]);
    expect(fs.readdirSync(socketDir(runtimeDir))).toEqual(['otherhost-1.sock']);
    expect(monitor.faults).toEqual([]);
  });

  it('goes on past a silent bridge and a garbled one', async () => {
    const runtimeDir = createRuntimeDir();
    listen(runtimeDir, newSocketName());
    listen(runtimeDir, newSocketName(), socket => socket.write('?\n?\n'));
    startFeed(runtimeDir, 'sound');
    const monitor = startMonitor(runtimeDir);
    expect(idsOf((await firstSnapshot(monitor)).kernels)).toEqual(['sound']);
    expect(monitor.faults).toEqual([expect.stringContaining('not JSON')]);
  });

  it('still samples the host when the folder cannot be used', async () => {
    const runtimeDir = createRuntimeDir();
    fs.writeFileSync(socketDir(runtimeDir), '');
    const monitor = startMonitor(runtimeDir);
    expect((await firstSnapshot(monitor)).devices).toHaveLength(1);
    expect(monitor.faults).toEqual([expect.stringContaining(runtimeDir)]);
  });
});
