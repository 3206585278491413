"""``Factorization.solve`` for JAX arrays: a primitive that is linear in ``b``."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from ...client.operands import Array
from ...interception.origin import Origin
from ...interception.plans.dense import flattened
from ...interception.scope import Scope
from .host import lower_to_callback, to_device

#: Takes the columns to solve for, `trans`, and the scope and line to report to.
Solver = Callable[[Array, str, Scope | None, int | None], Array]

#: Solves along the first axis. A program that holds it holds the solver, and so the factors.
_solve_p = Primitive("linalg_bridge_solve")


def solve(solver: Solver, matrix_type: np.dtype[Any], b: jax.Array, trans: str) -> Any:
    if not (jnp.issubdtype(b.dtype, np.number) or b.dtype == bool):
        raise TypeError(f"b has type {b.dtype}, which cannot be solved for.")
    dtype = jnp.result_type(jax.dtypes.canonicalize_dtype(matrix_type), b)
    return _solve_p.bind(b.astype(dtype), solver=solver, trans=trans, origin=Origin.here())


def _solve_on_host(b: Array, *, solver: Solver, trans: str, origin: Origin) -> Array:
    x = solver(flattened(b), trans, *origin.now())
    # As in JAX, a result that is too large for its type is infinite, without a warning.
    with np.errstate(over="ignore"):
        return x.astype(b.dtype, copy=False).reshape(b.shape)


def _run(b: Any, **params: Any) -> jax.Array:
    return to_device(_solve_on_host(np.asarray(b), **params), [b], weak_type=False)


def _lower(context: Any, b: Any, **params: Any) -> Any:
    return lower_to_callback(context, [b], functools.partial(_solve_on_host, **params))


def _transpose(cotangent: Any, b: Any, *, trans: str, **params: Any) -> list[Any]:
    if trans == "H":
        return [jnp.conj(_solve_p.bind(jnp.conj(cotangent), trans="N", **params))]
    return [_solve_p.bind(cotangent, trans="T" if trans == "N" else "N", **params)]


def _batch(operands: Any, axes: Any, **params: Any) -> tuple[Any, int]:
    b = jnp.moveaxis(operands[0], axes[0], -1)
    return _solve_p.bind(b, **params), b.ndim - 1


_solve_p.def_impl(_run)
_solve_p.def_abstract_eval(lambda b, **params: b)
mlir.register_lowering(_solve_p, _lower)
ad.deflinear2(_solve_p, _transpose)
batching.primitive_batchers[_solve_p] = _batch
