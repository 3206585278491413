/**
 * A kernel's bridge. Its standard input is a socket to the kernel, and its
 * argument an `Environment` as JSON, or `--policy`.
 */
import { Socket } from 'node:net';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { Bridge } from '../bridge/bridge';
import { POLICY } from '../bridge/policy';
import { readSettings } from '../bridge/settings';
import { WorkerProcess } from '../bridge/supervision/worker-process';
import { sampleGpus } from '../devices/gpus';
import { Environment, KernelRequest } from '../messages/kernel';
import { StatusFeed } from '../monitor/feed';
import { sampleHost } from '../platform/machine';
import { exitAfterChildren } from '../system/children';
import { readMessages, writeMessage } from '../system/json-lines';

const CLOSING_MILLISECONDS = 300;

function serve(environment: Environment): void {
  const exit = exitAfterChildren();
  const { installation, memory, laneFd } = environment;
  const { cacheBudget, stepSeconds, gpuIdleSeconds } = readSettings(
    process.env,
    sampleHost().memory.total
  );
  const worker = (
    program: string,
    idleSeconds: number | null,
    lane?: number
  ): WorkerProcess =>
    new WorkerProcess({
      script: join(__dirname, `${program}.cjs`),
      settings: { cacheBudget, installation },
      memory,
      laneFd: lane,
      stepSeconds,
      idleSeconds,
      onEnd: () => feed?.changed()
    });
  const workers = {
    cpu: worker('cpu-worker', null, laneFd ?? undefined),
    cuda: worker('cuda-worker', gpuIdleSeconds)
  };
  const bridge = new Bridge({
    installation,
    workers,
    onActivity: () => feed?.changed(),
    sampleGpus: () => sampleGpus(join(__dirname, 'list-gpus.cjs')),
    setVariables: variables => {
      const hasChanged = !isDeepStrictEqual({ ...process.env }, variables);
      Object.keys(process.env).forEach(name => delete process.env[name]);
      Object.assign(process.env, variables);
      return hasChanged;
    }
  });
  let queue: Promise<unknown> = Promise.resolve();
  const feed: StatusFeed | null =
    environment.kernel &&
    new StatusFeed({
      runtimeDir: environment.kernel.runtimeDir,
      kernelId: environment.kernel.id,
      status: () => bridge.status(),
      act: action => {
        const done = queue.then(() => bridge.act(action));
        queue = done;
        return done;
      }
    });
  process.on('exit', () => {
    Object.values(workers).forEach(each => each.dispose());
    feed?.dispose();
  });

  // The socket closes however the kernel ends, even in the middle of a call.
  const socket = new Socket({ fd: 0 });
  const end = (): void => {
    // An idle GPU worker frees its resources in order; a busy one is not waited for.
    setTimeout(() => exit(0), CLOSING_MILLISECONDS);
    void workers.cuda.close().then(() => exit(0));
  };
  socket.on('close', end);
  process.on('SIGTERM', end);

  readMessages(
    socket,
    KernelRequest,
    request => {
      queue = queue.then(async () => {
        const reply = await bridge.handle(request);
        if (reply) {
          writeMessage(socket, reply);
        }
        feed?.changed();
      });
    },
    fault => {
      // The kernel reports this line, and runs the call itself.
      console.error(`Error: ${fault.replaceAll(/\s+/g, ' ')}`);
      exit(1);
    }
  );
}

const [argument] = process.argv.slice(2);
if (argument === '--policy') {
  console.log(JSON.stringify(POLICY));
} else {
  serve(Environment.parse(JSON.parse(argument)));
}
