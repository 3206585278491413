"""``@``, ``@=``, ``numpy.matmul`` and ``numpy.dot``, in rewritten code."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...client.operands import Array, is_floating, receive, send
from ...errors import require
from ...interception import marks
from ...interception.dispatch import Job, Route, intercept
from ...interception.hooks import Patch
from ...interception.plans import dense
from ...interception.scope import Scope
from ...policy import threshold
from ...reports.report import FOREIGN, SMALL, THIN

if TYPE_CHECKING:
    from ... import _protocol as protocol


def _size(a: Any, b: Any, *others: Any, **options: Any) -> int:
    if type(a) is not np.ndarray or type(b) is not np.ndarray or not (a.ndim and b.ndim):
        return 0
    rows = a.shape[-2] if a.ndim > 1 else 1
    columns = b.shape[-1] if b.ndim > 1 else 1
    return int(min(rows, a.shape[-1], columns))


def _why_small(a: Any = None, b: Any = None, *others: Any, **options: Any) -> str:
    if type(a) is not np.ndarray or type(b) is not np.ndarray:
        return FOREIGN
    return THIN if max((0, *a.shape[-2:], *b.shape[-2:])) >= _LEAST_SIDE else SMALL


def _matmul(a: Array, b: Array, /, out: Any = None, **options: Any) -> Job:
    require(not options, "The call has keywords other than out.")
    is_numeric = a.dtype.kind in "biufc" and b.dtype.kind in "biufc"
    dtype = np.promote_types(a.dtype, b.dtype) if is_numeric else np.dtype(object)
    require(is_floating(dtype), f"The product has type {dtype}.")
    require(np.geterr()["under"] == "ignore", "NumPy is set to report underflow.")
    left, right = np.atleast_2d(a), dense.as_columns(b)
    require(left.shape[-1] == right.shape[-2], dense.MISMATCH)
    rows, columns = a.shape[-2:-1], b.shape[1:][-1:]
    shape = dense.stack_shape(left, right) + rows + columns

    if out is not None:
        fits = type(out) is np.ndarray and (out.shape, out.dtype) == (shape, dtype)
        require(fits and out.flags.writeable, "out has another shape or type.")
    result = np.empty(shape, dtype) if out is None else out
    matrices = result if columns else result[..., np.newaxis]
    matrices = matrices if rows else matrices[..., np.newaxis, :]
    operation: protocol.Operation = {
        "kind": "product",
        "a": send(left, dtype),
        "b": None if _is_transpose(b, of=a) else send(right, dtype),
        "result": receive(matrices),
    }
    return Job(operation, lambda: result if shape or out is not None else result[()])


def _is_transpose(b: Array, of: Array) -> bool:
    return of.ndim > 1 and b.__array_interface__ == of.mT.__array_interface__


def _matmul_in_place(a: Array, b: Array) -> Job:
    require(b.ndim > 1, dense.MISMATCH)
    return _matmul(a, b, a)


def _dot(a: Array, b: Array, out: Any = None) -> Job:
    require(max(a.ndim, b.ndim) <= 2, "dot of stacks is not a matrix product.")
    is_packed = out is None or (type(out) is np.ndarray and out.ndim and out.flags.carray)
    require(is_packed, "out has another shape or layout.")
    return _matmul(a, b, out)


def _route(function: str, plan: Callable[..., Job]) -> Route:
    return Route(function, "product", plan, _size, why_small=_why_small)


_MATMUL = _route("numpy.matmul", _matmul)
_multiply = intercept(_MATMUL, operator.matmul)
_multiply_in_place = intercept(_route("numpy.matmul", _matmul_in_place), operator.imatmul)
_FUNCTIONS = {
    id(np.matmul): intercept(_MATMUL, np.matmul),
    id(np.dot): intercept(_route("numpy.dot", _dot), np.dot),
}
_LEAST_SIDE = threshold("product").small
#: An array with fewer entries makes a small product, whatever the other operand is.
_FEWEST_ENTRIES = _LEAST_SIDE**2


class _LeftOperand:
    """Takes an array's place for the one operation that follows."""

    __slots__ = ("__imatmul__", "__matmul__")

    def __init__(self, array: Array) -> None:
        # Bound like this, the operator reaches `intercept` with no frame of ours between.
        self.__matmul__ = _multiply.__get__(array)
        self.__imatmul__ = _multiply_in_place.__get__(array)


def _left_operand(array: Array, scope: Scope) -> Array | _LeftOperand:
    size = array.size
    if size >= _FEWEST_ENTRIES or scope.options.always:
        return _LeftOperand(array)
    if size >= _LEAST_SIDE and max(array.shape[-2:]) >= _LEAST_SIDE:
        scope.report.counted[THIN]["numpy.matmul"] += 1
    else:
        scope.report.small["numpy.matmul"] += 1
    return array


def patches() -> list[Patch]:
    """Nothing in NumPy is replaced: rewritten code asks the marks."""
    marks.OPERANDS[np.ndarray] = _left_operand
    marks.CALLEES.append(lambda function: _FUNCTIONS.get(id(function)))
    return []
