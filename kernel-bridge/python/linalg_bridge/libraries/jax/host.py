"""Getting from a JAX program to the host, and back to the device."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.interpreters import mlir

from ...client.operands import Array
from ...interception import scope as scopes
from ...interception.hooks import Overlay


def committed_shardings(arrays: Sequence[Any]) -> list[Any]:
    """The places of those arrays that JAX would not move."""
    return [each.sharding for each in arrays if isinstance(each, jax.Array) and each.committed]


def to_device(result: Array, inputs: Sequence[Any], weak_type: bool) -> jax.Array:
    """Put a result where JAX would have computed it from the inputs."""
    place = next(iter(committed_shardings(inputs)), None)
    if isinstance(place, jax.sharding.NamedSharding):
        place = jax.sharding.NamedSharding(place.mesh, jax.sharding.PartitionSpec())
    array: jax.Array = jax.device_put(result, place)
    if weak_type:
        convert = jax.lax.convert_element_type_p.bind
        array = convert(array, new_dtype=array.dtype, weak_type=True, sharding=None)
    return array


def lower_to_callback(context: Any, operands: Sequence[Any], run: Callable[..., Array]) -> Any:
    """Lower a primitive with one result to a host call on read-only NumPy arrays.

    ``jax.pure_callback`` would copy each operand into a JAX array first, and log every error.
    """
    if scope := scopes.current:
        scope.waits.add(_wait_for_programs)
    (result,) = context.avals_out
    dtype = result.dtype
    if dtype not in (np.float64, np.complex128):
        return _emit_callback(context, operands, lambda *arrays: np.asarray(run(*arrays), dtype))

    # `with jax.enable_x64()` holds on one thread, and on any other JAX would reject a double.
    shape = (*result.shape, dtype.itemsize // 8, 2)
    words = [jax.core.ShapedArray(shape, np.dtype(np.uint32))]
    received = _emit_callback(
        context.replace(avals_out=words),
        operands,
        lambda *arrays: np.ascontiguousarray(run(*arrays), dtype).view(np.uint32).reshape(shape),
    )
    restore = mlir.lower_fun(functools.partial(_from_words, dtype), multiple_results=False)
    return restore(context.replace(avals_in=words), *received)


def _wait_for_programs() -> None:
    """JAX runs programs in the background, so their solves would miss their own report."""
    for array in jax.live_arrays():
        # A program's error is raised again when its result is read.
        with contextlib.suppress(RuntimeError, ValueError):
            array.block_until_ready()


def _emit_callback(context: Any, operands: Sequence[Any], run: Callable[..., Array]) -> Any:
    module = context.module_context
    if module.get_backend(optional=True) is None:
        # To lower for an absent GPU, JAX demands a back end that only its TPU callbacks use.
        lenient = Overlay(module, {"get_backend": lambda optional=False: None})
        context = context.replace(module_context=lenient)
    results, _, _ = mlir.emit_python_callback(
        context,
        lambda *arrays: (run(*arrays),),
        None,
        list(operands),
        context.avals_in,
        context.avals_out,
        has_side_effect=False,
        returns_token=False,
    )
    return results


def _from_words(dtype: np.dtype[Any], words: jax.Array) -> jax.Array:
    parts = jax.lax.bitcast_convert_type(words, np.float64)
    return jax.lax.complex(parts[..., 0], parts[..., 1]) if dtype.kind == "c" else parts[..., 0]
