"""JAX."""

import sys
from collections.abc import Iterator
from typing import Any

from ...adapters import Adapter, Pool
from ..arrays import Compressed, from_coordinates


class Jax(Adapter):
    name = "jax"
    companions = ("jaxlib",)
    hooks = {"jax": ("redo",), "jax.experimental.sparse.linalg": ("spsolve",)}
    callees = ("dot", "matmul", "solve")
    linear_algebra = {
        f"jax.{private}{name}.linalg": f"jax.{name}.linalg"
        for name in ("lax", "numpy", "scipy", "scipy.sparse")
        for private in ("_src.", "")
    }
    versioned = ("jax", "jaxlib")
    variables = ("XLA_", "JAX_")
    is_numerical = True
    watched = {
        "jax.numpy.linalg": {"solve": "direct", "cholesky": "factor", "inv": "factor"},
        "jax.scipy.linalg": {
            "solve": "direct",
            **dict.fromkeys(("cholesky", "cho_factor", "inv"), "factor"),
        },
        "jax.lax.linalg": {"cholesky": "factor"},
        "jax.scipy.sparse.linalg": dict.fromkeys(("bicgstab", "cg", "gmres"), "iterative"),
    }

    def on_host(self, array: Any) -> Any:
        read = super().on_host
        if hasattr(array, "indptr"):
            return Compressed(array.data, array.indices, array.indptr, array.shape)
        if hasattr(array, "sum_duplicates"):
            entries = array.sum_duplicates()
            return from_coordinates(read(entries.data), read(entries.indices).T, array.shape)
        return read(array)

    def trial_variables(self, library: Any) -> dict[str, str]:
        return {"JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": str(library.config.jax_enable_x64)}

    def to_factor(self, matrix: Any) -> tuple[Any, None]:
        from .matrices import on_host

        return on_host(matrix), None

    def factored_solve(self, factored: Any, b: Any, trans: str) -> Any:
        if "jax" not in sys.modules or not isinstance(b, sys.modules["jax"].Array):
            return None
        from .factored import solve

        factored._check_shape(b.shape)
        return solve(factored._solve_array, factored.dtype, b, trans)

    def pools(self, library: Any) -> Iterator[Pool]:
        # Its public test for this takes a lock, which a starting back end holds for seconds.
        for platform, client in list(sys.modules["jax._src.xla_bridge"]._backends.items()):
            for device in client.local_devices() if platform in ("cuda", "gpu") else []:
                stats = device.memory_stats() or {}
                yield stats.get("pool_bytes"), stats.get("bytes_in_use")


adapter = Jax()
