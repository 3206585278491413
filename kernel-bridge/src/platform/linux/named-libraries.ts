/** Finding a library by a name that holds on any system. Nothing is loaded. */
import { join } from 'node:path';

import type { ILibraryName } from '../interface';
import { filePattern } from '../posix/libraries';
import { findLibrary, systemLibraryFolders } from './libraries';

/** Where to look for it: under the prefixes, then where the system would. */
export function libraryFolders(
  name: ILibraryName,
  prefixes: string[]
): string[] {
  return [
    ...prefixes.map(prefix => join(prefix, 'lib')),
    ...systemLibraryFolders(filePattern(name))
  ];
}

export function findLibraryIn(
  name: ILibraryName,
  folders: string[]
): string | null {
  return findLibrary(filePattern(name), folders);
}
