"""The sections of the paging file through which arrays travel.

A section can neither grow nor give pages back, so a new one takes its place. A small one that
lasts says which is the present one. `src/platform/windows/native.ts` reads it.
"""

import _winapi
import mmap
import os
import struct

from ..interface import KEPT_MEMORY_BYTES
from . import api

#: The present section's size and name.
_NOTICE = struct.Struct("<Q56s")
_FEWEST_BYTES = 2 * 2**20


class Sections:
    def __init__(self) -> None:
        self.name, self._notice = _new_section(_NOTICE.size)
        self._mapping: mmap.mmap | None = None

    def reserve(self, size: int, used: int | None = None) -> memoryview:
        if self._mapping is None or len(self._mapping) < size:
            self._mapping = None
            # All of it counts against the system's limit at once, so a large one is cut to fit.
            length = max(_FEWEST_BYTES, size, min(1 << (size - 1).bit_length(), KEPT_MEMORY_BYTES))
            name, mapping = _new_section(length)
            _NOTICE.pack_into(self._notice, 0, length, name.encode())
            self._mapping = mapping
        return memoryview(self._mapping)

    def trim(self) -> None:
        if self._mapping is not None and len(self._mapping) > KEPT_MEMORY_BYTES:
            self.release()

    def release(self) -> None:
        self._mapping = None

    def close(self) -> None:
        self.release()
        self._notice.close()


def _new_section(size: int) -> tuple[str, mmap.mmap]:
    name = f"linalg-bridge-{os.urandom(16).hex()}"
    # `mmap` cannot say who may open a new one, but it can open ours.
    section = api.new_section(name, size)
    try:
        return name, mmap.mmap(-1, size, tagname=name)
    finally:
        _winapi.CloseHandle(section)
