import { Refusal } from '../../numerics/refusal';
import type { Problem } from '../../protocol/common';
import { CLibrary } from '../../system/c-library';
import type { IDeclarations } from '../../system/c-prototype';
import {
  type CudaLibrary,
  type ICudaSet,
  LIBRARY_NAMES,
  missingLibrary
} from '../../system/nvidia';
import type { Guard } from '../backend';
import {
  CUBLAS,
  cudss,
  CUDSS_VERSIONS,
  type CudssVersion,
  CUSOLVER,
  CUSPARSE
} from './declarations';
import { statusName, UPDATE_DRIVER } from './failures';

export interface ILoaded {
  name: CudaLibrary;
  path: string;
  library: CLibrary;
  constants: Record<string, number>;
  /** Such as `12.9.1`. */
  version: string;
}

/** One set of NVIDIA's libraries. Each takes some 150 MiB, so it is loaded on first need. */
export class Libraries {
  constructor(set: ICudaSet, guard: Guard) {
    this._set = set;
    this._guard = guard;
  }

  /** Why it cannot be had; `null` if it is installed. */
  lack(name: CudaLibrary): Problem | null {
    return this._set.libraries[name]
      ? null
      : missingLibrary(name, this._set.major);
  }

  get(name: CudaLibrary): ILoaded {
    let loaded = this._loaded.get(name);
    if (!loaded) {
      const paths = this._set.libraries[name];
      if (!paths) {
        throw Refusal.of(missingLibrary(name, this._set.major));
      }
      loaded = this._guard(`loading ${LIBRARY_NAMES[name]}`, () =>
        this._load(name, paths)
      );
      this._loaded.set(name, loaded);
    }
    return loaded;
  }

  private _load(name: CudaLibrary, paths: string[]): ILoaded {
    let declarations: IDeclarations = {
      cublas: CUBLAS,
      cusolver: CUSOLVER,
      cusparse: CUSPARSE,
      cudss: cudss('1.0')
    }[name];
    // The loader would not find what a library needs in a wheel's folders, so that goes first.
    this._openCompiler(declarations);
    let library = paths
      .map(path => this._open(path, declarations))
      .at(-1) as CLibrary;
    const { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } = CUBLAS.constants;
    const version = [MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL]
      .map(part => {
        const cell = new Int32Array(1);
        const status = library.call(`${name}GetProperty`, part, cell);
        if (status !== 0) {
          const seen = `${name}GetProperty returned ${statusName(status, declarations.constants)}.`;
          throw new Refusal(
            'cuda-library-conflict',
            `${LIBRARY_NAMES[name]} does not work with this driver: ${seen}`,
            { fix: UPDATE_DRIVER }
          );
        }
        return cell[0];
      })
      .join('.');
    const path = paths[paths.length - 1];
    if (name === 'cudss') {
      declarations = cudss(cudssVersion(version));
      library = this._open(path, declarations);
    }
    return { name, path, library, constants: declarations.constants, version };
  }

  private _openCompiler(declarations: IDeclarations): void {
    try {
      this._set.compiler.forEach(path => this._open(path, declarations));
    } catch {
      // cuBLAS works without it, and a cuDSS that needs it will say so as it loads.
    }
  }

  private _open(path: string, declarations: IDeclarations): CLibrary {
    try {
      const library = new CLibrary(path, declarations);
      this._opened.push(library);
      return library;
    } catch (error) {
      throw new Refusal(
        'cuda-library-conflict',
        `${path} will not load: ${(error as Error).message}.`,
        {
          fix: "Reinstall NVIDIA's libraries, all from one source."
        }
      );
    }
  }

  private readonly _set: ICudaSet;
  private readonly _guard: Guard;
  private readonly _loaded = new Map<CudaLibrary, ILoaded>();
  /** Garbage collection would unload them. */
  private readonly _opened: CLibrary[] = [];
}

/** The ABI of a cuDSS. Calling an unknown one could give anything. */
export function cudssVersion(version: string): CudssVersion {
  const known = CUDSS_VERSIONS.find(each => version.startsWith(`${each}.`));
  if (!known) {
    throw new Refusal(
      'cuda-library-conflict',
      `cuDSS ${version} is not a version that we know how to call.`,
      {
        fix: `Install one of ${CUDSS_VERSIONS.join(', ')}.`
      }
    );
  }
  return known;
}
