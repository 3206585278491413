import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The names in a folder; none if it cannot be read. */
export function list(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The files with such a name, folder by folder, and within each the newest version first. */
export function matchingFiles(name: RegExp, folders: string[]): string[] {
  return folders.flatMap(folder =>
    list(folder)
      .filter(file => name.test(file))
      .sort()
      .reverse()
      .map(file => join(folder, file))
  );
}
