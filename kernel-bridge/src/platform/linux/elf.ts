/** What the dynamic loader reads of a library before it maps it. */
import { existsSync } from 'node:fs';

import { type Reader, reading } from '../common/binary-file';

const MAGIC = '\x7fELF';
const HEADER_BYTES = 64;
const PT_LOAD = 1;
const PT_DYNAMIC = 2;
const DT_NEEDED = 1;
const DT_STRTAB = 5;
const LONGEST_NAME = 256;

let ownTarget: string | null | undefined;

/**
 * The loader passes over an `unreadable` file, and one that is `foreign`: of
 * another class or machine. It stops at any other, even one that is no library.
 */
export function loaderChoice(
  path: string
): 'taken' | 'unreadable' | 'foreign' | 'absent' {
  if (!existsSync(path)) {
    return 'absent';
  }
  ownTarget ??= reading('/proc/self/exe', targetOf);
  try {
    const target = reading(path, targetOf);
    return target === null || target === ownTarget ? 'taken' : 'foreign';
  } catch {
    return 'unreadable';
  }
}

/** The sonames that a 64-bit library links to; none if it is damaged. */
export function neededLibraries(path: string): string[] {
  try {
    return reading(path, read => (targetOf(read) ? neededIn(read) : []));
  } catch {
    return [];
  }
}

/** Its class, byte order and machine, or `null` if it is no ELF file. */
function targetOf(read: Reader): string | null {
  const header = read(0, HEADER_BYTES);
  return header.length === HEADER_BYTES &&
    header.toString('latin1', 0, 4) === MAGIC
    ? [header[4], header[5], header.readUInt16LE(18)].join()
    : null;
}

function neededIn(read: Reader): string[] {
  const word = (bytes: Buffer, at: number): number =>
    Number(bytes.readBigUInt64LE(at));
  const header = read(0, HEADER_BYTES);
  const size = header.readUInt16LE(54);
  const segments = Array.from({ length: header.readUInt16LE(56) }, (_, i) => {
    const bytes = read(word(header, 32) + i * size, size);
    const [offset, address, length] = [8, 16, 32].map(at => word(bytes, at));
    return { type: bytes.readUInt32LE(0), offset, address, length };
  });
  const dynamic = segments.find(each => each.type === PT_DYNAMIC);
  const table = read(
    dynamic?.offset ?? 0,
    Math.min(dynamic?.length ?? 0, 2 ** 16)
  );
  const values = (tag: number): number[] =>
    Array.from({ length: table.length / 16 }, (_, i) => 16 * i)
      .filter(at => word(table, at) === tag)
      .map(at => word(table, at + 8));
  const [names] = values(DT_STRTAB);
  const home = segments.find(
    ({ type, address, length }) =>
      type === PT_LOAD && address <= names && names < address + length
  );
  return home
    ? values(DT_NEEDED).map(
        at =>
          read(home.offset + names - home.address + at, LONGEST_NAME)
            .toString()
            .split('\0')[0]
      )
    : [];
}
