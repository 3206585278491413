import { machine } from 'node:os';
import { basename, dirname, join } from 'node:path';

import { readText } from '../../system/files';
import { list, matchingFiles } from '../common/folders';
import { loaderChoice } from './elf';
import { cachedLibraries } from './loader-cache';

const LOADER_SETTINGS = '/etc/ld.so.conf.d';

/** The folders in `LD_LIBRARY_PATH`. */
export function loaderPath(): string[] {
  return (process.env.LD_LIBRARY_PATH ?? '').split(/[:;]/).filter(Boolean);
}

/**
 * Where the dynamic loader looks for the libraries with matching names, in its
 * order. The configured folders follow its cache, in case that is out of date.
 */
export function systemLibraryFolders(name: RegExp): string[] {
  const cached = cachedLibraries()
    .filter(path => name.test(basename(path)))
    .map(path => dirname(path));
  const configured = list(LOADER_SETTINGS)
    .filter(each => each.endsWith('.conf'))
    .flatMap(
      each => readText(join(LOADER_SETTINGS, each)).match(/^\/\S+/gm) ?? []
    );
  return [
    ...new Set([
      ...loaderPath(),
      ...cached,
      ...configured,
      `/usr/lib/${machine()}-linux-gnu`,
      '/usr/lib64',
      '/usr/lib'
    ])
  ];
}

/** The file that the loader would take. Failing that, an unreadable one, so that it can be named as the cause. */
export function firstLibrary(paths: string[]): string | null {
  const choices = paths.map(loaderChoice);
  return (
    paths[choices.indexOf('taken')] ??
    paths[choices.indexOf('unreadable')] ??
    null
  );
}

/** The newest matching library in the first folder that has one. Nothing is loaded. */
export function findLibrary(name: RegExp, folders: string[]): string | null {
  return firstLibrary(matchingFiles(name, folders));
}
