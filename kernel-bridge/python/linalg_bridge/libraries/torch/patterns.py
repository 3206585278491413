"""Between a sparse tensor and the vector of its entries, with derivatives of any order.

PyTorch's own steps between the two lose second derivatives, and say nothing of it.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import torch

from ...client.operands import Array

LAYOUTS = (torch.sparse_csr, torch.sparse_csc, torch.sparse_coo)


class Pattern:
    """The distinct places of a matrix's stored entries, in order of rows, or of columns for CSC."""

    def __init__(self, matrix: Any) -> None:
        self.layout, self.device, self.shape = matrix.layout, matrix.device, tuple(matrix.shape)
        self.by_columns = self.layout is torch.sparse_csc
        self._lines, self._width = self.shape[::-1] if self.by_columns else self.shape
        major, minor = _coordinates(matrix.detach(), self._lines)
        for indices, limit in ((major, self._lines), (minor, self._width)):
            # PyTorch does not check them unless asked, and a solver would follow a wild one.
            if len(indices) and not 0 <= indices.min() <= indices.max() < limit:
                raise RuntimeError(
                    f"A sparse tensor of shape {self.shape} has an index outside it."
                )
        self._keys = major * self._width + minor
        #: For each stored entry its place, unless they are in order and distinct.
        self.places: Any = None
        if (self._keys[1:] <= self._keys[:-1]).any():
            self._keys, places = np.unique(self._keys, return_inverse=True)
            major, minor = np.divmod(self._keys, self._width)
            self.places = self._tensor(places)
        self.major, self.minor = major, minor

    @functools.cached_property
    def starts(self) -> Array:
        return np.searchsorted(self.major, np.arange(self._lines + 1))

    @functools.cached_property
    def indices(self) -> Any:
        """The rows, and under them the columns."""
        pair = self.major, self.minor
        return self._tensor(np.stack(pair[::-1] if self.by_columns else pair))

    def summed(self, matrix: Any) -> Any:
        """The entries of the matrix that this is the pattern of."""
        matrix = matrix.detach()
        values = matrix._values() if self.layout is torch.sparse_coo else matrix.values()
        if self.places is None:
            return values.clone()
        return values.new_zeros(len(self._keys)).index_add_(0, self.places, values)

    def read(self, matrix: Any) -> Any:
        """The entries of any matrix at these places."""
        if matrix.layout is torch.strided:
            return matrix[tuple(self.indices)]
        own = Pattern(matrix)
        values = own.summed(matrix)
        if own.by_columns == self.by_columns and np.array_equal(own._keys, self._keys):
            return values
        major, minor = self.major, self.minor
        keys = self._keys if own.by_columns == self.by_columns else minor * own._width + major
        at = np.searchsorted(own._keys, keys)
        at[np.append(own._keys, -1)[at] != keys] = len(values)
        return torch.cat([values, values.new_zeros(1)])[self._tensor(at)]

    def filled(self, values: Any) -> Any:
        values = values.resolve_conj().contiguous()
        how = {"size": self.shape, "check_invariants": False}
        if self.layout is torch.sparse_coo:
            return torch.sparse_coo_tensor(self.indices, values, is_coalesced=True, **how)
        indices = self._tensor(self.starts), self._tensor(self.minor)
        return torch.sparse_compressed_tensor(*indices, values, layout=self.layout, **how)

    def _tensor(self, indices: Array) -> Any:
        return torch.from_numpy(indices).to(self.device)


def _coordinates(matrix: Any, lines: int) -> tuple[Array, Array]:
    def on_host(indices: Any) -> Array:
        return np.array(indices.cpu().numpy(), np.int64)

    if matrix.layout is torch.sparse_coo:
        rows, columns = on_host(matrix._indices())
        return rows, columns
    if matrix.layout is torch.sparse_csr:
        starts, minor = on_host(matrix.crow_indices()), on_host(matrix.col_indices())
    else:
        starts, minor = on_host(matrix.ccol_indices()), on_host(matrix.row_indices())
    counts = np.diff(starts)
    is_whole = len(counts) == lines and starts[0] == 0 and starts[-1] == len(minor)
    if not is_whole or (counts < 0).any() or len(minor) != len(matrix.values()):
        raise RuntimeError(
            f"The compressed indices of a sparse tensor must be {lines + 1} numbers that rise "
            f"from 0 to its {len(matrix.values())} stored entries."
        )
    return np.repeat(np.arange(lines), counts), minor


class _Read(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, matrix: Any, pattern: Pattern, is_its_own: bool) -> Any:
        ctx.set_materialize_grads(False)
        ctx.pattern, ctx.layout = pattern, matrix.layout
        return pattern.summed(matrix) if is_its_own else pattern.read(matrix)

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> tuple[Any, None, None]:
        filled = None if gradient is None else _Filled.apply(gradient, ctx.pattern, ctx.layout)
        return filled, None, None


class _Filled(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, values: Any, pattern: Pattern, layout: Any) -> Any:
        ctx.set_materialize_grads(False)
        ctx.pattern, matrix = pattern, pattern.filled(values)
        if layout is pattern.layout:
            return matrix
        return matrix.to_dense() if layout is torch.strided else matrix.to_sparse(layout=layout)

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> tuple[Any, None, None]:
        return None if gradient is None else entries_at(gradient, ctx.pattern), None, None


def entries_of(matrix: Any) -> tuple[Pattern, Any]:
    """The values are a copy, with duplicates summed."""
    pattern = Pattern(matrix)
    return pattern, _Read.apply(matrix, pattern, True)


def entries_at(matrix: Any, pattern: Pattern) -> Any:
    return _Read.apply(matrix, pattern, False)


def matrix_of(values: Any, pattern: Pattern) -> Any:
    return _Filled.apply(values, pattern, pattern.layout)
