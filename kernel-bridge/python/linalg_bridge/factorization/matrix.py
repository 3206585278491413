"""Checking and copying the matrix that `factorize` is given."""

from typing import Any

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg

from .. import adapters
from ..client.operands import is_floating


def converted(A: Any) -> tuple[Any, Any]:
    """As NumPy or SciPy can read it, and what its library needs to differentiate by it."""
    source = None
    for adapter in adapters.imported():
        A, found = adapter.to_factor(A)
        source = source or found
    return A, source


def own_copy(A: Any) -> Any:
    """A dense array or a canonical CSC array, of a type that LAPACK has."""
    matrix = A if scipy.sparse.issparse(A) else np.asarray(A)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] == 0:
        raise ValueError(f"A must be a square matrix with entries, not of shape {matrix.shape}.")
    kind = matrix.dtype.kind
    dtype = np.promote_types(matrix.dtype, np.float32) if kind in "fc" else np.dtype(float)
    if kind not in "biufc" or not is_floating(dtype):
        raise TypeError(f"A has type {matrix.dtype}, which cannot be factored.")
    if isinstance(matrix, np.ndarray):
        matrix = values = matrix.astype(dtype)
    else:
        if hasattr(matrix, "check_format"):
            # SciPy's conversions trust the indices. The check may rewrite them, so it gets a copy.
            matrix = matrix.copy()
            matrix.check_format(full_check=True)
        matrix = scipy.sparse.csc_array(matrix, dtype=dtype, copy=True)
        matrix.sum_duplicates()
        if max(matrix.nnz, matrix.shape[0]) < 2**31:
            matrix.indices = matrix.indices.astype(np.int32, copy=False)
            matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
        values = matrix.data
    if not np.isfinite(values).all():
        raise ValueError("A holds NaN or infinity.")
    return matrix
