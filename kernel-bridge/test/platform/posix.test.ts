/** The plain POSIX platform. Its texts from macOS are written after its manual pages. */
import { expect, test } from 'vitest';

import { posix } from '../../src/platform/posix';
import { filePattern } from '../../src/platform/posix/libraries';
import { availableInVmStat } from '../../src/platform/posix/memory';
import { parseListing } from '../../src/platform/posix/processes';

test('ps tells of this process', () => {
  const { listProcesses, readProcess, privateMemory } = posix.processes;
  expect(listProcesses().has(process.pid)).toBe(true);
  expect(readProcess(process.pid)).toMatchObject({
    parent: process.ppid,
    isOwn: true
  });
  expect(privateMemory(process.pid)).toBeGreaterThan(2 ** 20);
});

test("a kernel's folder may have spaces, and another user's arguments are not kept", () => {
  const me = process.getuid();
  const listed = parseListing(
    `  7  1 ${me} 2048 /env/bin/python -m ipykernel_launcher -f /Users/A B/run/kernel-k1.json
  8  1 ${me + 1} 4 /usr/bin/python3 train.py --token=secret`
  );
  expect(listed.get(7).read()).toMatchObject({
    kernelId: 'k1',
    runtimeDir: '/Users/A B/run'
  });
  expect(listed.get(7).memory).toBe(2 ** 21);
  expect(listed.get(8).read()).toMatchObject({
    command: 'python3',
    arguments: []
  });
});

test('on macOS, pages that can be given up are available', () => {
  const text = `Mach Virtual Memory Statistics: (page size of 16384 bytes)
Pages free:                                1.
Pages active:                           1000.
Pages inactive:                           20.
Pages speculative:                       300.
`;
  expect(availableInVmStat(text)).toBe(321 * 16384);
  expect(availableInVmStat('')).toBeNull();
});

test('on macOS, a version stands before the ending', () => {
  const name = filePattern({ stem: 'cholmod', majors: [4, 5] }, true);
  const files = [
    'libcholmod.5.dylib',
    'libcholmod.6.dylib',
    'libcholmod.dylib',
    'libcholmod.so.5'
  ];
  expect(files.filter(each => name.test(each))).toEqual(['libcholmod.5.dylib']);
});
