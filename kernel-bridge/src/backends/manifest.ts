import type { Kind, Operation } from '../operations';
import type { Problem } from '../protocol/common';
import type { Installation } from '../protocol/installation';

/** What the bridge knows of a back end. It loads nothing, so it is safe outside a worker. */
export interface IManifest<K extends Kind = Kind> {
  /** In reports, in `status()` and in `doctor`. */
  name: string;
  /** In the panel and under a cell. */
  title: string;
  device: 'cpu' | 'gpu';
  /**
   * It is the library that the original would call. Its results then need
   * no check, and its speed is the one that a GPU must beat.
   */
  isKernelsOwn: boolean;
  /** The kinds that it serves, by the library that runs them. One library can be absent or paused while the others work. */
  kinds: Record<string, readonly K[]>;
  /** The library on which it runs multigrid. */
  iteratesOn?: string;
  /** It needs no library and only iterates, so it serves where no other back end can. */
  isStandIn?: boolean;
  /** For the rare call of those kinds that it cannot take. */
  declines?: (operation: Operation) => boolean;
  /** The path of its library, or why there is none and how to get it. */
  locate: (installation: Installation) => string | Problem;
}

export type KindsOf<Manifest> = Manifest extends IManifest<infer K> ? K : never;

/** Keeps the kinds in the type, so that the compiler asks the back end for their routines. */
export function defineManifest<K extends Kind>(
  manifest: IManifest<K>
): IManifest<K> {
  return manifest;
}

export function libraryFor(
  { kinds }: IManifest,
  kind: Kind
): string | undefined {
  return Object.keys(kinds).find(library => kinds[library].includes(kind));
}

export function serves(manifest: IManifest, operation: Operation): boolean {
  return (
    libraryFor(manifest, operation.kind) !== undefined &&
    !manifest.declines?.(operation)
  );
}
