/** The only process that loads CPU libraries. */
import { MklBackend } from '../backends/mkl';
import { OpenBlasBackend } from '../backends/openblas';
import { PortableBackend } from '../backends/portable';
import { SuiteSparseBackend } from '../backends/suitesparse';
import { serve } from '../worker/serve';

serve({
  openblas: ({ path }) => new OpenBlasBackend(path),
  mkl: ({ path, cache }) => new MklBackend(path, cache),
  suitesparse: ({ path, cache }) => new SuiteSparseBackend(path, cache),
  portable: ({ cache }) => new PortableBackend(cache)
});
