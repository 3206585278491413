"""The memory file through which arrays travel."""

import contextlib
import ctypes
import mmap
import os

from ..descriptors import above_standard
from ..interface import KEPT_MEMORY_BYTES

_HUGE_PAGE = 2 * 2**20
_CLOSE_ON_EXEC = 1
_MAP_FIXED = 0x10
_MADV_COLLAPSE = 25


@above_standard()
def anonymous_file(name: str) -> int:
    """A file in memory, outside ``/dev/shm``, which containers keep small."""
    # Some builds of Python lack os.memfd_create.
    libc = ctypes.CDLL(None, use_errno=True)
    descriptor: int = libc.memfd_create(name.encode(), _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


class MappedFile:
    def __init__(self) -> None:
        self.descriptor = anonymous_file("linalg-bridge")
        self._mapping: mmap.mmap | None = None
        #: Where the file begins in the mapping, and how much of it is mapped and in use.
        self._start = self._length = self._touched = 0

    def reserve(self, size: int, used: int | None = None) -> memoryview:
        if self._mapping is None or self._length < size:
            # Pages cost nothing until they are touched, so grow in large steps.
            self._mapping = self._map(max(_HUGE_PAGE, 1 << (size - 1).bit_length()))
        used = used or size
        self._use_huge_pages(self._mapping, used - used % _HUGE_PAGE)
        return memoryview(self._mapping)[self._start : self._start + self._length]

    def trim(self) -> None:
        """Give back the pages that only a very large call needed."""
        if self._mapping is not None and self._length > KEPT_MEMORY_BYTES:
            start, length = self._start + KEPT_MEMORY_BYTES, self._length - KEPT_MEMORY_BYTES
            self._mapping.madvise(mmap.MADV_REMOVE, start, length)
            self._touched = min(self._touched, KEPT_MEMORY_BYTES)

    def release(self) -> None:
        mapping, self._mapping, self._touched = self._mapping, None, 0
        if mapping is not None:
            # Some sandboxes cannot.
            with contextlib.suppress(OSError):
                mapping.madvise(mmap.MADV_REMOVE, self._start, self._length)

    def close(self) -> None:
        self._mapping = None
        os.close(self.descriptor)

    @above_standard()  # A mapping keeps a descriptor of its own.
    def _map(self, length: int) -> mmap.mmap:
        """Map the file at a multiple of the huge page size, within a mapping that Python owns."""
        os.ftruncate(self.descriptor, length + _HUGE_PAGE)
        mapping = mmap.mmap(self.descriptor, length + _HUGE_PAGE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(mapping))
        start = -address % _HUGE_PAGE
        _map_at(address + start, length, self.descriptor)
        self._start, self._length = start, length
        return mapping

    def _use_huge_pages(self, mapping: mmap.mmap, size: int) -> None:
        """Filling new small pages takes five times as long, a fifth of a large dense solve."""
        if size > self._touched:
            start, end = self._start + self._touched, self._start + size
            self._touched = size
            # Linux merges only ranges that have a page, and only from version 6.1.
            for position in range(start, end, _HUGE_PAGE):
                mapping[position] = mapping[position]
            with contextlib.suppress(OSError):
                mapping.madvise(_MADV_COLLAPSE, start, end - start)


def _map_at(address: int, length: int, descriptor: int) -> None:
    function = ctypes.CDLL(None, use_errno=True).mmap
    function.restype = ctypes.c_void_p
    function.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
    access, flags = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED | _MAP_FIXED
    if function(address, length, access, flags, descriptor, 0) != address:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
