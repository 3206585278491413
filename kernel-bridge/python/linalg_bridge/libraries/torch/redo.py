"""Counting PyTorch's dense calls, and redoing them on the CPU when their device fails."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from ...interception.guards import Guards
from ...interception.hooks import Patch
from ...interception.redo import Guarded, Library, lack_told_by
from . import LINALG, PRODUCTS
from .kernels import keep_from_compiler

#: A subclass may be a compiler's stand-in, or count its own calls.
_PLAIN = (torch.Tensor, torch.nn.Parameter)
#: What the CPU must be told, so that it returns what a GPU does.
_AS_ON_GPU: dict[str, dict[str, Any]] = {
    "torch.linalg.lstsq": {"driver": "gels"},
    "torch.linalg.svd": {"driver": None},
    "torch.linalg.svdvals": {"driver": None},
}


def _moved(call: Guarded, device: str) -> Callable[[], Any]:
    """The copies are steps of the graph, so the gradient too is computed where they go."""
    given = call.args, call.kwargs | _AS_ON_GPU.get(call.name, {})
    args, kwargs = tree_map_only(torch.Tensor, lambda each: each.to(device), given)
    return functools.partial(call.function, *args, **kwargs)


def _device_of(call: Guarded) -> Any:
    devices = [each.device for each in call.inputs if isinstance(each, torch.Tensor)]
    return max(devices, key=lambda each: each.type != "cpu")


class _Torch(Library):
    title = "PyTorch"

    def failure(self, error: Exception) -> str | None:
        is_own = isinstance(error, RuntimeError)
        return lack_told_by(error, " GPU ") if is_own else None

    def adopt(self, guard: Callable[..., Any]) -> None:
        keep_from_compiler(guard)

    def counts(self, first: Any) -> bool:
        if type(first) in _PLAIN:
            return first.layout is torch.strided
        return not isinstance(first, torch.Tensor)

    def extra_bytes(self, call: Guarded, error: Exception) -> int:
        try:
            result = _moved(call, "meta")()
        except RuntimeError:  # The sizes of a few results, such as a rank's, depend on the values.
            return 0
        return sum(each.nbytes for each in tree_leaves(result))

    def fetch(self, call: Guarded) -> Callable[[], Any] | None:
        # Autocast chooses types by other rules on the CPU.
        kind = _device_of(call).type
        is_cast = torch.amp.is_autocast_available(kind) and torch.is_autocast_enabled(kind)
        return None if is_cast or call.kwargs.get("out") is not None else _moved(call, "cpu")

    def put_back(self, result: Any, call: Guarded) -> Any:
        return tree_map_only(torch.Tensor, lambda each: each.to(_device_of(call)), result)


def patches() -> list[Patch]:
    functions = [
        *((f"torch.{name}", torch, name) for name in PRODUCTS),
        *((f"torch.linalg.{name}", torch.linalg, name) for name in LINALG),
        ("torch.nn.functional.linear", torch.nn.functional, "linear"),
    ]
    methods = {name: f"torch.{name}" for name in PRODUCTS}
    operators = {"__matmul__": "torch.matmul"}
    return Guards(_Torch(), functions, torch.Tensor, operators, methods).patches()
