/** The libraries' linear algebra, by what each function does with its first arguments. */
import type { Operand } from './operand';

const TASKS = {
  solve: ['solve', 'spsolve'],
  'least-squares': ['lstsq'],
  inverse: ['inv', 'inverse'],
  cholesky: ['cholesky', '_cholesky', 'cho_factor', 'psd_safe_cholesky'],
  factor: ['lu_factor', 'splu', 'spilu', 'factorized', 'factorize'],
  eigen: [
    'eig',
    'eigvals',
    'eigh',
    'eigvalsh',
    'det',
    'slogdet',
    'expm',
    'matrix_power'
  ],
  'any-shape': ['svd', 'svdvals', 'pinv', 'matrix_rank', 'qr', 'cond', 'svds'],
  'sparse-eigen': ['eigs', 'eigsh'],
  iterative: [
    'bicg',
    'bicgstab',
    'cg',
    'cgs',
    'gcrotmk',
    'gmres',
    'lgmres',
    'minres',
    'qmr',
    'tfqmr'
  ],
  product: ['matmul', 'dot', 'mm', 'mv', 'bmm']
};
export type Task = keyof typeof TASKS;

/** Elsewhere, as in `scipy.stats` or `statsmodels`, the same names mean other things. */
const HOMES =
  /^(linalg_bridge|numpy|torch(\._C.*)?|cupy(\..*)?|jax\.(_src\.)?(numpy|lax|scipy|experimental\.sparse).*|(numpy|scipy|torch|cupyx\.scipy)(\.sparse)?\.linalg.*|numpy\._core.*|scipy\.sparse\._.*|linear_operator\.utils\.cholesky)$/;

/** Options that say how to solve, and not what. */
const NEUTRAL =
  /^(check_\w+|overwrite_\w|use_umfpack|permc_spec|r?cond|\w*driver|[ar]?tol|maxiter|restart|x0|M|callback\w*|show|solve_method)$/;
/** Options that say which part of the matrix to read. */
const ON_STORAGE = ['assume_a', 'lower'];

export interface IKnownCall {
  call: Operand;
  task: Task;
  /** Without PyTorch's prefix. */
  name: string;
  matrix: Operand;
  /** The right-hand side of `A x = b`, or the other factor. It is absent for any other equation. */
  second: Operand | undefined;
  /** Its options that may make it another problem, which another function would not then solve. */
  changes: string[];
}

export function recognise(call: Operand): IKnownCall | undefined {
  const name = call.callee.replace(/^linalg_|^_(?=spsolve)/, '');
  const isOfArray = call.form === 'method' && call.head?.array !== undefined;
  const isProduct =
    call.form === 'operator' &&
    (name === '@' ||
      (name === '*' &&
        call.arrays.length === 2 &&
        call.arrays.some(each => each.is('matrix', 'spmatrix'))));
  const isListed =
    isOfArray || (call.form === 'function' && HOMES.test(call.module));
  const task = isProduct
    ? 'product'
    : isListed &&
      (Object.keys(TASKS) as Task[]).find(each => TASKS[each].includes(name));
  const [matrix, second] = isOfArray
    ? [call.head, call.argument(0, 'b', 'other')]
    : [
        call.argument(0, 'a', 'A', 'input'),
        call.argument(1, 'b', 'B', 'other')
      ];
  if (!task || !matrix) {
    return undefined;
  }
  // JAX's sparse solve takes the matrix in three pieces.
  if (name === 'spsolve' && call.library === 'jax') {
    return undefined;
  }
  const takesSecond = [
    'solve',
    'least-squares',
    'iterative',
    'product'
  ].includes(task);
  const changes = call.arguments.flatMap(({ keyword, operand }) => {
    const isNeutral =
      [matrix, second].includes(operand) ||
      (keyword
        ? NEUTRAL.test(keyword)
        : task === 'iterative' || task === 'least-squares');
    const isUnset = [null, keyword === 'left', 0, 'gen', 'general'].includes(
      operand.scalar as null
    );
    return isNeutral || isUnset ? [] : [keyword ?? ''];
  });
  const isUsual =
    takesSecond && changes.every(each => ON_STORAGE.includes(each));
  return {
    call,
    task,
    name,
    matrix,
    second: isUsual ? second : undefined,
    changes
  };
}

export function isSquare({ shape }: Operand): boolean {
  return shape.length >= 2 && shape.at(-1) === shape.at(-2);
}
