"""Getting a gradient from a sparse matrix back to what it was made from.

PyTorch's constructors of CSR and CSC make it dense on the way, which for 64,000 unknowns takes
33 GB. That of COO drops second derivatives, as ``values()`` does, and a CSC leaf cannot take a
gradient at all. Where such a step leads to one of our solves, hooks on it put that right.
"""

import functools
from typing import Any

import torch
from torch.utils._pytree import tree_map_only

from .patterns import LAYOUTS, Pattern, entries_at, matrix_of

_CONSTRUCTORS = ("SparseCompressedTensorBackward0", "SparseCooTensorWithDimsAndTensorsBackward0")
_SEEN = "linalg_bridge"
aten = torch.ops.aten


def _is_matrix(tensor: Any) -> bool:
    if tensor is None or tensor.ndim != 2:
        return False
    return tensor.layout is torch.strided or (tensor.layout in LAYOUTS and not tensor.dense_dim())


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
        if isinstance(first, cls) and operator is aten.sparse_mask.default and _is_matrix(args[1]):
            first.step.built = args[1].detach()
            return first.step.built.clone()
        args, kwargs = tree_map_only(cls, cls.unwrapped, (args, kwargs or {}))
        return operator(*args, **kwargs)

    def unwrapped(self) -> Any:
        gradient = self.step.gradient.detach()
        return gradient.to_dense() if self.layout is torch.strided else gradient


class _Step:
    gradient: Any = None
    built: Any = None

    def before(self, gradients: tuple[Any]) -> tuple[Any] | None:
        (self.gradient,), self.built = gradients, None
        if not _is_matrix(self.gradient):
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


def _after_values(results: tuple[Any], gradients: tuple[Any]) -> tuple[Any] | None:
    (matrix,), (values,) = results, gradients
    if not (torch.is_grad_enabled() and _is_matrix(matrix)):
        return None
    pattern = Pattern(matrix)
    return (matrix_of(values, pattern),) if pattern.places is None else None


def mend_history(*tensors: Any) -> None:
    """Each step is looked at once, however many solves it leads to."""
    pending = [each.grad_fn for each in tensors]
    while pending:
        node = pending.pop()
        if node is None or _SEEN in node.metadata:
            continue
        node.metadata[_SEEN] = True
        if node.name() in _CONSTRUCTORS:
            step = _Step()
            node.register_prehook(step.before)
            node.register_hook(step.after)
        elif node.name() == "ValuesBackward0":
            node.register_hook(_after_values)
        elif hasattr(node, "variable") and node.variable.layout is torch.sparse_csc:
            node.register_prehook(functools.partial(_accumulate, node.variable))
        pending += [each for each, _ in node.next_functions]
