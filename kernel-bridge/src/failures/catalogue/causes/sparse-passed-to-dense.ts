import type { ICause } from '../cause';
import { naming } from '../examples';
import { failingLine } from '../findings/arrays';

export const sparsePassedToDense: ICause = {
  id: 'sparse-passed-to-dense',
  title: 'Sparse matrix given to a dense routine',
  topic: 'arrays',
  summary:
    'A sparse matrix was given to a routine that takes only dense arrays.',
  signs: {
    confirmed: [
      "TypeError: Sparse data was passed for X, but {dense data is required}. Use '.toarray()' to convert to a dense numpy array.",
      'ValueError: {Sparse arrays/matrices are not supported} by this function.',
      'ValueError: {Sparse matrices are not supported} by this function.',
      'TypeError: PCA {does not support sparse} input. See TruncatedSVD for a possible alternative.',
      'TypeError: sparse array {length is ambiguous; use getnnz}() or shape[0]',
      "TypeError: can't convert Sparse layout tensor to numpy. {Use Tensor.to_dense()} first.",
      "NotImplementedError: Could not run 'aten::linalg_inv_ex' with {arguments from the 'Sparse}CPU' backend.",
      'TypeError: {expected np.ndarray (got cs}r_matrix)',
      'TypeError: loop of ufunc does not support {argument 0 of type cs}r_matrix which has no callable exp method'
    ],
    likely: [
      'numpy.linalg.LinAlgError: {0-dimensional array given}. Array must be at least two-dimensional',
      {
        like: [
          'ValueError: Cannot center {sparse matri}ces: pass `with_mean=False` instead.',
          'TypeError: {Sparse input} is not supported.',
          'TypeError: {Sparse data} is not supported.',
          'RuntimeError: {Sparse tensor}s do not have strides',
          'NotImplementedError: adding a nonzero scalar to a {sparse array} is not supported'
        ],
        near: /(?:not|n't) (?:yet |currently )?(?:support|implemented|accept|allowed|have strides)|unsupported|cannot center|toarray|to_?dense/,
        unless: ['indices', 'format', 'dtype']
      },
      ...naming(
        'csr csc coo',
        "TypeError: float() argument must be a string or a real number, {not '*_matrix'}"
      )
    ]
  },
  symptoms: ['shape-mismatch', 'dtype-mismatch'],
  lookalikes: ['shape-mismatch'],
  fixes: [
    {
      title:
        'Run the cell under `%%linalg`, where `torch.linalg.solve` and `torch.sparse.spsolve` take a sparse matrix, with gradients.',
      libraries: ['torch'],
      raisedIn: /solve/
    },
    {
      title:
        'Convert the tensor with `.to_dense()`, if it fits in memory. `torch.sparse` has the few routines that take it as it is.',
      libraries: ['torch']
    },
    {
      title:
        'Use the routine in `scipy.sparse.linalg`: `spsolve` for `solve`, `splu` for `inv`, `eigsh` for `eigh`, `svds` for `svd`, `lsqr` for `lstsq`. For a product, write `@`.',
      when: ({ library }) => library !== 'torch' && library !== 'sklearn'
    },
    {
      title:
        'Use an estimator that takes sparse data, such as `TruncatedSVD`, or have the encoder return a dense array with `sparse_output=False`.',
      libraries: ['sklearn']
    },
    {
      title:
        'If it is small, convert it with `.toarray()`, which stores every zero.',
      when: ({ library }) => library !== 'torch'
    }
  ],
  examine({ message, facts }) {
    const evidence = failingLine(facts);
    if (message.includes('aten::_spsolve')) {
      return {
        summary: 'This build of PyTorch has no sparse solve for these tensors.',
        evidence
      };
    }
    if (!message.includes('0-dimensional')) {
      return { evidence };
    }
    // NumPy takes a sparse matrix for a single object, so it says the same of a number.
    return facts.arrays?.some(({ shape }) => shape.length === 0) &&
      !facts.arrays.some(({ library }) => library === 'scipy')
      ? { cause: 'shape-mismatch' }
      : {
          summary:
            'NumPy saw a single object where it needs a matrix, as it does when given a sparse one.',
          evidence
        };
  }
};
