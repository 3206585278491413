/** What the loader reads of a DLL before it maps it. */
import { type Reader, reading } from '../common/binary-file';

const AMD64 = 0x8664;
/** From the `PE` mark. */
const AT = {
  machine: 4,
  sections: 6,
  optionalBytes: 20,
  optional: 24,
  imports: 144
};
const SECTION_BYTES = 40;
const IMPORT_BYTES = 20;
const MOST_IMPORTS = 200;
const LONGEST_NAME = 256;

/** Whether it is a DLL for another processor, as 32-bit programs put on the PATH. */
export function isForeign(path: string): boolean {
  return orElse(false, path, read => {
    const header = headerOf(read);
    return header !== null && header.readUInt16LE(AT.machine) !== AMD64;
  });
}

/** The DLLs that a 64-bit one links to; none if it is damaged. */
export function importedLibraries(path: string): string[] {
  return orElse([], path, read => {
    const header = headerOf(read);
    const imports = header?.readUInt32LE(AT.imports);
    if (!header || !imports) {
      return [];
    }
    const first = AT.optional + header.readUInt16LE(AT.optionalBytes);
    const sections = Array.from(
      { length: header.readUInt16LE(AT.sections) },
      (_, i) =>
        [8, 12, 20].map(at =>
          header.readUInt32LE(first + i * SECTION_BYTES + at)
        )
    );
    const mapped = (address: number, length: number): Buffer => {
      const home = sections.find(
        ([size, start]) => start <= address && address < start + size
      );
      return home ? read(home[2] + address - home[1], length) : Buffer.alloc(0);
    };
    const table = mapped(imports, MOST_IMPORTS * IMPORT_BYTES);
    const names = [];
    for (let at = 12; table.readUInt32LE(at); at += IMPORT_BYTES) {
      names.push(
        mapped(table.readUInt32LE(at), LONGEST_NAME).toString().split('\0')[0]
      );
    }
    return names;
  });
}

function headerOf(read: Reader): Buffer | null {
  const header = read(read(0, 64).readUInt32LE(60), 4096);
  return header.toString('latin1', 0, 4) === 'PE\0\0' ? header : null;
}

function orElse<T>(unknown: T, path: string, step: (read: Reader) => T): T {
  try {
    return reading(path, step);
  } catch {
    return unknown;
  }
}
