"""``jax.experimental.sparse.linalg.spsolve``, hooked where it binds its primitive.

Ours takes the place of JAX's, which on a GPU never reaches the host. It can
also solve with the transpose, so that a gradient reuses the factorization,
and for a `b` with more axes, which `vmap` adds.
"""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np
import scipy.sparse
import scipy.sparse.linalg
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from ...client.operands import Array
from ...errors import require
from ...interception.dispatch import Job, Route, dispatch, unrouted
from ...interception.frames import call_from, hide_our_frames, outside_frame
from ...interception.hooks import Patch, overlay
from ...interception.origin import Origin
from ...interception.plans import dense, sparse
from ...signals import heeding
from .host import committed_shardings, lower_to_callback, to_device

if TYPE_CHECKING:
    from ... import _protocol as protocol


_linalg = importlib.import_module("jax.experimental.sparse.linalg")
_original = _linalg.spsolve_p
# JAX's errors name the primitive, so ours has the same name.
_spsolve_p = Primitive("spsolve")

_UNCOUNTED = "In mode kernel JAX's spsolve runs on its own device, where it is not counted."
_ON_HOST = "SciPy on the host stood in for JAX's own GPU solver, which mode kernel keeps."


def _plan(matrix: Any, b: Array, transposed: bool) -> Job:
    record = sparse.matrix("csr", matrix.data, matrix.indices, matrix.indptr)
    x = np.empty_like(b)
    system = dense.system(b, x, "T" if transposed else "N")
    operation: protocol.Operation = {
        "kind": "sparse-solve",
        "matrix": record,
        "handle": None,
        "system": system,
    }
    return Job(operation, lambda: x)


_ROUTE = Route(
    "jax.experimental.sparse.linalg.spsolve", "sparse-solve", _plan, lambda matrix, *_: matrix.nnz
)


def _solve_in_kernel(matrix: Any, b: Array, transposed: bool) -> Array:
    with unrouted():
        args = (matrix.T if transposed else matrix, b)
        x: Array = call_from(outside_frame(), scipy.sparse.linalg.spsolve, args, {})
    return x.astype(b.dtype).reshape(b.shape)


def _solve_on_host(origin: Origin, transposed: bool, platforms: set[str], *arrays: Array) -> Array:
    data, indices, indptr, b = arrays
    if b.ndim > 2:
        columns = dense.flattened(b)
        return _solve_on_host(origin, transposed, platforms, *arrays[:3], columns).reshape(b.shape)
    if b.ndim > 1 and b.size == 0:
        return b
    matrix = scipy.sparse.csr_matrix((data, indices, indptr), shape=(len(b), len(b)))
    # SuperLU would follow a wild index, and end the kernel.
    matrix.check_format()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    scope, line = origin.now()
    args = (matrix, b, transposed)
    if scope is None:
        return _solve_in_kernel(*args)

    def original(*args: Any) -> Array:
        if platforms != {"cpu"}:
            scope.report.add_note(_ON_HOST)
        return _solve_in_kernel(*args)

    x: Array = dispatch(scope, _ROUTE, outside_frame(), original, args, {}, line)
    return x


def _solve_with_jax(*arrays: Any, transposed: bool, **options: Any) -> Any:
    *matrix, b = arrays
    if b.ndim > 1:
        solve_part = functools.partial(_solve_with_jax, *matrix, transposed=transposed, **options)
        return jnp.moveaxis(jax.lax.map(solve_part, jnp.moveaxis(b, -1, 0)), 0, -1)
    solve = functools.partial(_original.bind, *matrix, **options)
    return jax.linear_transpose(solve, b)(b)[0] if transposed else solve(b)


def _stays_on_device(origin: Origin, platforms: set[str]) -> bool:
    """Whether the original is asked for, and is not the SciPy call that we would make."""
    scope, _ = origin.now()
    if scope is None or scope.options.mode != "kernel" or platforms == {"cpu"}:
        return False
    scope.report.add_note(_UNCOUNTED)
    return True


def _abstract(*avals: Any, origin: Origin, transposed: bool, **options: Any) -> Any:
    *matrix, b = avals
    result, effects = _original.abstract_eval(*matrix, b.update(shape=b.shape[:1]), **options)
    return result.update(shape=b.shape), effects


@heeding
def _run(*arrays: Any, origin: Origin, transposed: bool, **options: Any) -> Any:
    """An eager call compiles nothing, and has ended when it returns."""
    result, _ = _abstract(*map(jax.typeof, arrays), origin=origin, transposed=transposed, **options)
    places = {frozenset(each.device_set) for each in committed_shardings(arrays)}
    platforms = {device.platform for place in places for device in place} or {jax.default_backend()}
    # Arrays that are committed to different devices get JAX's own error.
    if len(places) > 1 or _stays_on_device(origin, platforms):
        return _solve_with_jax(*arrays, transposed=transposed, **options)
    try:
        x = _solve_on_host(origin, transposed, platforms, *map(np.asarray, arrays))
    except (TypeError, ValueError) as error:
        # This is the type that SciPy's errors have once they have left JAX's callback.
        raise jax.errors.JaxRuntimeError(f"{type(error).__name__}: {error}") from None
    return to_device(x, arrays, result.weak_type)


