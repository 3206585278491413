"""Getting a gradient from a sparse matrix back to what it was made from.

PyTorch's constructors of CSR and CSC make it dense on the way, which for 64,000 unknowns takes
33 GB. That of COO drops second derivatives, and a CSC leaf cannot take a gradient at all. Where
such a step leads to one of our solves, hooks on it put that right.
"""

import functools
from typing import Any

import torch
from torch.utils._pytree import tree_map_only

from .patterns import LAYOUTS, Pattern, entries_at

_CONSTRUCTORS = ("SparseCompressedTensorBackward0", "SparseCooTensorWithDimsAndTensorsBackward0")
_SEEN = "linalg_bridge"
aten = torch.ops.aten


class _Gradient(torch.Tensor):  # type: ignore[misc]
    """Goes through the step in the gradient's place, and learns which entries it wants."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def like(tensor: Any, step: "_Step") -> "_Gradient":
        made: _Gradient = torch.Tensor._make_subclass(_Gradient, tensor)
        made.step = step
        return made

    @classmethod
    def __torch_dispatch__(cls, operator: Any, types: Any, args: Any, kwargs: Any = None) -> Any:
        first = args[0]
        if isinstance(first, cls) and operator is aten._to_dense.default:
            return cls.like(
                torch.zeros((), dtype=first.dtype, device=first.device).expand(first.shape),
                first.step,
            )
        if isinstance(first, cls) and operator is aten.sparse_mask.default:
            first.step.built = args[1].detach()
            return first.step.built.clone()
        args, kwargs = tree_map_only(cls, cls.real, (args, kwargs or {}))
        return operator(*args, **kwargs)

    def real(self) -> Any:
        gradient = self.step.gradient.detach()
        return gradient.to_dense() if self.layout is torch.strided else gradient


class _Step:
    gradient: Any = None
    built: Any = None

    def before(self, gradients: tuple[Any]) -> tuple[Any] | None:
        (self.gradient,), self.built = gradients, None
        if self.gradient is None or self.gradient.layout not in LAYOUTS:
            return None
        return (_Gradient.like(self.gradient.detach(), self),)

    def after(self, results: tuple[Any], _: object) -> tuple[Any] | None:
        gradient, built, self.gradient, self.built = self.gradient, self.built, None, None
        if built is None:
            return None
        pattern = Pattern(built)
        values = entries_at(gradient, pattern)
        return (values if pattern.places is None else values[pattern.places],)


def _accumulate(leaf: Any, gradients: tuple[Any]) -> tuple[None] | None:
    (gradient,) = gradients
    if gradient is None or gradient.layout is not torch.sparse_csc:
        return None
    leaf.grad = gradient.clone() if leaf.grad is None else (leaf.grad.t() + gradient.t()).t()
    return (None,)


def mend_history(values: Any, shape: tuple[int, ...]) -> None:
    """Hook the steps that a matrix's values come from, through sums, multiples and the like."""
    pending = [each for each, _ in values.grad_fn.next_functions]
    while pending:
        node = pending.pop()
        is_matrix = node and any(tuple(each.shape) == shape for each in node._input_metadata)
        if not is_matrix or _SEEN in node.metadata:
            continue
        node.metadata[_SEEN] = True
        if node.name() in _CONSTRUCTORS:
            step = _Step()
            node.register_prehook(step.before)
            node.register_hook(step.after)
        elif hasattr(node, "variable") and node.variable.layout is torch.sparse_csc:
            node.register_prehook(functools.partial(_accumulate, node.variable))
        else:
            pending += [each for each, _ in node.next_functions]
