"""The file through which arrays travel, where the system has no file in memory that can grow."""

import errno
import mmap
import os
import tempfile

from ..descriptors import above_standard
from ..interface import KEPT_MEMORY_BYTES

_FEWEST_BYTES = 2 * 2**20


@above_standard()
def unnamed_file(name: str) -> int:
    with tempfile.TemporaryFile(prefix=name) as file:
        return os.dup(file.fileno())


class MappedFile:
    def __init__(self) -> None:
        self.descriptor = unnamed_file("linalg-bridge")
        self._mapping: mmap.mmap | None = None
        #: How much of it the disk has been seen to have room for.
        self._checked = 0

    def reserve(self, size: int, used: int | None = None) -> memoryview:
        if size > self._checked:
            # With no room, a write to the mapping would end the kernel by SIGBUS.
            disk = os.fstatvfs(self.descriptor)
            if disk.f_bavail * disk.f_frsize < size:
                raise OSError(errno.ENOSPC, "The temporary folder has no room for the arrays")
            self._checked = size
        if self._mapping is None or len(self._mapping) < size:
            self._mapping = self._map(max(_FEWEST_BYTES, 1 << (size - 1).bit_length()))
        return memoryview(self._mapping)

    def trim(self) -> None:
        if self._checked > KEPT_MEMORY_BYTES:
            self._keep(KEPT_MEMORY_BYTES)

    def release(self) -> None:
        self._keep(0)
        self._mapping = None

    def close(self) -> None:
        self._mapping = None
        os.close(self.descriptor)

    def _keep(self, size: int) -> None:
        """The file gets its length back, since workers still have it mapped."""
        if self._mapping is not None:
            os.ftruncate(self.descriptor, size)
            os.ftruncate(self.descriptor, len(self._mapping))
        self._checked = size

    @above_standard()  # A mapping keeps a descriptor of its own.
    def _map(self, length: int) -> mmap.mmap:
        os.ftruncate(self.descriptor, length)
        return mmap.mmap(self.descriptor, length)
