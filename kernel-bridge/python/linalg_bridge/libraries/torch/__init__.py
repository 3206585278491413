"""PyTorch."""

import sys
from collections.abc import Iterator
from typing import Any

from ...adapters import Adapter, Pool
from ..arrays import from_coordinates

PRODUCTS = (
    *("addbmm", "addmm", "addmv", "baddbmm", "bmm", "dot", "einsum", "inner", "matmul", "mm"),
    *("mv", "tensordot", "vdot"),
)
LINALG = (
    *("cholesky", "cholesky_ex", "cond", "cross", "det", "eig", "eigh", "eigvals", "eigvalsh"),
    *("householder_product", "inv", "inv_ex", "ldl_factor", "ldl_factor_ex", "ldl_solve"),
    *("lstsq", "lu", "lu_factor", "lu_factor_ex", "lu_solve", "matmul", "matrix_exp"),
    *("matrix_norm", "matrix_power", "matrix_rank", "multi_dot", "norm", "pinv", "qr", "slogdet"),
    *("solve", "solve_ex", "solve_triangular", "svd", "svdvals", "tensorinv", "tensorsolve"),
    *("vander", "vecdot", "vector_norm"),
)


class Torch(Adapter):
    name = "torch"
    hooks = {"torch": ("rewritten", "redo", "spsolve")}
    callees = (*PRODUCTS, *LINALG, "linear")
    versioned = ("torch",)
    variables = ("PYTORCH_",)
    attribute_stores = ("_parameters", "_buffers", "_modules")
    is_numerical = True
    linear_algebra = {"torch._C._linalg": "torch.linalg", "torch.linalg": "torch.linalg"}

    def routine_named(self, module: str, name: str) -> tuple[str, str] | None:
        return super().routine_named(module, name.removeprefix("linalg_"))

    def base_of(self, array: Any) -> Any:
        return getattr(array, "_base", None)

    def on_host(self, array: Any) -> Any:
        array = array.detach().cpu()
        if "sparse" in str(array.layout):
            entries = array.to_sparse_coo().coalesce()
            values = self.on_host(entries.values())
            return from_coordinates(values, entries.indices().numpy(), array.shape)
        # NumPy has no bfloat16.
        return (array.float() if "bfloat" in str(array.dtype) else array).resolve_conj().numpy()

    def held_by(self, model: Any) -> dict[str, Any]:
        weight = vars(model).get("_parameters", {}).get("weight")
        return {} if weight is None else {"weight": weight}

    def reduce(self, array: Any) -> Any:
        # Its own pickles keep the device and all of a view's base, and refuse a graph.
        if not array.is_cpu or array.grad_fn is not None or array._base is not None:
            plain = array.detach().to("cpu", copy=True).requires_grad_(array.requires_grad)
            is_parameter = isinstance(array, sys.modules["torch"].nn.Parameter)
            return (type(array), (plain,)) if is_parameter else plain.__reduce_ex__(2)
        return NotImplemented

    def to_factor(self, matrix: Any) -> tuple[Any, Any]:
        if not isinstance(matrix, sys.modules["torch"].Tensor):
            return matrix, None
        from .solving import to_factor

        return to_factor(matrix)

    def singular_error(self) -> Exception:
        from .systems import singular

        return singular("linalg_bridge.factorize")

    def factored_solve(self, factored: Any, b: Any, trans: str) -> Any:
        if "torch" not in sys.modules or not isinstance(b, sys.modules["torch"].Tensor):
            return None
        from .solving import solve_factored

        factored._check_shape(tuple(b.shape))
        return solve_factored(factored._number, factored._kind, factored._source, b, trans)

    def pools(self, library: Any) -> Iterator[Pool]:
        if library.cuda.is_initialized():
            for index in range(library.cuda.device_count()):
                # memory_reserved() flattens and sorts these, at several times the cost.
                stats = library.cuda.memory_stats_as_nested_dict(index)
                reserved, used = stats["reserved_bytes"], stats["allocated_bytes"]
                yield reserved["all"]["current"], used["all"]["current"]

    def release_cache(self, library: Any) -> None:
        if library.cuda.is_initialized():
            library.cuda.empty_cache()


adapter = Torch()
