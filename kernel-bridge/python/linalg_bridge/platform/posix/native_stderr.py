"""Passing descriptor 2 on to the cell, in a way that loses nothing to a crash."""

import _thread
import codecs
import contextlib
import fcntl
import os
import select
import threading
from typing import Any

from ..interface import KEPT_STDERR_BYTES
from .pipes import drain, unread_bytes

#: Native code that holds the GIL blocks after this much. ipykernel's own pipe takes an eighth.
_PIPE_BYTES = 2**19
_CHUNK = 2**16
#: A cell waits no longer for a reader that makes no progress.
_STALLED_SECONDS = 1


def is_captured(stream: Any) -> bool:
    """Whether descriptor 2 leads to ipykernel's reader for this stream."""
    return getattr(stream, "_should_watch", False) and os.path.sameopenfile(2, stream._fid)


class NativeStderr:
    """Takes over from ipykernel's own reader, whose pipe dies with the process."""

    def __init__(self, stream: Any, pipe: str | None, file: str | None) -> None:
        self._stream = stream
        self._lock = threading.Condition()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._recent = ""
        self._size = 0
        #: The bytes read from the pipe so far, and those passed on.
        self._taken = self._passed = 0
        self._file = os.open(file, os.O_RDWR) if file else None
        if pipe:
            self._pipe = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
            inlet = os.open(pipe, os.O_WRONLY)
            # An earlier kernel's.
            drain(self._pipe)
        else:
            self._pipe, inlet = os.pipe()
            os.set_blocking(self._pipe, False)
        # Only Linux can.
        with contextlib.suppress(AttributeError, OSError):
            fcntl.fcntl(inlet, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._saved = os.dup(2)
        self._echo = os.dup(stream.fileno())
        os.dup2(inlet, 2)
        os.close(inlet)
        # ipykernel 6.29 sends all that a `Thread` writes to the cell that started it.
        _thread.start_new_thread(self._pump, ())

    def take(self) -> str:
        with self._lock:
            # No more than is there now: a child may never stop writing.
            wanted = self._taken + (unread_bytes(self._pipe) if self._pipe >= 0 else 0)
            while self._passed < wanted and self._lock.wait(_STALLED_SECONDS):
                pass
            text, self._recent = self._recent, ""
            self._keep(b"")
        return text

    def close(self) -> None:
        """Give descriptor 2 back. Children that inherited the pipe are heard until they end."""
        os.dup2(self._saved, 2)
        os.close(self._saved)
        self.take()

    def _pump(self) -> None:
        waiting = select.poll()
        waiting.register(self._pipe, select.POLLIN)
        # The user's code may close any descriptor.
        with contextlib.suppress(OSError):
            while (events := waiting.poll()[0][1]) & select.POLLIN:
                # Outside Linux, a pipe that has ended is readable for ever.
                if events & select.POLLHUP and not unread_bytes(self._pipe):
                    break
                self._move()
            with self._lock:
                ended, self._pipe = (self._pipe, self._echo, self._file), -1
                self._size = 0
                for descriptor in filter(None, ended):
                    os.close(descriptor)

    def _move(self) -> None:
        with self._lock:
            data = self._read()
            self._taken += len(data)
            text = self._decoder.decode(data)
            self._recent = (self._recent + text)[-4 * KEPT_STDERR_BYTES :]
        # An error here would be printed in the user's cell.
        with contextlib.suppress(Exception):
            self._stream.write(text)
            # This blocks if nobody reads the kernel's log, so it is done without the lock.
            while data:
                data = data[os.write(self._echo, data) :]
        with self._lock:
            self._passed = self._taken
            self._lock.notify_all()

    def _read(self) -> bytes:
        if self._file is not None:
            try:
                # In one step, so that each byte is in the pipe or the file whenever we die.
                count = os.splice(
                    self._pipe, self._file, _CHUNK, None, self._size, os.SPLICE_F_NONBLOCK
                )
            except BlockingIOError:
                return b""
            except (AttributeError, OSError):
                # The system has no splice, or the disk is full.
                return self._read_unrecorded()
            data = os.pread(self._file, count, self._size)
            self._size += count
            if self._size > 4 * KEPT_STDERR_BYTES:
                self._keep(os.pread(self._file, KEPT_STDERR_BYTES, self._size - KEPT_STDERR_BYTES))
            return data
        return drain(self._pipe)

    def _read_unrecorded(self) -> bytes:
        data = drain(self._pipe)
        self._keep((self._recent.encode() + data)[-KEPT_STDERR_BYTES:])
        return data

    def _keep(self, data: bytes) -> None:
        """Make these the whole of the file."""
        if self._file is not None and (data or self._size):
            with contextlib.suppress(OSError):
                self._size = os.pwrite(self._file, data, 0)
                os.ftruncate(self._file, self._size)
