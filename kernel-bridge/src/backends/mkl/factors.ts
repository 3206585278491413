import { solveConjugated } from '../../numerics/factors';
import type { Matrix } from '../../numerics/matrix';
import { enterPhase } from '../../numerics/phases';
import { Refusal } from '../../numerics/refusal';
import {
  byteLength,
  type ICsr,
  upperTriangle
} from '../../numerics/sparse/csr';
import type {
  Analysis,
  ISparseFactors,
  SparseMethod
} from '../../numerics/sparse/system';
import { Workspace } from '../../numerics/workspace';
import type { Reserve } from '../memory';
import type { Mkl } from './library';
import { isGoodEnough, needsMatching, Ordering, strategyFor } from './strategy';

/** PARDISO's `mtype`, for a real and for a complex matrix. */
const MATRIX_TYPES: Record<SparseMethod, number[]> = {
  cholesky: [2, 4],
  hermitian: [-2],
  symmetric: [-2, 6],
  lu: [11, 13]
};

const Phase = { analyse: 11, factor: 22, solve: 33, release: -1 };

/** Positions in `iparm`, counting from zero. */
const Setting = {
  custom: 0,
  ordering: 1,
  permutation: 4,
  solveInPlace: 5,
  perturbation: 9,
  scaling: 10,
  transposed: 11,
  matching: 12,
  permanentKilobytes: 15,
  factorKilobytes: 16,
  megaflops: 18,
  pivoting: 20,
  repeatableThreads: 33,
  zeroBased: 34
};

const WANTED = -1;
const Permutation = { given: 1, wanted: 2 };

const scratch = new Workspace();
/** The integers that PARDISO takes by reference. */
const [ONE, ZERO, TYPE, PHASE, ORDER, COLUMNS, STATUS] = [
  1, 0, 0, 0, 0, 0, 0
].map(value => Int32Array.of(value));