def _lower(context: Any, *operands: Any, origin: Origin, transposed: bool, **options: Any) -> Any:
    platforms = set(context.module_context.platforms)
    if _stays_on_device(origin, platforms):
        lower = mlir.lower_fun(_solve_with_jax, multiple_results=False)
        return lower(context, *operands, transposed=transposed, **options)
    solve = functools.partial(_solve_on_host, origin, transposed, platforms)
    return lower_to_callback(context, operands, solve)


def _product(data: Any, indices: Any, indptr: Any, x: Any, transposed: bool) -> Any:
    """A CSR matrix, or its transpose, times `x`. Entries past the last row are padding."""
    # For a constant pattern XLA would work the rows out while compiling, which takes seconds.
    ends = jax.lax.optimization_barrier(indptr)[1:]
    rows = jnp.zeros(data.shape, np.int32).at[ends].add(1, mode="drop").cumsum()
    source, target = (rows, indices) if transposed else (indices, rows)
    entries = jnp.where(rows < len(x), data, 0).reshape(-1, *[1] * (x.ndim - 1))
    terms = entries * x.at[source].get(mode="clip")
    return jnp.zeros_like(x).at[target].add(terms, mode="drop")


def _jvp(primals: Any, tangents: Any, **params: Any) -> tuple[Any, Any]:
    """From A x = b follows A dx = db - dA x."""
    data, indices, indptr, _ = primals
    data_dot, _, _, b_dot = tangents
    x = _spsolve_p.bind(*primals, **params)
    rhs = b_dot
    if not isinstance(data_dot, ad.Zero):
        change = _product(data_dot, indices, indptr, x, params["transposed"])
        rhs = ad.add_tangents(b_dot, -change)
    return x, _spsolve_p.bind(data, indices, indptr, ad.instantiate_zeros(rhs), **params)


def _transpose(cotangent: Any, *primals: Any, transposed: bool, **params: Any) -> list[Any]:
    *matrix, b = primals
    if not ad.is_undefined_primal(b):
        raise NotImplementedError("spsolve is not linear in its matrix.")
    if isinstance(cotangent, ad.Zero):
        return [None] * len(primals)
    solved = _spsolve_p.bind(*matrix, cotangent, transposed=not transposed, **params)
    return [None, None, None, solved]


def _batch(arrays: Any, axes: Any, **params: Any) -> tuple[Any, int]:
    """One matrix takes all its right-hand sides at once. Many matrices take turns."""
    *matrix, b = arrays
    if all(axis is None for axis in axes[:3]):
        return _spsolve_p.bind(*matrix, jnp.moveaxis(b, axes[3], -1), **params), b.ndim - 1
    varied = {
        at: jnp.moveaxis(arrays[at], axis, 0) for at, axis in enumerate(axes) if axis is not None
    }

    def solve(own: dict[int, Any]) -> Any:
        return _spsolve_p.bind(*(own.get(at, each) for at, each in enumerate(arrays)), **params)

    return jax.lax.map(solve, varied), 0


def _bind(*arrays: Any, **options: Any) -> Any:
    try:
        if getattr(arrays[3], "ndim", 1) > 1:
            # JAX's own takes only a vector, and says so.
            return _original.bind(*arrays, **options)
        return _spsolve_p.bind(*arrays, origin=Origin.here(), transposed=False, **options)
    except BaseException as error:
        hide_our_frames(error)
        raise


def patches() -> list[Patch]:
    parameters = list(inspect.signature(_linalg.spsolve).parameters)
    require(
        isinstance(_original, Primitive)
        and parameters == ["data", "indices", "indptr", "b", "tol", "reorder"]
        and _linalg.spsolve.__code__.co_names == ("spsolve_p", "bind")
        and "returns_token" in inspect.signature(mlir.emit_python_callback).parameters
        and hasattr(jax, "typeof"),
        f"The spsolve of JAX {jax.__version__} is not as expected.",
    )
    _spsolve_p.def_impl(_run)
    _spsolve_p.def_effectful_abstract_eval(_abstract)
    mlir.register_lowering(_spsolve_p, _lower)
    batching.primitive_batchers[_spsolve_p] = _batch
    ad.primitive_jvps[_spsolve_p] = _jvp
    ad.primitive_transposes[_spsolve_p] = _transpose
    return [overlay(_linalg, "spsolve_p", {"bind": _bind})]
