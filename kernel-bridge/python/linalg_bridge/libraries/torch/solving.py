"""From the arguments of a solve, as tensors, to the operator that does it."""

from typing import Any

import numpy as np
import scipy.sparse
import torch
from torch._C import _functorch
from torch._functorch.pyfunctorch import temporarily_clear_interpreter_stack

from ...interception.origin import Origin
from ...interception.plans import solvers
from .history import mend_history
from .operators import in_double, ops
from .patterns import LAYOUTS, Pattern, entries_of
from .systems import System

_TYPES = {
    "f": torch.float32,
    "d": torch.float64,
    "F": torch.complex64,
    "D": torch.complex128,
}


def solve(function: str, A: Any, B: Any, left: bool) -> Any:
    # Under ``torch.func`` even a constant would be wrapped, which no sparse tensor can be.
    with temporarily_clear_interpreter_stack():
        A = _constant(function, A)
        if fault := _fault_in(A) or _mismatch(A, B, left):
            raise RuntimeError(f"{function}: {fault}")
        if A.is_meta:
            return torch.empty_like(B)
        pattern, values = _entries(A)
        if not _functorch.is_functorch_wrapped_tensor(B):
            mend_history(B)
        on_host, rounding = _on_host(pattern, in_double(values)), torch.finfo(A.dtype).eps
        system = System(on_host, function, Origin.here(), rounding)
        matrix = ops.ticket(torch.from_numpy(solvers.number(system))), values, pattern.indices
    axis = _axis_of(B, left)
    b = B.movedim(axis, 0)
    x = ops.solve(b, *matrix, False) if left else _transposed(b, *matrix)
    return x.movedim(0, axis) if axis else x


def _constant(function: str, A: Any) -> Any:
    """It is factored at once, so no transform or trace could follow its values."""
    keys = torch._C._TorchDispatchModeKey
    if any(torch._C._get_dispatch_mode(key) for key in (keys.PROXY, keys.FAKE)):
        raise NotImplementedError(
            f"{function}: A sparse solve cannot be traced. Call linalg_bridge.factorize(A) "
            "beforehand, and trace its solve."
        )
    while _functorch.is_functorch_wrapped_tensor(A):
        if A.requires_grad or _functorch.is_batchedtensor(A):
            raise NotImplementedError(
                f"{function}: vmap and torch.func can vary b, and not a sparse A. Differentiate "
                "by A with backward() or torch.autograd.grad."
            )
        A = _functorch.get_unwrapped(A)
    return A


def _axis_of(B: Any, left: bool) -> int:
    return int(max(0, B.ndim - (2 if left else 1)))


def _transposed(b: Any, *matrix: Any) -> Any:
    return ops.solve(b.conj(), *matrix, True).conj().resolve_conj()


def _fault_in(A: Any) -> str | None:
    if A.layout not in LAYOUTS:
        return f"A must have layout CSR, CSC or COO, not {A.layout}."
    if A.ndim != 2 or A.dense_dim():
        return f"A must be one sparse matrix with no dense dimension. It has shape {(*A.shape,)}."
    if A.shape[0] != A.shape[1]:
        return f"A must be a square matrix, but it is {A.shape[0]} by {A.shape[1]}."
    return None


def _mismatch(A: Any, B: Any, left: bool) -> str | None:
    if B.layout is not torch.strided:
        return "B must be a dense tensor. Convert it with .to_dense()."
    if A.dtype not in _TYPES.values():
        return f"Expected dtype float32, float64, complex64 or complex128, but got {A.dtype}."
    if A.dtype != B.dtype:
        return f"Expected A and B to have the same dtype, but found {A.dtype} and {B.dtype}."
    if A.device != B.device:
        return f"Expected all tensors to be on the same device, not {A.device} and {B.device}."
    if B.ndim == 0 or B.shape[_axis_of(B, left)] != len(A):
        equation, shapes = "AX = B" if left else "XA = B", f"{(*A.shape,)} and {(*B.shape,)}"
        return f"Incompatible shapes of A and B for the equation {equation}: {shapes}."
    return None


def _entries(A: Any) -> tuple[Pattern, Any]:
    pattern, values = entries_of(A)
    mend_history(values)
    return pattern, values


def _on_host(pattern: Pattern, values: Any) -> Any:
    kind = scipy.sparse.csc_array if pattern.by_columns else scipy.sparse.csr_array
    if max(len(values), *pattern.shape) >= 2**31:
        raise RuntimeError("A sparse solve takes fewer than 2³¹ rows and stored entries.")
    indices = pattern.minor.astype(np.int32), pattern.starts.astype(np.int32)
    return kind((values, *indices), pattern.shape)


def to_factor(A: Any) -> tuple[Any, Any]:
    """The matrix on the host, and its values and indices if gradients are to reach them."""
    if _functorch.is_functorch_wrapped_tensor(A):
        raise TypeError("factorize needs the values of A. Factor A outside vmap and torch.func.")
    with temporarily_clear_interpreter_stack():
        if A.layout is torch.strided:
            if torch.autograd.forward_ad.unpack_dual(A).tangent is not None:
                raise TypeError("factorize differentiates by A in reverse mode only.")
            if not (A.requires_grad and torch.is_grad_enabled()):
                return _numbers(A), None
            return _numbers(A), (A.flatten().clone(), torch.ones_like(A).nonzero().T)
        if fault := _fault_in(A):
            raise ValueError(fault)
        pattern, values = _entries(A)
        source = (values, pattern.indices) if values.requires_grad else None
        return _on_host(pattern, _numbers(values)), source


def _numbers(values: Any) -> Any:
    is_narrow = values.is_floating_point() and values.itemsize < 4
    return (values.float() if is_narrow else values).cpu().numpy(force=True)


def solve_factored(number: Any, kind: str, source: Any, b: Any, trans: str) -> Any:
    """The compiler reads this, so it holds nothing but tensors and operators."""
    if b.layout is not torch.strided:
        raise TypeError("b must be a dense tensor. Convert it with .to_dense().")
    dtype = torch.promote_types(_TYPES[kind], b.dtype)
    values = indices = None
    if source:
        values, indices = source[0].to(b.device, dtype), source[1].to(b.device)
    b, matrix = b.to(dtype), (ops.ticket(torch.from_numpy(number)), values, indices)
    return _transposed(b, *matrix) if trans == "T" else ops.solve(b, *matrix, trans == "H")
