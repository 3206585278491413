"""``torch.sparse.spsolve`` and ``torch.linalg.solve``, hooked in PyTorch's dispatcher.

Both are native functions, with no layer of Python beneath them. The hooks stay once they are
there, since removing one is unsafe while another thread calls it. They then pass every call on.
"""

import warnings
from typing import Any

import torch

from ...errors import require
from ...interception import scope as scopes
from ...interception.hooks import Patch
from .kernels import kernel

_FUNCTIONS = {"_spsolve": "torch.sparse.spsolve", "linalg_solve": "torch.linalg.solve"}
_DEVICES = ("CPU", "CUDA", "Meta")
#: The first that a call meets: under ``torch.func``, as a rule, and in inference mode.
_KEYS = (
    "FuncTorchDynamicLayerFrontMode",
    *(f"Autograd{device}" for device in _DEVICES),
    *(f"Sparse{layout}{device}" for layout in ("", "Csr") for device in _DEVICES),
)
_library = torch.library.Library("aten", "IMPL")


def _original(name: str, key: str) -> Any:
    try:
        return torch.library.get_kernel(f"aten::{name}", key)
    except RuntimeError:
        return None


def _hook(name: str, key: str) -> None:
    original = _original(name, key)

    def run(keys: Any, A: Any, B: Any, *, left: bool = True) -> Any:
        if scopes.current and A.layout is not torch.strided:
            from .solving import solve

            return solve(_FUNCTIONS[name], A, B, left)
        if original is None:
            raise NotImplementedError(
                f"Could not run 'aten::{name}' with arguments from the '{key}' backend. "
                "PyTorch has no such solve: run it in a %%linalg cell or a route() block."
            )
        return original.call_boxed(keys, A, B, left=left)

    _library.impl(name, kernel(run), key, with_keyset=True, allow_override=True)


def patches() -> list[Patch]:
    require(
        hasattr(torch.library, "get_kernel"),
        f"Sparse solves need PyTorch 2.9 or later, and this is {torch.__version__}.",
    )
    # PyTorch warns of any kernel that takes the place of one of its own.
    with warnings.catch_warnings(action="ignore"):
        for name in _FUNCTIONS:
            for key in _KEYS:
                _hook(name, key)
    return []
