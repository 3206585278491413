import { findLibraryIn, libraryFolders } from '../../platform/libraries';
import { defineManifest } from '../manifest';

const RUNTIME = { stem: 'mkl_rt' };

export const mkl = defineManifest({
  name: 'mkl',
  title: 'MKL',
  device: 'cpu',
  isKernelsOwn: false,
  kinds: { mkl: ['sparse-solve'] },
  iteratesOn: 'mkl',
  locate({ prefixes }) {
    if (process.arch !== 'x64') {
      return {
        cause: 'mkl-missing',
        message: `MKL does not exist for ${process.arch} processors.`
      };
    }
    const roots = [
      ...prefixes,
      ...(process.env.MKLROOT ? [process.env.MKLROOT] : [])
    ];
    return (
      findLibraryIn(RUNTIME, libraryFolders(RUNTIME, roots)) ?? {
        cause: 'mkl-missing',
        message: 'MKL is not installed.',
        fix: "Install it in the kernel's environment with `pip install mkl` or `conda install -c conda-forge mkl`."
      }
    );
  }
});
