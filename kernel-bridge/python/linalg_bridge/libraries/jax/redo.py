"""Redoing an eager JAX product or solve on the CPU when its device fails.

The operators are guarded on JAX's array type. ``jnp.matmul``, ``jnp.dot`` and
``jnp.linalg.solve`` must keep their identity, so only rewritten code guards them.
"""

import functools
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ...client.operands import Array
from ...errors import FallbackError, require
from ...interception import marks
from ...interception import scope as scopes
from ...interception.dispatch import unrouted
from ...interception.frames import hide_our_frames, outside_frame
from ...interception.hooks import Patch
from ...reports.report import Call
from ...signals import heeding
from . import in_numpy
from .device_errors import device_failure
from .host import to_device


@dataclass(frozen=True)
class _Redo:
    #: The public name, for the report.
    function: str
    in_numpy: Callable[..., tuple[Array, bool]]


_MATMUL = _Redo("jax.numpy.matmul", in_numpy.matmul)
_DOT = _Redo("jax.numpy.dot", in_numpy.dot)
_SOLVE = _Redo("jax.numpy.linalg.solve", in_numpy.solve)
_METHODS = {
    "__matmul__": _MATMUL,
    "__rmatmul__": _Redo(_MATMUL.function, lambda b, a: in_numpy.matmul(a, b)),
    "dot": _DOT,
}
#: As first seen, for code that imported them before someone replaced them.
_FUNCTIONS = ((jnp.matmul, _MATMUL), (jnp.dot, _DOT), (jnp.linalg.solve, _SOLVE))


#: The functions, with their results' shapes and types, that have run to their end.
_proven: set[tuple[object, ...]] = set()


def _seen_through(redo: _Redo, result: Any) -> Any:
    """JAX only queues a call, and a device fails it later. So the first of a kind is waited for."""
    if isinstance(result, jax.Array) and not isinstance(result, jax.core.Tracer):
        kind = redo.function, result.shape, result.dtype, result.sharding
        if kind not in _proven:
            result.block_until_ready()
            _proven.add(kind)
    return result


def _guarded(redo: _Redo, original: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*args: Any, **kwargs: Any) -> Any:
        try:
            try:
                return _seen_through(redo, original(*args, **kwargs))
            except (RuntimeError, ValueError) as error:
                result = _recover(redo, error, args, kwargs)
                if result is None:
                    raise
                return result
        except BaseException as error:
            hide_our_frames(error)
            raise

    return guarded


@heeding
def _recover(
    redo: _Redo, error: Exception, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> jax.Array | None:
    """The result from the CPU, or None if the error must stand."""
    scope, failure = scopes.current, device_failure(error)
    inputs = [*args, *kwargs.values()]
    if scope is None or scope.options.mode == "kernel" or failure is None:
        return None
    if any(isinstance(each, jax.core.Tracer) for each in inputs):
        return None
    if scope.options.strict:
        hide_our_frames(error)
        raise FallbackError(f"{redo.function} failed on its device: {failure}") from error
    start = time.perf_counter()
    try:
        with unrouted(), np.errstate(all="ignore"):
            values, is_weak = redo.in_numpy(*args, **kwargs)
    except (MemoryError, RuntimeError, TypeError, ValueError):
        return None
    reason = "JAX's device failed, so NumPy redid the call on the CPU."
    try:
        result: jax.Array = jax.block_until_ready(to_device(values, inputs, is_weak))
    except (RuntimeError, ValueError):
        result = jax.device_put(values, jax.devices("cpu")[0])
        reason += " The device could not take the result, which is on the CPU."
    line = scope.lines.at(outside_frame())
    seconds = time.perf_counter() - start
    reason += f" JAX said: {failure}"
    scope.report.add(Call(redo.function, line, "kernel", seconds=seconds, reason=reason))
    return result


def _stand_in(function: Any) -> Any:
    present = ((jnp.matmul, _MATMUL), (jnp.dot, _DOT), (jnp.linalg.solve, _SOLVE))
    for known, redo in present + _FUNCTIONS:
        if function is known:
            return _guarded(redo, function)
    return None


class _Operators:
    """Guards the array type's methods as they are now, since others may replace them too."""

    def __init__(self, array_type: Any) -> None:
        self._type = array_type
        self._is_on = False
        #: The guards made so far, which others may have saved and put back since.
        self._guards: weakref.WeakSet[Any] = weakref.WeakSet()

    @property
    def is_on(self) -> bool:
        return self._is_on

    @is_on.setter
    def is_on(self, value: bool) -> None:
        self._is_on = value
        for name, redo in _METHODS.items():
            method = getattr(self._type, name)
            if value and method not in self._guards:
                guard = functools.wraps(method)(_guarded(redo, method))
                self._guards.add(guard)
                setattr(self._type, name, guard)
            elif not value and method in self._guards:
                setattr(self._type, name, method.__wrapped__)

    def left_operand(self, array: Any, scope: scopes.Scope) -> Any:
        """Guard again, if the running cell has replaced the operator."""
        if self._is_on and self._type.__matmul__ not in self._guards:
            self.is_on = True
        return array


def patches() -> list[Patch]:
    # Making an array to learn its type would start JAX's back ends.
    from jax._src.array import ArrayImpl

    is_known = all(hasattr(ArrayImpl, name) for name in _METHODS)
    require(is_known, f"The arrays of JAX {jax.__version__} are not as expected.")
    operators = _Operators(ArrayImpl)
    marks.OPERANDS[ArrayImpl] = operators.left_operand
    marks.CALLEES.append(_stand_in)
    return [Patch(operators, "is_on", False, True)]
