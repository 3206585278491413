import {
  ADVICE,
  findLibraryIn,
  libraryFolders
} from '../../platform/libraries';
import { defineManifest } from '../manifest';

/** Of SuiteSparse 5 to 7. */
const CHOLMOD = { stem: 'cholmod', majors: [3, 4, 5] };
const UMFPACK = { stem: 'umfpack', majors: [5, 6] };

export const suitesparse = defineManifest({
  name: 'suitesparse',
  title: 'SuiteSparse',
  device: 'cpu',
  isKernelsOwn: false,
  kinds: { suitesparse: ['sparse-solve'] },
  iteratesOn: 'suitesparse',
  locate({ prefixes }) {
    const cause = 'suitesparse-missing';
    if (ADVICE.suitesparse === null) {
      return { cause, message: 'SuiteSparse is not used on this system.' };
    }
    const folders = libraryFolders(CHOLMOD, prefixes).filter(findUmfpack);
    return (
      findLibraryIn(CHOLMOD, folders) ?? {
        cause,
        message: 'SuiteSparse is not installed.',
        fix: ADVICE.suitesparse
      }
    );
  }
});

export function findUmfpack(folder: string): string | null {
  return findLibraryIn(UMFPACK, [folder]);
}
