"""Plain POSIX, for macOS and the BSDs. Linux builds on it. Its parts load when they are needed."""

import contextlib
import functools
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ..descriptors import above_standard
from ..interface import BridgeProcess, Command, Handle, HeldPipe, MemoryFile, StderrTap, System

#: More than any system's `struct sigaction`.
_SIGACTION_BYTES = 512


class Posix(System):
    # Those for which the wheel has koffi.
    runs_bridge = keeps_stderr = sys.platform.startswith(("linux", "darwin", "freebsd", "openbsd"))
    library_path = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"

    def start_bridge(self, command: Command, variables: dict[str, str]) -> BridgeProcess:
        from .process import Child

        return Child(command, variables)

    def child_options(self, *inherited: Handle, is_detached: bool = False) -> dict[str, Any]:
        return {"pass_fds": inherited, "start_new_session": is_detached}

    def after_fork(self, callback: Callable[[], None]) -> None:
        os.register_at_fork(after_in_child=callback)

    @contextlib.contextmanager
    def keeping_signal_action(self, number: int) -> Iterator[None]:
        import ctypes

        sigaction, action = _c_library().sigaction, ctypes.create_string_buffer(_SIGACTION_BYTES)
        sigaction(number, None, action)
        try:
            yield
        finally:
            sigaction(number, action, None)

    def signal_name(self, return_code: int) -> str | None:
        # A shell, or `conda run`, passes a signal on as 128 more than its number.
        number = -return_code if return_code < 0 else return_code - 128
        try:
            return signal.Signals(number).name
        except ValueError:
            return None

    def memory_file(self, name: str) -> MemoryFile:
        from .memory import unnamed_file

        descriptor = unnamed_file(name)
        return MemoryFile(descriptor, descriptor)

    def c_library(self) -> Any:
        return _c_library()

    def private_folder(self, runtime_dir: str) -> str:
        path = os.path.join(runtime_dir, f"linalg-bridge-{os.geteuid()}")
        os.makedirs(path, mode=0o700, exist_ok=True)
        found = os.lstat(path)
        if (
            found.st_uid != os.geteuid()
            or found.st_mode & 0o777 != 0o700
            or stat.S_ISLNK(found.st_mode)
        ):
            raise PermissionError(f"{path} is not private.")
        return path

    def tap_stderr(self, stream: Any, pipe: str | None, file: str | None) -> StderrTap:
        from .native_stderr import NativeStderr, is_captured
        from .relayed_stderr import RelayedStderr

        # Whatever has the number now is not stderr.
        if sys.__stderr__ is None:
            raise OSError("This process was started with no stderr.")
        os.fstat(2)
        with above_standard():
            if is_captured(stream):
                return NativeStderr(stream, pipe, file)
            return RelayedStderr(
                os.open(file, os.O_RDWR) if file else self.memory_file("linalg-stderr").descriptor
            )

    def hold_pipe(self, path: str) -> HeldPipe:
        from .pipes import Fifo

        return Fifo(path)

    def is_abandoned(self, pipe: str) -> bool:
        from .pipes import has_no_reader

        return has_no_reader(pipe)


@functools.cache
def _c_library() -> Any:
    import ctypes

    return ctypes.CDLL(None)
