"""Factorizations that came from a pickle, as on a Dask worker."""

from __future__ import annotations

import multiprocessing
import sys
import threading
from typing import TYPE_CHECKING, Any

from ..client.operands import Array
from ..interception import scope as scopes
from ..interception.plans.held import HeldSystem
from ..interception.scope import Scope
from ..options import Options
from ..platform import system
from ..signals import heeding
from .factoring import factor
from .solver import Factorization

if TYPE_CHECKING:
    from .. import _protocol as protocol


_MOST_RECEIVED = 8


class _Received(Factorization):
    """An unpickled one. It factors at its first solve, so a Dask scheduler never does."""

    # Stored pickles have this name.
    __module__ = "linalg_bridge.factorization"

    def __init__(self, identity: bytes, matrix: Any) -> None:
        self._keep(identity, matrix, None)
        self._shared: Factorization | None = None

    def close(self) -> None:
        _received.pop(self._identity, None)
        self._matrix = self._shared = None

    def __repr__(self) -> str:
        return repr(self._shared) if self._shared else self._described("not factored yet")

    def _solve_array(
        self, b: Array, trans: str, scope: Scope | None = None, line: int | None = None
    ) -> Array:
        self._require_open()
        self._shared = self._shared or _factored(self._identity, self._matrix)
        return self._shared._solve_array(b, trans, scope, line)


class _Refactored(Factorization):
    def _hold(self, matrix: Any) -> HeldSystem | None:
        """A pool's child starts no bridge of its own, unless it routes."""
        mode: protocol.Mode = "kernel" if multiprocessing.parent_process() else "auto"
        return factor(matrix, self._kernel_solver, scopes.current or Scope(Options(mode)))


#: Each Dask task gets a copy that ends with it, so a worker keeps the latest ones' factors.
_received: dict[bytes, Factorization] = {}
_receiving = threading.RLock()


@heeding
def _factored(identity: bytes, matrix: Any) -> Factorization:
    try:
        sys.modules["distributed"].get_worker()
    except (KeyError, ValueError):
        return _Refactored(matrix)
    with _receiving:
        known = _received.pop(identity, None)
        found = _received[identity] = known or _Refactored(matrix)
        for oldest in list(_received)[:-_MOST_RECEIVED]:
            _received.pop(oldest, None)
    return found


def forget_received() -> None:
    global _receiving
    _received.clear()
    # In a forked child, the thread that held it is gone.
    _receiving = threading.RLock()


system.after_fork(forget_received)
