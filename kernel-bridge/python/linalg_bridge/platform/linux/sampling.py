"""What the samplers of a cell need. These calls keep the GIL, so that no stack moves meanwhile."""

import ctypes
import functools
import os
import resource
import signal
import struct
import threading
from collections.abc import Callable
from types import FrameType

from ..interface import Waits

_MONOTONIC, _TO_THREAD, _EVENT_BYTES = 1, 4, 64


def thread_waits() -> Waits:
    libc, text = _library(), ctypes.create_string_buffer(100)
    descriptor = libc.open(b"/proc/thread-self/schedstat", os.O_RDONLY | os.O_CLOEXEC)
    if descriptor >= 0:
        libc.read(descriptor, text, len(text) - 1)
        libc.close(descriptor)
    queued = int(b"".join(text.value.split()[1:2]) or 0)
    return Waits(resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw, queued / 1e9)


class SignalTimer:
    """Its signal reaches only the main thread, and leaves `alarm` to the user."""

    def __init__(self, callback: Callable[[FrameType | None], None]) -> None:
        number = signal.SIGRTMIN + 5
        if signal.getsignal(number) not in (signal.SIG_DFL, signal.SIG_IGN):
            raise OSError("The signal is taken.")
        self._number, self._callback = number, callback
        self._id: ctypes.c_void_p | None = ctypes.c_void_p()
        event = struct.pack("Piii", 0, number, _TO_THREAD, threading.get_native_id())
        signal.signal(number, self._on_signal)
        signal.siginterrupt(number, False)
        event = event.ljust(_EVENT_BYTES, b"\0")
        if _library().timer_create(_MONOTONIC, event, ctypes.byref(self._id)):
            signal.signal(number, signal.SIG_IGN)
            raise OSError("No timer could be made.")

    def set(self, seconds: float) -> None:
        if self._id is not None:
            whole, part = divmod(max(round(1e9 * seconds), 50_000), 10**9)
            _library().timer_settime(self._id, 0, struct.pack("4l", 0, 0, whole, part), None)

    def close(self) -> None:
        timer, self._id = self._id, None
        _library().timer_delete(timer)
        # The default would end the process for a signal that is still on its way.
        signal.signal(self._number, signal.SIG_IGN)

    def _on_signal(self, _: int, frame: FrameType | None) -> None:
        if self._id is not None:
            self._callback(frame)


@functools.cache
def _library() -> ctypes.PyDLL:
    return ctypes.PyDLL("librt.so.1")
