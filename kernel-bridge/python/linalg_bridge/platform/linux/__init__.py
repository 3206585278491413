"""Linux. Every kernel imports this at start-up, so its parts load when they are needed."""

import contextlib
import functools
import os
import re
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..interface import BridgeProcess, Command, MemoryFile, Timer, Waits
from ..posix import Posix

COUNTERS = "/proc/vmstat"


class Linux(Posix):
    def start_bridge(self, command: Command, variables: dict[str, str]) -> BridgeProcess:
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

    def memory_file(self, name: str) -> MemoryFile:
        from .memory import anonymous_file

        descriptor = anonymous_file(name)
        return MemoryFile(descriptor, descriptor)

    def loaded_cuda_driver(self) -> Any:
        return _loaded("libcuda.so.1")


@functools.cache
def _loaded(library: str) -> Any:
    import ctypes

    return ctypes.CDLL(library, mode=os.RTLD_NOLOAD)
