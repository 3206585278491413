"""Linux. Every kernel imports this at start-up, so its parts load when they are needed."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..descriptors import above_standard
from ..interface import BridgeProcess, HeldPipe, StderrTap, Timer, Waits
from ..posix import Posix

COUNTERS = "/proc/vmstat"


class Linux(Posix):
    runs_bridge = True
    keeps_stderr = True

    def start_bridge(
        self, command: Callable[[int, int], list[str]], variables: dict[str, str]
    ) -> BridgeProcess:
        from .process import Child

        return Child(command, variables)

    def thread_waits(self) -> Waits:
        from .sampling import thread_waits

        return thread_waits()

    def sampling_timer(self, callback: Callable[[FrameType | None], None]) -> Timer:
        from .sampling import SignalTimer

        return SignalTimer(callback)

    def memory_kills(self) -> int:
        with contextlib.suppress(OSError), open(COUNTERS) as file:
            if found := re.search(r"^oom_kill (\d+)", file.read(), re.MULTILINE):
                return int(found[1])
        return 0

    def memory_file(self, name: str) -> int:
        from .memory import anonymous_file

        return anonymous_file(name)

    def same_bytes(self, address: int, other: int, length: int) -> bool:
        from .memory import same_bytes

        return same_bytes(address, other, length)

    def tap_stderr(self, stream: Any, pipe: str | None, file: str | None) -> StderrTap:
        from .native_stderr import NativeStderr, is_captured
        from .relayed_stderr import RelayedStderr

        # Whatever has the number now is not stderr.
        if sys.__stderr__ is None:
            raise OSError("This process was started with no stderr.")
        os.fstat(2)
        with above_standard():
            return NativeStderr(stream, pipe, file) if is_captured(stream) else RelayedStderr(file)

    def hold_pipe(self, path: str) -> HeldPipe:
        from .pipes import Fifo

        return Fifo(path)

    def is_abandoned(self, pipe: str) -> bool:
        from .pipes import has_no_reader

        return has_no_reader(pipe)

    def loaded_cuda_driver(self) -> Any:
        return _loaded("libcuda.so.1")


@functools.cache
def _loaded(library: str) -> Any:
    import ctypes

    return ctypes.CDLL(library, mode=os.RTLD_NOLOAD)
