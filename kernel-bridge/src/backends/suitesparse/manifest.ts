import {
  findLibraryIn,
  libraryFolders,
  systemInstall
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
  locate: ({ prefixes }) =>
    findLibraryIn(
      CHOLMOD,
      libraryFolders(CHOLMOD, prefixes).filter(findUmfpack)
    ) ?? {
      cause: 'suitesparse-missing',
      message: 'SuiteSparse is not installed.',
      fix: `Install it with \`conda install -c conda-forge suitesparse\` or \`${systemInstall('libsuitesparse-dev', 'libopenblas0')}\`.`
    }
});

export function findUmfpack(folder: string): string | null {
  return findLibraryIn(UMFPACK, [folder]);
}
