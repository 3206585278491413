"""The object that `factorize` returns."""

import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg

from .. import adapters
from ..client.operands import Array, is_floating
from ..errors import FallbackError
from ..interception import scope as scopes
from ..interception.dispatch import unrouted
from ..interception.frames import hide_our_frames
from ..interception.plans import dense, solvers
from ..interception.plans.held import HeldSystem
from ..interception.scope import Scope
from ..libraries.arrays import adapter_of
from ..options import Options
from .factoring import Solver, factor, factor_in_kernel
from .matrix import converted, own_copy

_SOLVE = "linalg_bridge.Factorization.solve"
#: Loaded now, since a compiler that traces `solve` could not follow the loading.
_ADAPTERS = adapters.every()


class Factorization:
    """A factored square matrix, for use from any cell, thread or callback.

    It keeps its own copy of the matrix. Its factors live in the bridge unless
    the matrix is small or the bridge cannot take it; then SciPy holds them.
    """

    _matrix: Any
    #: What the library that A came from needs, to differentiate by it.
    _source: Any

    def __init__(self, A: Any) -> None:
        try:
            matrix, source = converted(A)
            self._keep(os.urandom(16), own_copy(matrix), source)
            self._double: Factorization | None = None
            self._in_kernel: Solver | None = None
            self._held = self._factor(adapter_of(A).singular_error)
        except BaseException as error:
            hide_our_frames(error)
            raise

    def solve(self, b: Any, trans: str = "N") -> Any:
        """Solve for a vector, or for the columns of a matrix.

        `trans` is ``"N"`` for A, ``"T"`` for its transpose or ``"H"`` for its
        conjugate transpose. The result's type is that of A and b together.
        A JAX array or tracer gives one of its kind, by JAX's promotion rules,
        and a tensor gives a tensor on its device.
        """
        try:
            self._require_open()
            if trans not in ("N", "T", "H"):
                raise ValueError(f"trans must be 'N', 'T' or 'H', not {trans!r}.")
            for adapter in () if type(b) is np.ndarray else _ADAPTERS:
                if (x := adapter.factored_solve(self, b, trans)) is not None:
                    return x
            return self._solve_array(np.asarray(b), trans)
        except BaseException as error:
            hide_our_frames(error)
            raise

    def close(self) -> None:
        """Let go of the factors and the matrix. A second call does nothing."""
        if self._held:
            self._held.release()
        self._held = self._matrix = self._source = self._double = self._in_kernel = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        from .received import _Received

        self._require_open()
        return _Received, (self._identity, self._matrix)

    def __repr__(self) -> str:
        return self._described("bridge" if self._held else "kernel")

    def __sizeof__(self) -> int:
        """With its matrix, since Dask plans its transfers and its memory by this."""
        matrix = self._matrix
        is_sparse = scipy.sparse.issparse(matrix)
        arrays = (matrix.data, matrix.indices, matrix.indptr) if is_sparse else (matrix,)
        return super().__sizeof__() + sum(each.nbytes for each in arrays if each is not None)

    def _keep(self, identity: bytes, matrix: Any, source: Any) -> None:
        self.shape: tuple[int, int] = matrix.shape
        self.dtype: np.dtype[Any] = matrix.dtype
        self._identity, self._matrix, self._source = identity, matrix, source
        self._number, self._kind = solvers.number(self), matrix.dtype.char

    def _factor(self, singular_error: Callable[[], Exception | None]) -> HeldSystem | None:
        try:
            return self._hold(self._matrix)
        except (np.linalg.LinAlgError, RuntimeError) as error:
            is_singular = not isinstance(error, FallbackError) and "singular" in str(error).lower()
            if own := is_singular and singular_error():
                raise own from None
            raise

    def _hold(self, matrix: Any) -> HeldSystem | None:
        return factor(matrix, self._kernel_solver, scopes.current or Scope(Options()))

    def _described(self, place: str) -> str:
        state = "closed" if self._matrix is None else place
        return f"<Factorization {self.shape[0]}×{self.shape[1]} {self.dtype}, {state}>"

    def _solve_array(
        self, b: Array, trans: str, scope: Scope | None = None, line: int | None = None
    ) -> Array:
        """`solve` on a NumPy array, reported to the given scope and line."""
        self._require_open()
        self._check_shape(b.shape)
        dtype = self._result_type(b.dtype)
        if dtype.kind == "c" and self.dtype.kind != "c":
            columns = dense.as_columns(b)
            parts = self._solve_array(np.hstack([columns.real, columns.imag]), trans, scope, line)
            x = np.empty(columns.shape, dtype)
            x.real, x.imag = np.hsplit(parts, 2)
            return x.reshape(b.shape)
        if b.size == 0:
            return np.empty(b.shape, dtype)
        if np.finfo(dtype).eps < np.finfo(self.dtype).eps:
            # Single-precision factors would give a double with only half its digits right.
            self._double = self._double or type(self)(self._matrix.astype(dtype))
            return self._double._solve_array(b, trans, scope, line)
        args = (b.astype(self.dtype, copy=False), trans)
        if self._held:
            x = self._held.solve(_SOLVE, self._solve_in_kernel, args, {}, scope, line)
        else:
            x = self._solve_in_kernel(*args)
        return x.astype(dtype, copy=False)

    def _check_shape(self, shape: tuple[int, ...]) -> None:
        order = self.shape[0]
        if len(shape) not in (1, 2) or shape[0] != order:
            raise ValueError(f"b must have shape ({order},) or ({order}, k), not {shape}.")

    def _result_type(self, b_type: np.dtype[Any]) -> np.dtype[Any]:
        dtype = np.promote_types(self.dtype, b_type) if b_type.kind in "biufc" else b_type
        if not is_floating(dtype):
            raise TypeError(f"b has type {b_type}, which cannot be solved for.")
        return dtype

    def _solve_in_kernel(self, b: Array, trans: str) -> Array:
        with unrouted():
            return self._kernel_solver()(b, trans)

    def _kernel_solver(self) -> Solver:
        self._in_kernel = self._in_kernel or factor_in_kernel(self._matrix)
        return self._in_kernel

    def _require_open(self) -> None:
        if self._matrix is None:
            raise ValueError("This factorization is closed.")
