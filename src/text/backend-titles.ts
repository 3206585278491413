/** `npm run generate` writes this file from the back ends' manifests. */
export const BACKEND_TITLES = new Map([
  ['cuda', 'CUDA'],
  ['openblas', 'OpenBLAS'],
  ['mkl', 'MKL'],
  ['suitesparse', 'SuiteSparse'],
  ['portable', 'Portable']
]);
