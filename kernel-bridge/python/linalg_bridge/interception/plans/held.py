"""A factorization that stays in the worker for as long as an object needs it."""

from __future__ import annotations

import functools
import itertools
import math
import os
import time
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from ...client.messages import Outcome
from ...client.operands import Array
from ...client.session import session
from ...errors import require
from ...options import Options
from .. import scope as scopes
from ..dispatch import ON_ITS_WAY, Job, Route, dispatch, record
from ..frames import outside_frame
from ..scope import Scope
from . import dense
from .residence import Residence

if TYPE_CHECKING:
    from ... import _protocol as protocol

    Matrix = protocol.DenseMatrix | protocol.Sparse


_ids = itertools.count()
_IN_KERNEL = Outcome(note="The kernel is expected to be faster.")


class HeldSystem:
    """Solves by the factors' id. A worker that has lost the factors is sent the matrix again.

    `matrix` gives the matrix's record for the protocol, from arrays that nobody changes.
    """

    def __init__(
        self,
        kind: Literal["dense-solve", "sparse-solve"],
        order: int,
        dtype: dense.DType,
        matrix: Callable[[], Matrix],
        options: Options,
    ) -> None:
        self._kind, self._order, self._dtype, self._matrix = kind, order, dtype, matrix
        self._options = Options(options.mode, device=options.device)
        #: With one, `auto` may leave solves to the original.
        self.residence: Residence | None = None
        self._id = next(_ids)
        self._pid = os.getpid()
        notice: protocol.KernelRequest = {"type": "release", "handle": self._id}
        self.release = weakref.finalize(self, session.notify, notice)

    def factoring(self, **facts: Any) -> protocol.Operation:
        return cast("protocol.Operation", {**self._operation(self._matrix(), None), **facts})

    def solve(
        self,
        function: str,
        original: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        scope: Scope | None = None,
        line: int | None = None,
    ) -> Any:
        """Take the arguments of ``SuperLU.solve``. Any that are odd go to `original`."""
        if os.getpid() != self._pid:
            return original(*args, **kwargs)
        scope, caller = scope or scopes.current or Scope(self._options), outside_frame()
        options, start = scope.options, time.perf_counter()
        residence = self.residence if options.weighs_each_call else None
        b, trans = _plain(args, kwargs)
        is_in_kernel = residence and residence.side == "original"
        outcome, x = _IN_KERNEL if is_in_kernel else ON_ITS_WAY, None
        try:
            if is_in_kernel:
                x = original(*args, **kwargs)
            elif b is not None and (repeated := session.repeat(self._id, b, trans, options)):
                outcome, x = repeated
                x = x.reshape(args[0].shape, order="F")
        except KeyboardInterrupt:
            seconds, line = time.perf_counter() - start, line or scope.lines.at(caller)
            record(scope.report, function, line, outcome, seconds, is_interrupted=True)
            raise
        if x is None:
            # The factors are in the bridge already, so no threshold applies, routed or not.
            route = Route(function, self._kind, functools.partial(self._plan, residence), _any_size)
            return dispatch(scope, route, caller, original, args, kwargs, line)
        seconds = time.perf_counter() - start
        if residence and x.size:
            residence.note(x.size // self._order, seconds)
        record(scope.report, function, line or scope.lines.at(caller), outcome, seconds)
        return x

    def _plan(
        self,
        residence: Residence | None,
        /,
        rhs: Array | None = None,
        trans: str = "N",
        *others: Any,
        **more: Any,
    ) -> Job:
        require(not others and not more and trans in tuple("NTHnth"), "The arguments are unusual.")
        require(type(rhs) is np.ndarray, "The right-hand side is not a plain array.")
        assert rhs is not None
        require(rhs.ndim in (1, 2) and len(rhs) == self._order, dense.MISMATCH)
        x = np.empty(rhs.shape, self._dtype, "F")
        system = dense.system(rhs, x, cast("protocol.Transposition", trans.upper()))
        operation = functools.partial(self._operation, system=system)
        start = time.perf_counter()

        def settle(outcome: Outcome, result: Any, original: float | None) -> Any:
            if residence and original is None:
                residence.note(x.size // self._order, time.perf_counter() - start)
            elif residence:
                residence.note_refusal()
            return result

        return Job(
            operation(None), lambda: x, complete=lambda: operation(self._matrix()), settle=settle
        )

    def _operation(
        self, matrix: Matrix | None, system: protocol.DenseSolveOperationSystem | None
    ) -> protocol.Operation:
        record = {"kind": self._kind, "matrix": matrix, "handle": self._id, "system": system}
        return cast("protocol.Operation", record)


def _plain(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Array | None, str]:
    """The right-hand sides as columns, and `trans`, unless the arguments are unusual."""
    b, *rest = args or (None,)
    trans, *others = [*rest, *kwargs.values()] or ["N"]
    is_usual = type(b) is np.ndarray and type(trans) is str and not others
    if is_usual and (not kwargs or "trans" in kwargs):
        return dense.as_columns(b), trans.upper()
    return None, ""


def _any_size(*args: Any, **kwargs: Any) -> float:
    return math.inf
