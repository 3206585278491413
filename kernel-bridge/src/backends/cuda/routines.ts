import { addMultiple } from '../../numerics/checks/column-loops';
import { times } from '../../numerics/checks/linear-maps';
import { DTYPES } from '../../numerics/dtypes';
import type { RoutinesFor } from '../../operations';
import { checkedProducts, productOf } from '../../operations/product';
import type { Problem } from '../../protocol/common';
import type { CudaLibrary } from '../../system/nvidia';
import type { KindsOf } from '../manifest';
import * as cublas from './cublas';
import { sparseFactors } from './cudss';
import * as cusolver from './cusolver';
import { GpuKernels } from './cusparse';
import type { Handle } from './handle';
import { cuda } from './manifest';

/** Up to this many columns, a residual is quicker to compute than to upload. */
const FEW_COLUMNS = 8;

/** The routines of one GPU, unchecked. A handle is created when a routine first asks for it. */
export function gpuRoutines(
  device: string,
  handle: (name: CudaLibrary, use?: string) => Handle,
  lack: (name: CudaLibrary) => Problem | null
): RoutinesFor<KindsOf<typeof cuda>> {
  const solver = (): Handle => handle('cusolver');
  const noFactors = lack('cudss');
  const routines: RoutinesFor<KindsOf<typeof cuda>> = {
    place: { backend: cuda.name, device },
    multiply: products => cublas.multiply(handle('cublas'), products),
    solveTriangular: (...args) =>
      cublas.solveTriangular(handle('cublas'), ...args),
    cholesky: a => cusolver.choleskyFactors(solver(), a),
    lu: a => cusolver.luFactors(solver(), a),
    factorLu: a => cusolver.factorLu(solver(), a),
    factorCholesky: (...args) => cusolver.factorCholesky(solver(), ...args),
    factorQr: a => cusolver.factorQr(solver(), a),
    formQ: (...args) => cusolver.formQ(solver(), ...args),
    eigh: ({ a, lower, wantsVectors }) =>
      cusolver.eigh(solver(), a, lower, wantsVectors),
    svd: (a, _, wanted) => cusolver.svd(solver(), a, wanted),

    // cuDSS can give wrong answers when one handle sees both real and complex matrices.
    factor: noFactors
      ? undefined
      : (matrix, method) =>
          sparseFactors(
            handle('cudss', matrix.width === 2 ? 'complex' : 'real'),
            matrix,
            method
          ),
    slowness: noFactors ? `${noFactors.message} ${noFactors.fix}` : undefined,
    kernels: lack('cusparse')
      ? undefined
      : {
          name: 'device',
          open: () => new GpuKernels(handle('cusparse'), handle('cublas'))
        },

    // A residual judges the GPU's own answer, so the product in it is checked.
    subtractProduct(a, x, residual) {
      const whole =
        x.columns > FEW_COLUMNS
          ? productOf(checkedProducts(routines), a, x)
          : null;
      for (let j = 0; j < x.columns; j++) {
        const column = x.columnRange(j, 1).toFortran(DTYPES[x.dtype].double);
        const image = whole?.column(j) ?? times(a)(column).data;
        addMultiple(image, 0, -1, residual.column(j), 0, image.length);
      }
    }
  };
  return routines;
}
