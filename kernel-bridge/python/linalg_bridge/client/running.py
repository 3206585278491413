"""Telling the monitor which cell and which original are running.

It is said beforehand, in a file, since an original may hold the GIL and there may be no bridge.
"""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .. import node, notes
from ..jupyter import this_kernel
from ..platform import system

if TYPE_CHECKING:
    from .. import _protocol as protocol

T = TypeVar("T")

#: Each record covers the last.
_BYTES = 512


class Running:
    def __init__(self) -> None:
        self._descriptor: int | None = None
        self._cell: str | None = None
        self._idle = b""

    def set_cell(self, cell: str | None) -> None:
        # Without the server extension, as under nbconvert, nobody would read it.
        if self._descriptor is None and node.SERVER_BIN in os.environ:
            self._open()
        if self._descriptor is not None:
            self._cell = cell and cell[:64]
            self._idle = self._record(None)
            self._write(self._idle)

    def original(self, function: str, is_comparison: bool, run: Callable[..., T], *args: Any) -> T:
        if self._descriptor is None:
            return run(*args)
        now = 1000 * time.time()
        call: Any = {"function": function, "isComparison": is_comparison, "startedAt": now}
        try:
            self._write(self._record(call))
            return run(*args)
        finally:
            self._write(self._idle)

    def forget_parent(self) -> None:
        self._descriptor = None

    def _open(self) -> None:
        with contextlib.suppress(OSError):
            if kernel := this_kernel():
                path = notes.path_of(kernel["runtimeDir"], f"{kernel['id']}.running")
                self._descriptor = system.open_file(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
                atexit.register(self._remove, path)

    def _remove(self, path: str) -> None:
        if self._descriptor is not None:
            with contextlib.suppress(OSError):
                os.unlink(path)

    def _record(self, original: protocol.RunningOriginal | None) -> bytes:
        record: protocol.Running = {"pid": os.getpid(), "cell": self._cell, "original": original}
        return json.dumps(record).encode().ljust(_BYTES)

    def _write(self, record: bytes) -> None:
        if self._descriptor is not None:
            with contextlib.suppress(OSError):
                os.lseek(self._descriptor, 0, os.SEEK_SET)
                os.write(self._descriptor, record)


running = Running()
system.after_fork(running.forget_parent)
