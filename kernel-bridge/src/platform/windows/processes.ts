/** What Windows says of processes. Another user's command line and variables are never read. */
import type { IListed } from '../common/process-list';
import { describeProcess } from '../common/process-record';
import { call, closing, fixedBuffer, must, textAt } from './api';
import { splitCommandLine } from './command-line';
import { user, userOf } from './security';

const ALL_PROCESSES = 5;
const TOO_SHORT = BigInt(0xc0000004 | 0);
const QUERY_AND_READ = 0x1010;
const LONGEST_ENVIRONMENT = 2 ** 20;

/** Offsets in the 64-bit `SYSTEM_PROCESS_INFORMATION`. */
const LISTED = {
  privateResident: 8,
  created: 32,
  name: 64,
  pid: 80,
  parent: 88,
  resident: 144
};
/** Those in `PROCESS_BASIC_INFORMATION`, the `PEB` and `RTL_USER_PROCESS_PARAMETERS`. */
const OWN = {
  block: 8,
  parameters: 0x20,
  commandLength: 0x70,
  command: 0x78,
  environment: 0x80,
  environmentBytes: 0x3f0
};

/** With which Windows ends a process that has crashed. `platform/windows/__init__.py` has them for kernels. */
const CRASHES: Record<number, string> = {
  0xc0000005: 'an access violation',
  0xc000001d: 'an illegal instruction',
  0xc00000fd: 'a stack overflow'
};

let listing = fixedBuffer(0);

export function listAll(): Map<number, IListed> {
  const needed = new Uint32Array(1);
  let status;
  while (
    (status = call(
      'NtQuerySystemInformation',
      ALL_PROCESSES,
      listing,
      listing.length,
      needed
    )) === TOO_SHORT
  ) {
    listing = fixedBuffer(2 * Math.max(needed[0], listing.length, 2 ** 16));
  }
  const rows = [];
  for (let at = 0, step = Number(status === 0n); step; at += step) {
    const field = (offset: number): bigint =>
      listing.readBigInt64LE(at + offset);
    rows.push({
      pid: Number(field(LISTED.pid)),
      parent: Number(field(LISTED.parent)),
      created: field(LISTED.created),
      name: field(LISTED.name) ? textAt(field(LISTED.name)) : '',
      memory: Number(field(LISTED.privateResident) || field(LISTED.resident))
    });
    step = listing.readUInt32LE(at);
  }
  const births = new Map(rows.map(({ pid, created }) => [pid, created]));
  return new Map(
    rows.map(({ pid, parent, created, name, memory }) => {
      // An orphan keeps its parent's id, which a later process may have taken.
      const hasParent = (births.get(parent) ?? Infinity) <= created;
      const read: IListed['read'] = () =>
        describeProcess({
          pid,
          parent: hasParent ? parent : 0,
          name,
          ...inside(pid)
        });
      return [pid, { stamp: String(created), memory, read }];
    })
  );
}

export function crashOf(code: number | null): string | null {
  const status = (code ?? 0) >>> 0;
  return status >>> 28 === 0xc
    ? (CRASHES[status] ?? `status 0x${status.toString(16).toUpperCase()}`)
    : null;
}

function inside(pid: number): {
  isOwn: boolean;
  args: string[];
  environment: string[];
} {
  const found = {
    isOwn: false,
    args: [] as string[],
    environment: [] as string[]
  };
  try {
    closing(must('OpenProcess', QUERY_AND_READ, 0, pid), process => {
      found.isOwn = userOf(process) === user();
      if (found.isOwn) {
        const [command, environment] = parametersOf(process);
        found.args = splitCommandLine(command);
        found.environment = environment.split('\0\0')[0].split('\0');
      }
    });
  } catch {
    // It is protected, or has ended.
  }
  return found;
}

/** Its command line and its variables, which Windows keeps only in its own memory. */
function parametersOf(process: bigint): string[] {
  const read = (address: bigint, length: number): Buffer => {
    const bytes = fixedBuffer(length);
    must('ReadProcessMemory', process, address, bytes, length, null);
    return bytes;
  };
  const basics = fixedBuffer(48);
  call('NtQueryInformationProcess', process, 0, basics, basics.length, null);
  const block = read(basics.readBigInt64LE(OWN.block), OWN.parameters + 8);
  const parameters = read(
    block.readBigInt64LE(OWN.parameters),
    OWN.environmentBytes + 8
  );
  const text = (offset: number, bytes: number): string =>
    read(parameters.readBigInt64LE(offset), bytes).toString('utf16le');
  return [
    text(OWN.command, parameters.readUInt16LE(OWN.commandLength)),
    text(
      OWN.environment,
      Math.min(
        parameters.readUInt32LE(OWN.environmentBytes),
        LONGEST_ENVIRONMENT
      )
    )
  ];
}
