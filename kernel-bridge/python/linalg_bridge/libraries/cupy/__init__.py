"""CuPy."""

from collections.abc import Iterator
from typing import Any

from ...adapters import Adapter, Pool
from ...platform import system

#: Each has a namesake in NumPy, which redoes it.
PRODUCTS = ("dot", "einsum", "inner", "matmul", "tensordot", "vdot")
LINALG = (
    *("cholesky", "cond", "det", "eig", "eigh", "eigvals", "eigvalsh", "inv", "lstsq"),
    *("cross", "matrix_power", "matrix_rank", "norm", "pinv", "qr", "slogdet"),
    *("solve", "svd", "tensorinv", "tensorsolve"),
)


def _default_pools(cupy: Any) -> Iterator[Any]:
    """The default pool, with each started device current in turn."""
    for index in _started_devices():
        before = cupy.cuda.runtime.getDevice()
        if index == before:
            yield cupy.get_default_memory_pool()
        # Going back to a device that has not started would start it.
        elif before in _started_devices():
            with cupy.cuda.Device(index):
                yield cupy.get_default_memory_pool()


def _started_devices() -> list[int]:
    """The devices on which this process has a context. CuPy has no such query that starts none."""
    import ctypes

    try:
        driver = system.loaded_cuda_driver()
    except OSError:
        return []
    count, device, flags, is_active = (ctypes.c_int() for _ in range(4))
    # Before cuInit, this fails and starts nothing.
    if driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    return [
        index
        for index in range(count.value)
        if not driver.cuDeviceGet(ctypes.byref(device), index)
        and not driver.cuDevicePrimaryCtxGetState(
            device, ctypes.byref(flags), ctypes.byref(is_active)
        )
        and is_active.value
    ]


class CuPy(Adapter):
    name = "cupy"
    hooks = {"cupy": ("redo",)}
    callees = (*PRODUCTS, *LINALG)
    linear_algebra = {"cupy.linalg": "cupy.linalg"}
    companions = ("cupyx",)
    versioned = ("cupy",)
    variables = ("CUPY_",)
    is_numerical = True

    def device_of(self, array: Any) -> str:
        return f"cuda:{array.device.id}"

    def base_of(self, array: Any) -> Any:
        return getattr(array, "base", None)

    def on_host(self, array: Any) -> Any:
        return array.get()

    def pools(self, library: Any) -> Iterator[Pool]:
        for pool in _default_pools(library):
            if reserved := pool.total_bytes():
                yield reserved, pool.used_bytes()

    def release_cache(self, library: Any) -> None:
        for pool in _default_pools(library):
            pool.free_all_blocks()


adapter = CuPy()
