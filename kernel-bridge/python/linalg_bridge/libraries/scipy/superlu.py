"""``spsolve``, ``splu`` and ``factorized``, hooked where they call SuperLU."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, cast

import numpy as np

from ...client.messages import Outcome
from ...client.operands import Array
from ...errors import RunOriginal, require
from ...interception import scope
from ...interception.dispatch import Job, Route, intercept
from ...interception.frames import hide_our_frames, outside_frame
from ...interception.hooks import Patch, overlay
from ...interception.plans import dense, sparse
from ...interception.plans.held import HeldSystem
from ...interception.plans.residence import Residence
from ...interception.plans.sites import Site
from .sparse_columns import ColumnsAhead, pending
from .weighed import Weighed

if TYPE_CHECKING:
    from ... import _protocol as protocol


_linsolve = importlib.import_module("scipy.sparse.linalg._dsolve.linsolve")
_superlu = importlib.import_module("scipy.sparse.linalg._dsolve._superlu")
#: The arguments that describe the matrix [[1.0]].
_UNIT = (1, 1, np.ones(1), np.zeros(1, np.intc), np.arange(2, dtype=np.intc))


class BridgedSuperLU:
    """What a routed ``splu`` returns.

    Solves run on the faster side. PARDISO does not give its factors out, so reading
    ``L``, ``U``, ``nnz`` or a permutation makes SuperLU factor the matrix, once.
    """

    __slots__ = ("_ahead", "_factor", "_held", "_shape", "_site", "_solves")

    def __init__(
        self, held: HeldSystem, order: int, factor: Callable[[], Any], where: Site, columns: Any
    ) -> None:
        self._held, self._shape, self._factor = held, (order, order), functools.cache(factor)
        self._site, self._solves = where, 0
        solve = functools.partial(_solve, held, self._factor)
        self._ahead = None if columns is None else ColumnsAhead(columns, solve)

    # SuperLU cannot be subclassed, and isinstance asks for this next.
    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return _superlu.SuperLU

    shape = property(lambda self: self._shape)
    L = property(lambda self: self._inside().L)
    U = property(lambda self: self._inside().U)
    nnz = property(lambda self: self._inside().nnz)
    perm_r = property(lambda self: self._inside().perm_r)
    perm_c = property(lambda self: self._inside().perm_c)

    def solve(self, *args: Any, **kwargs: Any) -> Any:
        """solve(rhs, trans="N"): solve for one right-hand side, or for several columns."""
        try:
            self._site.solves = self._solves = self._solves + 1
            if self._ahead:
                return self._ahead.solve(*args, **kwargs)
            return _solve(self._held, self._factor, *args, **kwargs)
        except BaseException as error:
            hide_our_frames(error)
            raise

    def _inside(self) -> Any:
        self._site.reads_factors = True
        return self._factor()

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("cannot pickle 'SuperLU' object")


def _solve(held: HeldSystem, factor: Callable[[], Any], /, *args: Any, **kwargs: Any) -> Any:
    def original(*args: Any, **kwargs: Any) -> Any:
        return factor().solve(*args, **kwargs)

    return held.solve("scipy.sparse.linalg.SuperLU.solve", original, args, kwargs)


def _stored(count: int, data: Array, indices: Array, indptr: Array) -> tuple[Array, Array, Array]:
    is_packed = all(each.ndim == 1 and each.flags.c_contiguous for each in (data, indices, indptr))
    require(is_packed, "The matrix's arrays are strided.")
    return data[:count], indices[:count], indptr


def _require_valid(trial: Callable[[], object]) -> None:
    """The options do not change the answer, but wrong ones must still raise."""
    try:
        trial()
    except (TypeError, ValueError, RuntimeError):
        raise RunOriginal("SuperLU rejects the options.") from None


def _gssv(
    order: int,
    count: int,
    data: Array,
    indices: Array,
    indptr: Array,
    b: Array,
    is_csc: int,
    *,
    options: dict[str, Any],
) -> Job:
    require(b.ndim in (1, 2) and len(b) == order == len(indptr) - 1, dense.MISMATCH)
    _require_valid(lambda: _superlu.gssv(*_UNIT, np.ones(1), is_csc, options=options))
    data, indices, indptr = _stored(count, data, indices, indptr)
    x = np.empty(b.shape, data.dtype, "F")
    loads, answers = b, x
    # SciPy has made a real matrix complex for its right-hand side, whose parts can go apart.
    if data.dtype.kind == "c" and not (data.imag[:: len(data) // 64 + 1].any() or data.imag.any()):
        data, loads = data.real, np.column_stack([b.real, b.imag])
        answers = np.empty(loads.shape, data.dtype, "F")

    def finish() -> tuple[Array, int]:
        if answers is not x:
            x.real, x.imag = (each.reshape(x.shape) for each in np.hsplit(answers, 2))
        return x, 0

    matrix = sparse.matrix("csc" if is_csc else "csr", data, indices, indptr)
    system = dense.system(loads, answers)
    call = Weighed(order, data, indices, options, columns=loads.size // order)
    record = {"kind": "sparse-solve", "matrix": matrix, "handle": None, "system": system}
    operation = cast("protocol.Operation", record | call.facts)
    return Job(
        operation,
        finish,
        standing=call.standing,
        is_screened=call.is_screened,
        settle=call.settle,
    )


def _gstrf(order: int, count: int, data: Array, indices: Array, indptr: Array, **how: Any) -> Job:
    require(how.get("ilu") is False, "An incomplete factorization is SuperLU's own.")
    require(order == len(indptr) - 1, dense.MISMATCH)
    _require_valid(lambda: _superlu.gstrf(*_UNIT, **how))
    arrays = list(_stored(count, data, indices, indptr))
    columns = pending(outside_frame(), vars(_linsolve))
    solves = None if columns is None else columns.shape[1]
    call = Weighed(order, arrays[0], arrays[1], how.get("options"), solves=solves)
    require(not call.site.reads_factors, "The last factors from here were read, as L or U.")
    held = HeldSystem(
        "sparse-solve",
        order,
        data.dtype,
        lambda: sparse.matrix("csc", *arrays),
        scope.current_options(),
    )

    def wrapped(factor: Callable[[], Any], columns: Any) -> BridgedSuperLU:
        # The caller may change its matrix afterwards, and the factorization must not follow.
        arrays[:] = [each.copy() for each in arrays]
        return BridgedSuperLU(held, order, factor, call.site, columns)

    def settle(outcome: Outcome, result: Any, original: float | None) -> Any:
        call.settle(outcome, result, original)
        quote = outcome.quote if "history" in call.facts else None
        if quote and original is None:
            held.residence = Residence(quote, "bridge")
        elif quote and not outcome.passed and Residence.may_move(quote):
            held.residence = Residence(quote, "original")
            return wrapped(lambda: result, None)
        return result

    return Job(
        held.factoring(**call.facts),
        lambda: wrapped(lambda: _superlu.gstrf(order, count, *arrays, **how), columns),
        standing=call.standing,
        is_screened=call.is_screened,
        settle=settle,
    )


def _stored_entries(order: int, count: int, *others: Any, **options: Any) -> int:
    return count


def patches() -> list[Patch]:
    solving = Route(
        "scipy.sparse.linalg.spsolve", "sparse-solve", _gssv, _stored_entries, has_unknown_cost=True
    )
    factoring = Route(
        "scipy.sparse.linalg.splu",
        "sparse-solve",
        _gstrf,
        _stored_entries,
        ("factorized", "spilu", "spsolve"),
        has_unknown_cost=True,
    )
    replaced = {
        "gssv": intercept(solving, _superlu.gssv),
        "gstrf": intercept(factoring, _superlu.gstrf),
    }
    return [overlay(_linsolve, "_superlu", replaced)]
