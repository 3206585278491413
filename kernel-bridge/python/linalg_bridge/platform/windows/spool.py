"""Hearing descriptor 2 through a file, which never blocks its writer and outlives a crash.

The file begins with two offsets: where the running cell's words start, and how far they have been
passed on to the kernel's log. After a death the server passes on the rest.
"""

import _thread
import contextlib
import os
import struct
import threading
import time

from ..interface import KEPT_STDERR_BYTES
from .files import open_shared

_OFFSETS = struct.Struct("<QQ")
_LOOK_SECONDS = 0.2
#: What is written just as the file is emptied is lost, so that is done seldom.
_LONGEST_BYTES = 2**22
_CHUNK = 2**16


class _Spool:
    def __init__(self, path: str, flags: int) -> None:
        self._descriptor = open_shared(path, os.O_RDWR | flags)

    def clear(self) -> None:
        self._mark(_OFFSETS.size, _OFFSETS.size)
        os.ftruncate(self._descriptor, _OFFSETS.size)

    def pass_on(self, log: int) -> None:
        (start, passed), end = self._offsets(), self._size()
        for at in range(passed, end, _CHUNK):
            data = self._read(at, min(_CHUNK, end - at))
            with contextlib.suppress(OSError):
                os.write(log, data)
        if end > _LONGEST_BYTES and end == self._size():
            words = self._words(start, end)
            self.clear()
            os.lseek(self._descriptor, _OFFSETS.size, os.SEEK_SET)
            os.write(self._descriptor, words)
            self._mark(_OFFSETS.size, _OFFSETS.size + len(words))
        elif end > passed:
            self._mark(start, end)

    def take(self, log: int) -> bytes:
        """The end of the cell's words. The next cell's start here."""
        self.pass_on(log)
        start, passed = self._offsets()
        self._mark(passed, passed)
        return self._words(start, passed)

    def close(self) -> None:
        os.close(self._descriptor)

    def _words(self, start: int, end: int) -> bytes:
        start = max(start, end - KEPT_STDERR_BYTES)
        return self._read(start, end - start)

    def _size(self) -> int:
        return os.lseek(self._descriptor, 0, os.SEEK_END)

    def _offsets(self) -> tuple[int, int]:
        start, passed = _OFFSETS.unpack(self._read(0, _OFFSETS.size))
        return start, passed

    def _mark(self, start: int, passed: int) -> None:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        os.write(self._descriptor, _OFFSETS.pack(start, passed))

    def _read(self, at: int, length: int) -> bytes:
        os.lseek(self._descriptor, at, os.SEEK_SET)
        return os.read(self._descriptor, length)


class HeldSpool:
    """The server's side. Its log is the kernel's too."""

    def __init__(self, path: str) -> None:
        self._spool = _Spool(path, os.O_CREAT)
        self._spool.clear()

    def drain(self) -> bytes:
        with contextlib.suppress(OSError, struct.error):
            return self._spool.take(2)
        return b""

    def close(self) -> None:
        self._spool.close()


class SpooledStderr:
    """The kernel's side. As ipykernel does here, it sends nothing to the cell."""

    def __init__(self, path: str) -> None:
        self._lock = threading.Lock()
        with contextlib.ExitStack() as resources:
            self._spool = resources.enter_context(contextlib.closing(_Spool(path, 0)))
            self._log = os.dup(2)
            resources.callback(os.close, self._log)
            # An earlier kernel's.
            self._spool.take(self._log)
            inlet = open_shared(path, os.O_APPEND)
            os.dup2(inlet, 2)
            os.close(inlet)
            self._resources: contextlib.ExitStack | None = resources.pop_all()
        _thread.start_new_thread(self._pump, ())

    def take(self) -> str:
        with self._lock:
            return self._spool.take(self._log).decode(errors="replace")

    def close(self) -> None:
        with self._lock:
            resources, self._resources = self._resources, None
            if resources:
                with resources:
                    os.dup2(self._log, 2)
                    self._spool.take(self._log)

    def _pump(self) -> None:
        # The user's code may close any descriptor.
        with contextlib.suppress(OSError, struct.error):
            while True:
                time.sleep(_LOOK_SECONDS)
                with self._lock:
                    if self._resources is None:
                        return
                    self._spool.pass_on(self._log)
