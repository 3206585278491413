"""One sparse system of PyTorch's, solved in the bridge or else by SciPy."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, cast

import numpy as np
import torch

from ...client.operands import Array
from ...errors import require
from ...interception.dispatch import Job, Route, dispatch, unrouted
from ...interception.frames import outside_frame
from ...interception.origin import Origin
from ...interception.plans import dense, sparse
from ...interception.plans.held import HeldSystem
from ...interception.scope import Scope
from ...options import Options
from .in_scipy import Factors, is_null_vector


class System:
    """It factors at its first solve, and keeps the factors for the gradient's.

    `matrix` is canonical CSR or CSC in double precision, and nobody changes it. `rounding` is
    that of the type that it came in.
    """

    def __init__(self, matrix: Any, function: str, origin: Origin, rounding: float = 0) -> None:
        self._matrix, self._function, self._origin = matrix, function, origin
        self._rounding = rounding
        self._is_finite = np.isfinite(matrix.data).all()
        self._held: HeldSystem | None = None
        self._in_kernel: Factors | None = None

    def _solve_array(self, b: Array, trans: str) -> Array:
        """As in PyTorch's dense solve, NaN goes through and raises nothing."""
        x = np.full(b.shape, np.nan, self._matrix.dtype)
        finite = np.isfinite(b).all(axis=0) & self._is_finite
        if b.size and finite.any():
            columns = slice(None) if finite.all() else finite
            x[:, columns] = self._solve(b[:, columns].astype(x.dtype, copy=False), trans)
            # Rounded to single precision, a singular matrix is a sound one to a solver in double.
            if self._rounding > np.finfo(float).eps and trans == "N":
                largest = x[:, np.nanargmax(abs(x).max(axis=0))]
                if is_null_vector(self._matrix, largest, self._rounding):
                    raise singular(self._function)
        return x

    def _solve(self, b: Array, trans: str) -> Array:
        scope, line = self._origin.now()
        scope = scope or Scope(Options())
        solve = self._solve_in_kernel
        if self._held:
            return cast(Array, self._held.solve(self._function, solve, (b, trans), {}, scope, line))
        matrix, options = self._matrix, scope.options

        def plan(b: Array, trans: Any) -> Job:
            require(self._in_kernel is None, "The factors are in the kernel already.")
            arrays = matrix.data, matrix.indices, matrix.indptr
            record = functools.partial(sparse.matrix, matrix.format, *arrays)
            held = HeldSystem("sparse-solve", len(b), b.dtype, record, options)
            x = np.empty(b.shape, b.dtype, "F")

            def finish() -> Array:
                self._held = held
                return x

            return Job(held.factoring(system=dense.system(b, x, trans)), finish)

        route = Route(self._function, "sparse-solve", plan, lambda *_: matrix.nnz)
        return cast(Array, dispatch(scope, route, outside_frame(), solve, (b, trans), {}, line))

    def _solve_in_kernel(self, b: Array, trans: str) -> Array:
        with unrouted(), contextlib.suppress(np.linalg.LinAlgError):
            self._in_kernel = self._in_kernel or Factors(self._matrix)
        if self._in_kernel is None:
            raise singular(self._function)
        return self._in_kernel.solve(b, trans)


def singular(function: str) -> Exception:
    error: Exception = torch.linalg.LinAlgError(
        f"{function}: The solver failed because the input matrix is singular."
    )
    return error
