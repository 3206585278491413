"""Redoing CuPy's products and ``cupy.linalg`` calls in NumPy when its device fails."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ...interception.guards import Guards
from ...interception.hooks import Patch
from ...interception.redo import Guarded, Library, lack_told_by
from . import LINALG, PRODUCTS

cupy = sys.modules["cupy"]


def _each(kind: Any, convert: Callable[[Any], Any], value: Any) -> Any:
    """Convert the arrays of that kind, in lists and tuples too."""
    if isinstance(value, list | tuple):
        items = [_each(kind, convert, each) for each in value]
        return getattr(value, "_make", type(value))(items)
    return convert(value) if isinstance(value, kind) else value


def _in_complex(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """CuPy's eigenvalues and eigenvectors are complex even where they are real."""
    return _each(np.ndarray, lambda each: each + 0j, function(*args, **kwargs))


class _CuPy(Library):
    title = "CuPy"

    def failure(self, error: Exception) -> str | None:
        is_own = type(error).__module__.startswith("cupy")
        return lack_told_by(error, " (allocated") if is_own else None

    def counts(self, first: Any) -> bool:
        return True

    def extra_bytes(self, call: Guarded, error: Exception) -> int:
        return int(getattr(error, "_size", 0))

    def fetch(self, call: Guarded) -> Callable[[], Any] | None:
        _, *path = call.name.split(".")
        has_out = call.kwargs.get("out") is not None or (
            path in (["matmul"], ["dot"]) and len(call.args) > 2
        )
        if has_out:
            return None
        to_host = functools.partial(_each, cupy.ndarray, cupy.asnumpy)
        kwargs = {name: to_host(value) for name, value in call.kwargs.items()}
        function: Any = functools.reduce(getattr, path, np)
        if path[-1] in ("eig", "eigvals"):
            function = functools.partial(_in_complex, function)
        return functools.partial(function, *to_host(call.args), **kwargs)

    def put_back(self, result: Any, call: Guarded) -> Any:
        with next(each for each in call.inputs if isinstance(each, cupy.ndarray)).device:
            return _each(np.ndarray | np.generic, cupy.asarray, result)


def patches() -> list[Patch]:
    functions = [
        *((f"cupy.{name}", cupy, name) for name in PRODUCTS),
        *((f"cupy.linalg.{name}", cupy.linalg, name) for name in LINALG),
    ]
    operators, methods = {"__matmul__": "cupy.matmul"}, {"dot": "cupy.dot"}
    return Guards(_CuPy(), functions, cupy.ndarray, operators, methods).patches()
