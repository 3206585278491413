"""Dense operations that NumPy and SciPy share. Each allocates its own results."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from ...client.operands import Array, receive, send
from ...errors import RunOriginal, require
from .. import scope

if TYPE_CHECKING:
    from ... import _protocol as protocol


DType = np.dtype[Any]
Order = Literal["C", "F"]
SvdDriver = Literal["gesdd", "gesvd"]
MISMATCH = "The shapes do not fit."


def real_type(dtype: DType) -> DType:
    return np.dtype(dtype.char.lower())


def require_square(a: Array) -> None:
    require(a.ndim >= 2 and a.shape[-1] == a.shape[-2], MISMATCH)


def stack_shape(a: Array, b: Array) -> tuple[int, ...]:
    """The leading dimensions of two stacks of matrices, broadcast together."""
    try:
        return np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise RunOriginal(MISMATCH) from None


def flattened(b: Any) -> Any:
    """Every axis after the first, as columns. It takes any library's array."""
    return b.reshape(len(b), math.prod(b.shape[1:]))


def as_columns(b: Array) -> Array:
    return b[:, np.newaxis] if b.ndim == 1 else b


def matrix(
    a: Array, dtype: DType, structure: protocol.Structure = "general", lower: bool = False
) -> protocol.DenseMatrix:
    require_square(a)
    if structure == "detect" and scope.current_options().weighs_each_call:
        # The worker would find this out too, but only after the copy.
        require(not _looks_thin(a), "The matrix looks triangular or tridiagonal.")
    # Single precision travels as it is, so that the cache tells it from an equal double.
    is_narrower = a.dtype.char == {"d": "f", "D": "F"}.get(dtype.char)
    sent = send(a, a.dtype if is_narrower else dtype)
    return {
        "a": sent,
        "dtype": cast("protocol.FloatType", dtype.name),
        "structure": structure,
        "lower": bool(lower),
    }


def _looks_thin(a: Array) -> bool:
    """Whether some rows and columns are empty on one side, from two places past the diagonal."""
    lines = range(0, a.shape[-1], a.shape[-1] // 8 + 1)
    return any(not any(side[..., i, i + 2 :].any() for i in lines) for side in (a, a.mT))


def system(
    b: Array, x: Array, trans: protocol.Transposition = "N"
) -> protocol.DenseSolveOperationSystem:
    return {"b": send(as_columns(b), x.dtype), "x": receive(as_columns(x)), "trans": trans}


def solve(
    a: Array, b: Array, dtype: DType, trans: protocol.Transposition = "N", **how: Any
) -> tuple[protocol.Operation, Array]:
    record = matrix(a, dtype, **how)
    require(b.ndim >= 2 and b.shape[-2] == a.shape[-1], MISMATCH)
    x = np.empty(stack_shape(a, b) + b.shape[-2:], dtype)
    return {
        "kind": "dense-solve",
        "matrix": record,
        "handle": None,
        "system": system(b, x, trans),
    }, x


def inverse(a: Array, dtype: DType, **how: Any) -> tuple[protocol.Operation, Array]:
    result = np.empty(a.shape, dtype)
    return {"kind": "inverse", "matrix": matrix(a, dtype, **how), "result": receive(result)}, result


def cholesky(a: Array, factor: Array, lower: bool, clean: bool) -> protocol.Operation:
    require_square(a)
    return {
        "kind": "cholesky",
        "a": send(a, factor.dtype),
        "lower": bool(lower),
        "clean": bool(clean),
        "factor": receive(factor),
    }


def eigh(
    a: Array,
    dtype: DType,
    lower: bool,
    wants_vectors: bool,
    driver: protocol.EighOperationDriver,
    order: Order = "C",
    count: int | None = None,
) -> tuple[protocol.Operation, Array, Array | None]:
    require_square(a)
    count = a.shape[-1] if count is None else count
    values = np.empty((*a.shape[:-2], count), real_type(dtype))
    vectors = np.empty((*a.shape[:-1], count), dtype, order) if wants_vectors else None
    operation: protocol.Operation = {
        "kind": "eigh",
        "a": send(a, dtype),
        "lower": bool(lower),
        "driver": driver,
        "values": receive(values[..., np.newaxis]),
        "vectors": None if vectors is None else receive(vectors),
    }
    return operation, values, vectors


def svd(
    a: Array, dtype: DType, driver: SvdDriver, wants_vectors: bool, full: bool, order: Order = "C"
) -> tuple[protocol.Operation, tuple[Array, ...]]:
    """The results are ``(u, s, vh)``, or ``(s,)``."""
    *stack, rows, columns = a.shape
    few = min(rows, columns)
    values = np.empty((*stack, few), real_type(dtype))
    operation: protocol.SvdOperation = {
        "kind": "svd",
        "a": send(a, dtype),
        "driver": driver,
        "values": receive(values[..., np.newaxis]),
        "vectors": None,
    }
    if not wants_vectors:
        return operation, (values,)
    u = np.empty((*stack, rows, rows if full else few), dtype, order)
    vh = np.empty((*stack, columns if full else few, columns), dtype, order)
    operation["vectors"] = {"full": bool(full), "u": receive(u), "vh": receive(vh)}
    return operation, (u, values, vh)
