/** Calls into Windows itself. koffi is loaded with the first, so no other system pays for it. */
import { createRequire } from 'node:module';

import type { default as Koffi, LibraryHandle } from 'koffi';

type Argument = number | bigint | string | ArrayBufferView | null;
type Routine = (...args: Argument[]) => number | bigint;

/** By library. A handle or an address is an `intptr_t`. */
const PROTOTYPES = {
  kernel32: {
    CloseHandle: 'int (intptr_t)',
    CreateDirectoryW: 'int (str16, void *)',
    CreateFileMappingW: 'intptr_t (intptr_t, void *, uint, uint, uint, str16)',
    CreateFileW: 'intptr_t (str16, uint, uint, void *, uint, uint, intptr_t)',
    GetLastError: 'uint ()',
    LocalFree: 'intptr_t (intptr_t)',
    MapViewOfFile: 'intptr_t (intptr_t, uint, uint, uint, size_t)',
    OpenFileMappingW: 'intptr_t (uint, int, str16)',
    OpenProcess: 'intptr_t (uint, int, uint)',
    ReadProcessMemory: 'int (intptr_t, intptr_t, void *, size_t, void *)',
    UnmapViewOfFile: 'int (intptr_t)',
    lstrcpynW: 'intptr_t (void *, intptr_t, int)'
  },
  advapi32: {
    ConvertSidToStringSidW: 'int (intptr_t, void *)',
    ConvertStringSecurityDescriptorToSecurityDescriptorW:
      'int (str16, uint, void *, void *)',
    GetNamedSecurityInfoW:
      'uint (str16, int, uint, void *, void *, void *, void *, void *)',
    GetTokenInformation: 'int (intptr_t, int, void *, uint, void *)',
    OpenProcessToken: 'int (intptr_t, uint, void *)',
    SetKernelObjectSecurity: 'int (intptr_t, uint, intptr_t)'
  },
  ntdll: {
    NtQueryInformationProcess: 'int (intptr_t, int, void *, uint, void *)',
    NtQuerySystemInformation: 'int (int, void *, uint, void *)'
  }
};

type Name = {
  [L in keyof typeof PROTOTYPES]: keyof (typeof PROTOTYPES)[L];
}[keyof typeof PROTOTYPES];

/** Garbage collection would unload a library. */
let api: { libraries: LibraryHandle[]; routines: Map<string, Routine> };

export function call(name: Name, ...args: Argument[]): bigint {
  api ??= bind();
  return BigInt(api.routines.get(name)!(...args));
}

/** For a function that returns zero, or an invalid handle, when it fails. */
export function must(name: Name, ...args: Argument[]): bigint {
  const result = call(name, ...args);
  if (result === 0n || result === -1n) {
    throw new Error(`${name} failed with error ${call('GetLastError')}.`);
  }
  return result;
}

export function closing<T>(handle: bigint, use: (handle: bigint) => T): T {
  try {
    return use(handle);
  } finally {
    call('CloseHandle', handle);
  }
}

/** The handle or address that a function writes through its pointer. */
export function written(fill: (cell: BigInt64Array) => unknown): bigint {
  const cell = new BigInt64Array(1);
  fill(cell);
  return cell[0];
}

/** A small buffer lies in V8's heap, or in a pool, and may move or be misaligned. */
export function fixedBuffer(bytes: number): Buffer {
  return Buffer.from(new ArrayBuffer(bytes));
}

/** The text at an address of this process, up to its zero. */
export function textAt(address: bigint): string {
  const text = fixedBuffer(1024);
  call('lstrcpynW', text, address, text.length / 2);
  return text.toString('utf16le').split('\0')[0];
}

function bind(): typeof api {
  const koffi = createRequire(__filename)('koffi') as typeof Koffi;
  const routines = new Map<string, Routine>();
  const libraries = Object.entries(PROTOTYPES).map(([file, prototypes]) => {
    const library = koffi.load(`${file}.dll`);
    for (const [name, prototype] of Object.entries(prototypes)) {
      routines.set(name, library.func(prototype.replace('(', `${name}(`)));
    }
    return library;
  });
  return { libraries, routines };
}
