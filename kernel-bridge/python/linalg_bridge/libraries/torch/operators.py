"""A solve as operators of PyTorch's own, which autograd, ``vmap`` and the compiler can follow.

A *ticket* is a tensor that holds a solver's number and keeps it alive. Saved for the backward
pass like any other, it lets the factors go when the graph does.
"""

from typing import Any

import numpy as np
import scipy.sparse
import torch

from ...interception.origin import Origin
from ...interception.plans import solvers
from ...interception.plans.dense import flattened
from .kernels import kernel
from .systems import System

#: The most products that the gradient of a matrix holds at once.
_MOST_PRODUCTS = 2**24

_library = torch.library.Library("linalg_bridge", "DEF")
_library.define("ticket(Tensor number) -> Tensor")
#: Both solve along the first axis. `values` and `indices` are the matrix, where it is known.
_SOLVE = "(Tensor b, Tensor ticket, Tensor? values, Tensor? indices, bool adjoint) -> Tensor"
_library.define(f"solve{_SOLVE}")
_library.define(f"solve_on_host{_SOLVE}")
ops = torch.ops.linalg_bridge


class _Ticket(np.ndarray[Any, Any]):
    solver: solvers.Solver


def _solver(number: int) -> solvers.Solver:
    if found := solvers.numbered(number):
        return found
    raise RuntimeError("The factorization that this solve needs no longer exists.")


def _ticket(number: Any) -> Any:
    memory = np.array([int(number)]).view(_Ticket)
    memory.solver = _solver(int(number))
    return torch.from_numpy(memory)


def in_double(values: Any) -> Any:
    dtype = torch.complex128 if values.is_complex() else torch.float64
    return values.to("cpu", dtype).numpy(force=True)


def _solve_on_host(b: Any, ticket: Any, values: Any, indices: Any, adjoint: bool) -> Any:
    number = int(ticket)
    if values is not None and not solvers.numbered(number):
        # Hooks on saved tensors may keep only a copy of the ticket.
        matrix = scipy.sparse.csr_array((in_double(values), indices.cpu().numpy()), (len(b),) * 2)
        solver: solvers.Solver = System(matrix, "torch.sparse.spsolve", Origin.here())
    else:
        solver = _solver(number)
    columns = flattened(b.cpu().numpy(force=True))
    x = solver._solve_array(columns, "H" if adjoint else "N")
    return b.new_empty(b.shape).copy_(torch.from_numpy(x.reshape(b.shape)))


def _batch(info: Any, axes: Any, b: Any, *rest: Any) -> tuple[Any, int]:
    if axes[0] is None or any(axis is not None for axis in axes[1:]):
        raise NotImplementedError("vmap over a solve takes many right-hand sides, and one matrix.")
    return ops.solve_on_host(b.movedim(axes[0], -1), *rest), b.ndim - 1


def _sampled_product(left: Any, right: Any, rows: Any, columns: Any) -> Any:
    """Those entries of ``left @ right.mH``."""
    step = max(1, _MOST_PRODUCTS // max(1, len(rows)))
    pairs = zip(flattened(left).split(step, 1), flattened(right).split(step, 1), strict=True)
    return sum((one[rows] * other[columns].conj()).sum(1) for one, other in pairs)


class _Solve(torch.autograd.Function):  # type: ignore[misc]
    """From A x = b follows A dx = db - dA x."""

    generate_vmap_rule = True

    @staticmethod
    def forward(*inputs: Any) -> Any:
        return ops.solve_on_host(*inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], x: Any) -> None:
        _, *matrix, ctx.adjoint = inputs
        # Only the matrix's gradient needs x, which the caller is otherwise free to change.
        is_varied = matrix[1] is not None and matrix[1].requires_grad
        saved = *matrix, x if is_varied else None
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> tuple[Any, ...]:
        if gradient is None:
            return (None,) * 5
        ticket, values, indices, x = ctx.saved_tensors
        of_b, of_values = ops.solve(gradient, ticket, values, indices, not ctx.adjoint), None
        if x is not None:
            of_values = -_sampled_product(*((x, of_b) if ctx.adjoint else (of_b, x)), *indices)
        return of_b, None, of_values, None, None

    @staticmethod
    def jvp(ctx: Any, b_dot: Any, *others: Any) -> Any:
        return ops.solve(b_dot, *ctx.saved_tensors[:3], ctx.adjoint)


_library.impl("ticket", kernel(_ticket), "CompositeExplicitAutograd")
_library.impl("solve_on_host", kernel(_solve_on_host), "CompositeExplicitAutograd")
for _key in ("CompositeImplicitAutograd", "FuncTorchDynamicLayerFrontMode"):
    _library.impl("solve", kernel(lambda *inputs: _Solve.apply(*inputs)), _key)
torch.library.register_fake(ops.ticket.default, lambda number: number.new_empty(1), lib=_library)
torch.library.register_fake(
    ops.solve_on_host.default, lambda b, *rest: b.new_empty(b.shape), lib=_library
)
torch.library.register_vmap(ops.solve_on_host.default, _batch, lib=_library)
