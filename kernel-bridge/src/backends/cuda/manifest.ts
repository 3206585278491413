import {
  ADVICE,
  DRIVER_FILE,
  findDriverLibrary
} from '../../platform/libraries';
import { defineManifest } from '../manifest';

export const cuda = defineManifest({
  name: 'cuda',
  title: 'CUDA',
  device: 'gpu',
  isKernelsOwn: false,
  kinds: {
    cublas: ['product', 'substitution'],
    cusolver: [
      'lu',
      'cholesky',
      'dense-solve',
      'inverse',
      'determinant',
      'qr',
      'qr-basis',
      'least-squares',
      'eigh',
      'svd'
    ],
    cudss: ['sparse-solve']
  },
  iteratesOn: 'cusparse',
  declines: operation =>
    operation.kind === 'eigh' && operation.driver.name === 'gvd',
  locate: () =>
    findDriverLibrary(DRIVER_FILE) ?? {
      cause: 'driver-missing',
      message: `No NVIDIA driver was found (${DRIVER_FILE}).`,
      fix: ADVICE.driver
    }
});
