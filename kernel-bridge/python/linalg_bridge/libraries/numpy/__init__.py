"""NumPy."""

from typing import Any

from ...adapters import Adapter


class NumPy(Adapter):
    name = "numpy"
    is_on_host = has_blas = is_numerical = True
    hooks = {"numpy": ("linalg", "products")}
    callees = ("dot", "matmul")
    linear_algebra = {"numpy.linalg": "numpy.linalg"}
    versioned = ("numpy",)
    solves = {"numpy.linalg.solve": lambda args, result: (args[0], args[1], result)}

    def base_of(self, array: Any) -> Any:
        return getattr(array, "base", None)


adapter = NumPy()
