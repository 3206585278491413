"""SuperLU in the kernel, which stands in for the sparse solver that PyTorch lacks."""

from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
from scipy.sparse.csgraph import structural_rank

from ...client.operands import Array

#: A matrix that so small a relative change of its entries makes singular is taken to be.
_ROUNDING = 64 * np.finfo(float).eps
_MOST_SWEEPS = 12


class Factors:
    """Raises `LinAlgError` for a singular matrix."""

    def __init__(self, matrix: Any) -> None:
        self._matrix = scipy.sparse.csc_array(matrix, copy=True)
        self._matrix.eliminate_zeros()
        # SuperLU may write out of bounds where no pivot is left.
        if structural_rank(self._matrix) < matrix.shape[0]:
            raise np.linalg.LinAlgError
        self._rows, self._columns = _equilibrate(self._matrix)
        try:
            self._lu = scipy.sparse.linalg.splu(self._matrix)
        except RuntimeError as error:
            raise np.linalg.LinAlgError if "singular" in str(error) else error from None
        if self._has_null_vector():
            raise np.linalg.LinAlgError

    def solve(self, b: Array, trans: str) -> Array:
        """For columns, refined once. `trans` is ``N`` or ``H``."""
        matrix, before, after = self._matrix, self._rows, self._columns
        if trans == "H":
            matrix, before, after = matrix.conj().T, after, before
        with np.errstate(all="ignore"):
            b = before[:, np.newaxis] * b
            x: Array = self._lu.solve(b, trans)
            x += self._lu.solve(b - matrix @ x, trans)
            return after[:, np.newaxis] * x

    def _has_null_vector(self) -> bool:
        """Rounding seldom leaves a pivot of exactly zero."""
        matrix, sizes = self._matrix, abs(self._matrix)
        vector = np.random.default_rng(0).uniform(1, 2, matrix.shape[0]).astype(matrix.dtype)
        with np.errstate(all="ignore"):
            signs = np.sign(self._lu.solve(vector, "H"))
            # Inverse iteration, with a load that every row shares by its size.
            for _ in range(3):
                vector = self._lu.solve(signs * (sizes @ abs(vector)))
                vector /= abs(vector).max()
        return is_null_vector(matrix, vector, _ROUNDING)


def is_null_vector(matrix: Any, vector: Array, rounding: float) -> bool:
    """Whether every row cancels it up to that share of its terms.

    By Oettli and Prager, so small a change of the entries then makes the matrix singular.
    Unlike a large condition number, that blames no matrix for its scaling.
    """
    sizes, largest = abs(matrix), abs(vector).max()
    # Outside a part that floats, a null vector has zeros, and this has rounding.
    floors = (0, 1e-12, 1e-8, 1e-4)
    trials = (np.where(abs(vector) > floor * largest, vector, 0) for floor in floors)
    return bool(0 < largest < np.inf) and any(
        (abs(matrix @ each) <= rounding * (sizes @ abs(each))).all() for each in trials
    )


def _equilibrate(matrix: Any) -> tuple[Array, Array]:
    """In place, by Ruiz's sweeps in powers of two. SuperLU would pivot by the rows' units."""
    order = matrix.shape[0]
    places = matrix.indices, np.repeat(np.arange(order), np.diff(matrix.indptr))
    scales = np.ones((2, order))
    for _ in range(_MOST_SWEEPS):
        largest, sizes = np.zeros((2, order)), abs(matrix.data)
        for side, lines in zip(largest, places, strict=True):
            np.maximum.at(side, lines, sizes)
        steps = np.ldexp(1.0, -(np.frexp(largest)[1] // 2))
        if (steps == 1).all():
            break
        matrix.data *= steps[0, places[0]]
        matrix.data *= steps[1, places[1]]
        scales *= steps
    return scales[0], scales[1]
