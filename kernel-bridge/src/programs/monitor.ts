/** Prints a snapshot per line for the Jupyter server, and takes its commands, until its input closes. */
import { join } from 'node:path';

import { GpuWatcher } from '../devices/gpu-watcher';
import { Monitor } from '../monitor/monitor';
import { MonitorCommand } from '../protocol/monitor-messages';
import { readMessages, writeMessage } from '../system/json-lines';

const runtimeDir = process.argv[2];
if (!runtimeDir) {
  console.error('Usage: monitor RUNTIME_FOLDER');
  process.exit(2);
}

const gpus = new GpuWatcher({
  process: join(__dirname, 'list-gpus.cjs'),
  thread: join(__dirname, 'gpu-thread.cjs')
});
const monitor = new Monitor({
  runtimeDir,
  readGpus: () => gpus.read(),
  onSnapshot: snapshot => writeMessage(process.stdout, snapshot),
  onFault: description => console.error(description)
});

readMessages(
  process.stdin,
  MonitorCommand,
  command => {
    if (command.type === 'pace') {
      return monitor.setInterval(1000 * command.seconds);
    }
    void monitor
      .act(command.kernel, command.action)
      .then(reply => writeMessage(process.stdout, { done: command.id, reply }));
  },
  fault => console.error(fault)
);

// An orderly exit would wait for ever on a thread that is stuck in NVML.
const end = (): boolean => process.kill(process.pid, 'SIGKILL');
process.stdin.on('end', end).on('error', end);
process.stdout.on('error', end);
