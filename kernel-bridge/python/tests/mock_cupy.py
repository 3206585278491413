"""CuPy's names and errors, over NumPy. The real one needs a GPU even to make an array."""

import contextlib
import sys
import types

import numpy as np


class CUBLASError(RuntimeError):
    __module__ = "cupy_backends.cuda.libs.cublas"


class CUSOLVERError(RuntimeError):
    __module__ = "cupy_backends.cuda.libs.cusolver"


class CUDARuntimeError(RuntimeError):
    __module__ = "cupy_backends.cuda.api.runtime"


class OutOfMemoryError(MemoryError):
    __module__ = "cupy.cuda.memory"

    def __init__(self, size):
        super().__init__(f"Out of memory allocating {size:,} bytes (allocated so far: 512 bytes).")
        self._size = size


#: What its linear algebra raises, and its copies from and to the host.
faults = types.SimpleNamespace(computing=None, reading=None, writing=None)


def _raise(error):
    if error:
        raise error


def _fails(*args, **kwargs):
    raise faults.computing


class _Base:
    def __init__(self, values):
        self.held, self.nbytes, self.device = values, values.nbytes, contextlib.nullcontext()

    def __matmul__(self, other):
        _fails()

    def dot(self, b):
        _fails()


class ndarray(_Base):
    pass


def asarray(values):
    _raise(faults.writing)
    return ndarray(np.asarray(values))


def asnumpy(array):
    _raise(faults.reading)
    return array.held


def matmul(*args, **kwargs):
    _fails()


linalg = types.SimpleNamespace(
    **{name: lambda *args, **kwargs: _fails() for name in ("solve", "svd", "det", "eigvals")}
)
sys.modules["cupy"] = sys.modules[__name__]
