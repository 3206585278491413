/** ARPACK's eigensolvers. */
import { capital, code } from '../../catalogue/prose';
import { figure } from '../../matrix/words';
import { type Piece, py, recall } from '../code';
import { type IMeasure, remedy } from '../diagnosis';
import { isSingle, largestIn, NUMPY, plain, SPARSE_LINALG } from '../dialect';
import { recognise } from '../known-calls';
import { isArray, type Operand } from '../operand';
import { SLACK } from './measures';
import type { Recogniser } from './problem';

export const sparseEigenproblem: Recogniser = ({ call, inner, claim }) => {
  const known = [call, ...inner]
    .map(recognise)
    .find(each => each?.task === 'sparse-eigen');
  if (!known || !claim) {
    return undefined;
  }
  const { matrix, name } = known;
  const isOwn = known.call === call && isArray(matrix);
  const sigma = known.call.argument(3, 'sigma');
  const shift = sigma?.scalar;
  const measure = isOwn ? eigenResidual(call, matrix) : undefined;
  const near = (value: Piece, share: string): Piece =>
    py`${value}${share} * ${largestIn(matrix)}`;
  const shifted = (value: Piece, set = {}): Piece =>
    recall(
      call,
      sigma
        ? { swap: [[sigma, value]], set }
        : { set: { ...set, sigma: value } }
    );
  if (sigma && shift !== null && claim.cause !== 'no-convergence') {
    const factored = inner
      .map(recognise)
      .find(each => each?.task === 'factor')?.matrix;
    const title =
      'Move `sigma` a little off that eigenvalue. The eigenvalues that are found stay the same.';
    return {
      examined: factored && { operand: factored, need: 'regular' },
      advise: () =>
        isOwn
          ? [
              {
                attempts: ['1e-6', '1e-3'].map(share => ({
                  title,
                  code: shifted(
                    near(shift === 0 ? '-' : [sigma, ' - '], share)
                  ),
                  measure
                }))
              }
            ]
          : [title],
      reword: (verdict, { observed }) => ({
        summary: `The shift ${code(`sigma=${sigma.name ?? Number(shift)}`)} is an eigenvalue of ${matrix.name ? matrix.said : 'the matrix'}, so the shifted matrix that \`${name}\` factors is singular.`,
        observed: verdict?.root
          ? ['The shifted matrix was measured to be singular.']
          : observed,
        alternatives: []
      })
    };
  }
  const wantsSmallest =
    known.call.argument(null, 'which')?.scalar === 'SM' && !sigma;
  return {
    examined:
      isArray(matrix) && name === 'eigsh'
        ? { operand: matrix, need: 'symmetric' }
        : undefined,
    advise(verdict) {
      const inverted =
        'Find the smallest eigenvalues by shift-invert, which makes them the largest: give `sigma` and leave out `which`.';
      if (!isOwn) {
        return [inverted, 'Raise `ncv` and `maxiter`, or loosen `tol`.'];
      }
      if (verdict?.find('asymmetric')) {
        return [
          remedy(
            'Use `eigs`, which takes any square matrix.',
            recall(call, { head: py`${SPARSE_LINALG}.eigs` }),
            measure
          )
        ];
      }
      const count = Number(call.argument(1, 'k')?.scalar ?? 6);
      const ncv = Math.min(matrix.shape[0] - 1, Math.max(80, 4 * count));
      return wantsSmallest
        ? [
            {
              attempts: [0, near('-', '1e-6')].map(value => ({
                title: inverted,
                code: shifted(value, { which: null, maxiter: null }),
                measure
              }))
            }
          ]
        : [
            remedy(
              'Give it more vectors, and its default number of iterations.',
              recall(call, { set: { ncv, maxiter: null } }),
              measure
            ),
            'If you know roughly where the eigenvalues lie, give that as `sigma`: shift-invert parts those that are close together.'
          ];
    },
    // A singular matrix has eigenvalues like any other.
    reword: verdict =>
      verdict?.root?.cause === 'not-symmetric'
        ? {}
        : {
            cause: 'no-convergence',
            confidence: claim.confidence,
            summary: wantsSmallest
              ? `\`${name}\` did not converge: \`which="SM"\` asks for the eigenvalues that its iteration finds most slowly.`
              : capital(claim.summary),
            observed: [],
            pattern: undefined,
            alternatives: [],
            isShortOfTime: false
          }
  };
};

export function eigenResidual(
  call: Operand,
  matrix: Operand
): IMeasure | undefined {
  const mass = call.argument(2, 'M');
  if (call.argument(null, 'return_eigenvectors') || (mass && !isArray(mass))) {
    return undefined;
  }
  const tolerance = Math.max(
    isSingle(matrix) ? 1e-3 : 1e-6,
    SLACK * Number(call.argument(null, 'tol')?.scalar ?? 0)
  );
  return {
    of: pairs =>
      py`${NUMPY}.linalg.norm(${plain(matrix)} @ ${pairs}[1] - ${mass ? [mass, ' @ '] : ''}${pairs}[1] * ${pairs}[0]) / ${NUMPY}.linalg.norm(${pairs}[1]) / ${largestIn(matrix)}`,
    judge: residual =>
      residual <= tolerance
        ? `the eigenpairs have a relative residual of ${figure(residual)}`
        : null,
    tolerance
  };
}