/** One PARDISO handle, holding the factors of one matrix. */
export class PardisoFactors implements ISparseFactors {
  constructor(
    mkl: Mkl,
    reserve: Reserve,
    matrix: ICsr,
    method: SparseMethod,
    analysis: Analysis
  ) {
    if (method === 'hermitian' && matrix.width === 2) {
      // On singular matrices, its type -4 writes outside its arrays. LU comes next.
      throw new Refusal(
        'solver-failed',
        'PARDISO is not safe on indefinite Hermitian matrices.'
      );
    }
    this._mkl = mkl;
    this._method = method;
    this._matrix = method === 'lu' ? matrix : upperTriangle(matrix);

    this._isMatched = needsMatching(matrix, method);
    const name = this._isMatched ? `matched ${method}` : method;
    // A matched ordering depends on the values, so a known one rounds unlike a new one.
    const isShared = !(this._isMatched && mkl.isRepeatable);
    const known = isShared ? analysis.get(name) : undefined;
    const { ordering, isShort } = strategyFor(
      matrix,
      method,
      this._isMatched,
      known !== undefined
    );
    this._threads = isShort ? 1 : mkl.threads;
    this._permutation = known ?? new Int32Array(matrix.order);
    const settings = this._settings;
    settings[Setting.custom] = 1;
    settings[Setting.permutation] = known
      ? Permutation.given
      : Permutation.wanted;
    settings[Setting.solveInPlace] = 1;
    settings[Setting.zeroBased] = 1;
    // Otherwise threads add in the order in which they happen to finish.
    settings[Setting.repeatableThreads] = mkl.isRepeatable ? this._threads : 0;
    const dissection = mkl.isRepeatable
      ? Ordering.serialDissection
      : Ordering.dissection;
    if (method !== 'cholesky') {
      settings[Setting.scaling] = settings[Setting.matching] = Number(
        this._isMatched
      );
      settings[Setting.perturbation] = method === 'lu' ? 13 : 8;
      settings[Setting.pivoting] = 1;
    }
    try {
      enterPhase('analysing');
      const operations = this._analyse(
        ordering === Ordering.minimumDegree ? ordering : dissection
      );
      if (
        ordering === Ordering.minimumDegree &&
        !isGoodEnough(matrix, operations)
      ) {
        this._call(Phase.release);
        this._analyse(dissection);
      }
      if (isShared) {
        analysis.set(name, this._permutation);
      }
      reserve(this._factorBytes);
      enterPhase('factoring');
      this._call(Phase.factor);
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.bytes =
      this._factorBytes +
      (this._matrix === matrix ? 0 : byteLength(this._matrix));
  }

  readonly bytes: number;

  solve(b: Matrix, transposed: boolean): void {
    this._settings[Setting.transposed] =
      transposed && this._method === 'lu' ? 2 : 0;
    const solve = (): void => this._call(Phase.solve, b);
    if (transposed && this._method === 'cholesky') {
      solveConjugated(b, solve);
    } else {
      solve();
    }
  }

  refactor(matrix: ICsr, method: SparseMethod): PardisoFactors | null {
    if (
      method !== this._method ||
      this._isMatched ||
      needsMatching(matrix, method)
    ) {
      return null;
    }
    this._matrix = method === 'lu' ? matrix : upperTriangle(matrix);
    enterPhase('factoring');
    this._call(Phase.factor);
    this._owners++;
    return this;
  }

  dispose(): void {
    if (--this._owners === 0) {
      this._call(Phase.release);
    }
  }

  /** Returns how many operations the factorization will take. */
  private _analyse(ordering: number): number {
    this._settings[Setting.ordering] = ordering;
    this._settings[Setting.megaflops] =
      ordering === Ordering.minimumDegree ? WANTED : 0;
    this._call(Phase.analyse);
    return 1e6 * this._settings[Setting.megaflops];
  }

  /** An estimate, until the factorization has run. */
  private get _factorBytes(): number {
    // Read as unsigned, the counts reach 4 TiB.
    const kilobytes = new Uint32Array(this._settings.buffer);
    return (
      1024 *
      (kilobytes[Setting.permanentKilobytes] +
        kilobytes[Setting.factorKilobytes])
    );
  }

  private _call(phase: number, b?: Matrix): void {
    const { order, width, data, indptr, indices } = this._matrix;
    TYPE[0] = MATRIX_TYPES[this._method][width - 1];
    PHASE[0] = phase;
    ORDER[0] = order;
    COLUMNS[0] = b?.columns ?? 1;
    const work = scratch.take(b?.data.length ?? 2);
    // The analysis has sized its workspaces for the threads that it had.
    this._mkl.useThreads(Math.min(this._threads, this._mkl.threads));
    // prettier-ignore
    this._mkl.pardiso(
      this._handle, ONE, ONE, TYPE, PHASE, ORDER, data, indptr, indices, this._permutation,
      COLUMNS, this._settings, ZERO, b?.data ?? work, work, STATUS
    );
    if (STATUS[0] !== 0 && phase !== Phase.release) {
      throw failure(STATUS[0]);
    }
  }

  private readonly _mkl: Mkl;
  private readonly _threads: number;
  private readonly _method: SparseMethod;
  private readonly _isMatched: boolean;
  private _matrix: ICsr;
  /** After `refactor` there are two, until the first has let go. */
  private _owners = 1;
  private readonly _permutation: Int32Array;
  private readonly _handle = new BigInt64Array(64);
  private readonly _settings = new Int32Array(64);
}

function failure(status: number): Refusal {
  switch (status) {
    case -2:
      // It also says this of some tiny symmetric matrices with a zero diagonal.
      return new Refusal(
        'solver-failed',
        'PARDISO reported too little memory.'
      );
    case -4:
      return new Refusal('singular-matrix', 'PARDISO met a zero pivot.');
    case -8:
      return new Refusal(
        'index-overflow',
        'The factors are too large for 32-bit indices.'
      );
    default:
      return new Refusal(
        'solver-failed',
        `PARDISO failed with status ${status}.`
      );
  }
}
