import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { describe, expect, it, onTestFinished } from 'vitest';

import { gpuHolderOf } from '../../src/devices/holders';
import { visibleDevices } from '../../src/devices/visibility';
import { cpuTicks } from '../../src/platform/linux/machine';
import {
  listProcesses,
  readProcess,
  usesDriver
} from '../../src/platform/linux/processes';
import { CpuLoad } from '../../src/platform/machine';
import { ProcessTable } from '../../src/platform/processes';

const KERNEL = [
  '/env/bin/python',
  '-m',
  'ipykernel_launcher',
  '-f',
  '/run/kernel-k1.json'
];

function scratch() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'proc-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The holder of the last of these processes, each of which is the child of the one before. */
function holderOfLast(...processes) {
  const proc = scratch();
  processes.forEach(
    ({ args, user = process.getuid(), maps = '/lib/libcuda.so.1' }, parent) => {
      const pid = parent + 1;
      const files = {
        status: `Name:\tshort\nTgid:\t${pid}\nPPid:\t${parent}\nUid:\t${user}\t${user}\n`,
        cmdline: args.join('\0'),
        environ: 'JPY_SESSION_NAME=/home/a b.ipynb\0',
        maps
      };
      fs.mkdirSync(join(proc, String(pid)));
      Object.entries(files).forEach(([name, text]) =>
        fs.writeFileSync(join(proc, String(pid), name), text)
      );
    }
  );
  const table = new ProcessTable({
    listProcesses: () => listProcesses(proc),
    readProcess: pid => readProcess(pid, proc),
    usesDriver: pid => usesDriver(pid, proc)
  });
  table.refresh();
  return gpuHolderOf(processes.length, table);
}

describe('the holder of a GPU process', () => {
  it.each([
    ['the kernel', []],
    ['its fork', [{ args: KERNEL }]],
    ['its grandchild', [{ args: ['sh'] }, { args: ['python', 'train.py'] }]]
  ])('is the notebook for %s', (_, below) => {
    expect(
      holderOfLast({ args: ['jupyter-lab'] }, { args: KERNEL }, ...below)
    ).toEqual({
      kind: 'notebook',
      name: 'a b.ipynb',
      kernel: { id: 'k1', pid: 2 }
    });
  });

  it.each([
    [['/bin/python3', '-u', '/x/train.py', '--key=secret'], 'python3 train.py'],
    [['python', '-m', 'serve', 'secret'], 'python -m serve'],
    [['python', '-c', 'secret'], 'python'],
    [['/opt/server --key secret'], 'server']
  ])('is a short command for %j', (args, name) => {
    expect(holderOfLast({ args })).toEqual({
      kind: 'process',
      name,
      kernel: null
    });
  });

  it("gives nothing of another user's command line or notebook", () => {
    expect(holderOfLast({ args: KERNEL, user: process.getuid() + 1 })).toEqual({
      kind: 'process',
      name: 'short',
      kernel: null
    });
  });

  it('is unknown when the process with that id has no driver loaded', () => {
    expect(holderOfLast({ args: KERNEL, maps: '/lib/libc.so.6' }).kind).toBe(
      'unknown'
    );
  });
});

describe("a kernel's name", () => {
  const session = (id, path) => ({ type: 'notebook', path, kernel: { id } });

  it.each([
    ['is the present one', 1, session('k1', 'x/new.ipynb'), 'new.ipynb'],
    ["is not a dead server's", 9, session('k1', 'x/new.ipynb'), 'a b.ipynb'],
    [
      "is never another kernel's",
      1,
      session('k2', 'a b.ipynb'),
      'a b.ipynb (k1)'
    ]
  ])('%s', (_, pid, noted, name) => {
    const runtimeDir = scratch();
    const folder = join(runtimeDir, `linalg-bridge-${process.geteuid()}`);
    fs.mkdirSync(folder);
    fs.writeFileSync(
      join(folder, `${pid}.sessions`),
      JSON.stringify({ pid, sessions: [noted] })
    );
    const args = [...KERNEL.slice(0, 3), `--f=${runtimeDir}/kernel-k1.json`];
    expect(holderOfLast({ args: ['jupyter-lab'] }, { args }).name).toBe(name);
  });
});

describe('visibleDevices', () => {
  const gpus = [
    { id: 'GPU-aa', name: 'A' },
    { id: 'GPU-ab', name: 'A', instances: [{ id: 'MIG-c' }] }
  ];

  it.each([
    [undefined, ['GPU-aa', 'GPU-ab']],
    ['', []],
    ['1,0', ['GPU-ab', 'GPU-aa']],
    ['0,-1,1', ['GPU-aa']],
    ['0,0', []],
    ['7', []],
    ['GPU-ab', ['GPU-ab']],
    ['GPU-a', []],
    ['MIG-c', ['MIG-c']]
  ])('reads %j', (list, ids) => {
    expect(visibleDevices(gpus, { CUDA_VISIBLE_DEVICES: list })).toEqual(ids);
  });

  it('numbers unlike GPUs only in bus order', () => {
    const unlike = [gpus[0], { id: 'GPU-b', name: 'B' }];
    const variables = { CUDA_VISIBLE_DEVICES: '1' };
    expect(visibleDevices(unlike, variables)).toBeNull();
    expect(
      visibleDevices(unlike, { ...variables, CUDA_DEVICE_ORDER: 'PCI_BUS_ID' })
    ).toEqual(['GPU-b']);
  });
});

it("measures the processors' load between readings", () => {
  const file = join(scratch(), 'stat');
  const load = new CpuLoad(() => cpuTicks(file));
  const after = ticks => {
    fs.writeFileSync(file, `cpu  ${ticks}\ncpu0 1 1 1 1 1\n`);
    return load.read();
  };
  expect(load.read()).toBeNull();
  expect(after('10 0 10 100 0 0 0 0 5 0')).toBeNull();
  expect(after('30 0 15 170 5 0 0 0 25 0')).toBe(25);
});
