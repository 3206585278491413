"""Copying a call's inputs into shared memory, except a matrix that is still there."""

import ctypes
import itertools

import numpy as np

from ..platform import system
from ..platform.interface import KEPT_MEMORY_BYTES
from .operands import Array, Operand

#: Below this, comparing saves nothing.
_FEWEST_BYTES = 2**20

_serials = itertools.count()


class Transfer:
    """A loop over one matrix keeps its serial number, so the worker need not read it either."""

    def __init__(self) -> None:
        #: The first operand of the last call: its bytes, and their serial number.
        self._last: tuple[int, int] | None = None

    def forget(self) -> None:
        """The memory no longer holds the last call's matrix."""
        self._last = None

    def write(self, operands: list[Operand], memory: memoryview) -> None:
        last, self._last = self._last, None
        for operand in operands:
            if operand.is_output:
                continue
            shared, operand.serial = operand.view(memory), None
            if operand.offset == 0 and _FEWEST_BYTES <= shared.nbytes <= KEPT_MEMORY_BYTES:
                if last and last[0] == shared.nbytes and _same_bytes(shared, operand.array):
                    operand.serial, self._last = last[1], last
                    continue
                operand.serial = next(_serials)
                self._last = shared.nbytes, operand.serial
            np.copyto(shared, operand.array)


def _same_bytes(packed: Array, array: Array) -> bool:
    if (packed.dtype, packed.strides) != (array.dtype, array.strides):
        return False
    # Unlike NumPy's comparisons, this stops at the first difference.
    starts = (ctypes.c_void_p(each.ctypes.data) for each in (packed, array))
    return bool(system.c_library().memcmp(*starts, ctypes.c_size_t(packed.nbytes)) == 0)
