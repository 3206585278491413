"""Redoing an eager JAX product or solve in NumPy when its device fails."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

from ...errors import require
from ...interception.guards import Guards
from ...interception.hooks import Patch
from ...interception.redo import Guarded, Library
from . import in_numpy
from .device_errors import device_failure
from .host import to_device

_MATMUL, _DOT, _SOLVE = "jax.numpy.matmul", "jax.numpy.dot", "jax.numpy.linalg.solve"
_IN_NUMPY: dict[str, Callable[..., Any]] = {
    _MATMUL: in_numpy.matmul,
    _DOT: in_numpy.dot,
    _SOLVE: in_numpy.solve,
}
_OPERATORS = {"__matmul__": _MATMUL, "__rmatmul__": _MATMUL, "dot": _DOT}
_MOST_PROVEN = 4096


class _Jax(Library):
    title = "JAX"

    def __init__(self) -> None:
        #: The functions, with their results' shapes and types, that have run to their end.
        self._proven: set[tuple[object, ...]] = set()
        self.finish = self._see_through

    def _see_through(self, name: str, result: Any) -> None:
        """JAX queues a call, and a device fails it later. The first of a kind is waited for."""
        if isinstance(result, jax.Array) and not isinstance(result, jax.core.Tracer):
            kind = name, result.shape, result.dtype, result.sharding
            if kind not in self._proven:
                result.block_until_ready()
                if len(self._proven) >= _MOST_PROVEN:
                    self._proven.clear()
                self._proven.add(kind)

    def failure(self, error: Exception) -> str | None:
        return device_failure(error)

    def fetch(self, call: Guarded) -> Callable[[], Any] | None:
        if any(isinstance(each, jax.core.Tracer) for each in call.inputs):
            return None
        # An array keeps its copy on the host.
        jax.device_get(call.inputs)
        args = call.args[::-1] if call.is_reflected else call.args
        return functools.partial(_IN_NUMPY[call.name], *args, **call.kwargs)

    def put_back(self, result: Any, call: Guarded) -> Any:
        values, is_weak = result
        return jax.block_until_ready(to_device(values, call.inputs, is_weak))

    def left_on_host(self, result: Any) -> Any:
        return jax.device_put(result[0], jax.devices("cpu")[0])


def patches() -> list[Patch]:
    # Making an array to learn its type would start JAX's back ends.
    from jax._src.array import ArrayImpl

    is_known = all(hasattr(ArrayImpl, name) for name in _OPERATORS)
    require(is_known, f"The arrays of JAX {jax.__version__} are not as expected.")
    functions = [(_MATMUL, jnp, "matmul"), (_DOT, jnp, "dot"), (_SOLVE, jnp.linalg, "solve")]
    return Guards(_Jax(), functions, ArrayImpl, _OPERATORS, {}).patches()
