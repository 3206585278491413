"""A named pipe to a child, which can be waited for and interrupted like a socket."""

from __future__ import annotations

import _winapi
import contextlib
import os
import time

from . import api

_BUFFER_BYTES = 2**16
_REJECT_REMOTE_CLIENTS = 8
#: Jupyter's interrupt wakes no wait. Python notices it between two.
_SLICE_MILLISECONDS = 50


class Channel:
    def __init__(self) -> None:
        self.name = rf"\\.\pipe\linalg-bridge-{os.urandom(16).hex()}"
        mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
        self._pipe = _winapi.CreateNamedPipe(
            *(self.name, mode | _winapi.FILE_FLAG_OVERLAPPED, _REJECT_REMOTE_CLIENTS, 1),
            *(_BUFFER_BYTES, _BUFFER_BYTES, 0, api.private()),
        )
        self._reading: _winapi.Overlapped | None = None
        self._writing: _winapi.Overlapped | None = None

    def far_end(self) -> int:
        """A handle for the child. There can be only one."""
        access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
        return _winapi.CreateFile(
            self.name, access, 0, 0, _winapi.OPEN_EXISTING, _winapi.FILE_FLAG_OVERLAPPED, 0
        )

    def write(self, data: bytes) -> int:
        if not self.is_ready(to_write=True, seconds=0):
            raise BlockingIOError
        try:
            # A thread that ends takes its unfinished write along.
            if self._writing and self._writing.GetOverlappedResult(True)[1]:
                raise OSError("A message was cut short.")
            self._writing, _ = _winapi.WriteFile(self._pipe, data, overlapped=True)
        except OSError as error:
            raise BrokenPipeError from error
        return len(data)

    def read(self) -> bytes:
        reading, self._reading = self._reading, None
        if reading:
            with contextlib.suppress(OSError):
                reading.GetOverlappedResult(True)
                return reading.getbuffer() or b""
        return b""

    def is_ready(self, to_write: bool, seconds: float) -> bool:
        if not to_write and self._reading is None:
            # With no reading under way, `read` says that the child has gone.
            with contextlib.suppress(OSError):
                self._reading, _ = _winapi.ReadFile(self._pipe, _BUFFER_BYTES, overlapped=True)
        pending = self._writing if to_write else self._reading
        deadline = time.monotonic() + seconds
        wait = _SLICE_MILLISECONDS if seconds else 0
        while pending and _winapi.WaitForSingleObject(pending.event, wait) == _winapi.WAIT_TIMEOUT:
            if time.monotonic() >= deadline:
                return False
        return True

    def close(self) -> None:
        for pending in filter(None, (self._reading, self._writing)):
            with contextlib.suppress(OSError):
                pending.cancel()
                pending.GetOverlappedResult(True)
        self._reading = self._writing = None
        _winapi.CloseHandle(self._pipe)
