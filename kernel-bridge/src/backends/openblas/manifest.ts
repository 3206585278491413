import { ADVICE } from '../../platform/libraries';
import { defineManifest } from '../manifest';

export const openblas = defineManifest({
  name: 'openblas',
  title: 'OpenBLAS',
  device: 'cpu',
  isKernelsOwn: true,
  kinds: {
    openblas: [
      'product',
      'substitution',
      'lu',
      'cholesky',
      'dense-solve',
      'inverse',
      'determinant',
      'qr',
      'qr-basis',
      'least-squares',
      'eig',
      'eigh',
      'svd'
    ]
  },
  locate: installation =>
    installation.openblas ?? {
      cause: 'openblas-missing',
      message: 'This NumPy is not built on OpenBLAS.',
      fix: ADVICE.openblas
    }
});
