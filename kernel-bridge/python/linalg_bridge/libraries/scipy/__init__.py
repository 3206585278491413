"""SciPy."""

import sys
from typing import Any

from ...adapters import Adapter, NativeRoutine

_ITERATIVE = (
    "bicg",
    "bicgstab",
    "cg",
    "cgs",
    "gcrotmk",
    "gmres",
    "lgmres",
    "minres",
    "qmr",
    "tfqmr",
)


def _dense_system(args: tuple[Any, ...], result: Any) -> tuple[Any, Any, Any]:
    a, b, structure, _, transposed, *overwritten = args
    # With an assumed structure, the matrix need not be stored whole.
    if structure > 0 or transposed or any(overwritten):
        raise ValueError("The call's arguments are not its equations.")
    return a, b, result[0]


def _sparse_system(args: tuple[Any, ...], result: Any) -> tuple[Any, Any, Any]:
    from scipy.sparse import csc_array, csr_array

    order, _, data, indices, indptr, b, is_by_column = args
    kind = csc_array if is_by_column else csr_array
    return kind((data, indices, indptr), shape=(order, order)), b, result[0]


class SciPy(Adapter):
    name = "scipy"
    is_on_host = has_blas = is_numerical = True
    hooks = {"scipy.linalg": ("batched", "lapack"), "scipy.sparse.linalg": ("superlu",)}
    linear_algebra = {name: name for name in ("scipy.linalg", "scipy.sparse.linalg")}
    versioned = ("scipy",)
    solves = {"scipy.linalg.solve": _dense_system, "scipy.sparse.linalg.spsolve": _sparse_system}
    watched = {"scipy.sparse.linalg": dict.fromkeys(_ITERATIVE, "iterative")}

    def native_routine(self, value: Any, names: list[str]) -> NativeRoutine | None:
        if getattr(getattr(value, "__objclass__", None), "__name__", "") == "SuperLU":
            return "function", "scipy.sparse.linalg.SuperLU.solve"
        for kind in ("lapack", "blas"):
            routines = getattr(sys.modules.get(f"scipy.linalg._f{kind}"), "__dict__", {})
            # Libraries keep the routine for their type in a variable, named without the prefix.
            is_local = value is None and len(names) == 1 and f"d{names[0]}" in routines
            is_wrapped = type(value).__name__ == "fortran" and value in routines.values()
            if is_local or is_wrapped:
                return kind, None
        return None

    def on_host(self, array: Any) -> Any:
        return array


adapter = SciPy()
