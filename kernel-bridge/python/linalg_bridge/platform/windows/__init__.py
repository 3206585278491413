"""Windows. Every kernel imports this at start-up, so its parts load when they are needed."""

import os
import sys
import time
from typing import Any

from ..interface import BridgeProcess, Command, Handle, HeldPipe, MemoryFile, StderrTap, System

#: The statuses with which Windows ends a process that has crashed, or was interrupted.
_STATUSES = {
    0x80000003: "STATUS_BREAKPOINT",
    0xC0000005: "STATUS_ACCESS_VIOLATION",
    0xC0000006: "STATUS_IN_PAGE_ERROR",
    0xC000001D: "STATUS_ILLEGAL_INSTRUCTION",
    0xC0000094: "STATUS_INTEGER_DIVIDE_BY_ZERO",
    0xC00000FD: "STATUS_STACK_OVERFLOW",
    0xC000013A: "STATUS_CONTROL_C_EXIT",
    0xC0000374: "STATUS_HEAP_CORRUPTION",
    0xC0000409: "STATUS_STACK_BUFFER_OVERRUN",
}
_REPLACING_TRIES = 20


class Windows(System):
    # The wheel has koffi for this processor alone.
    runs_bridge = "AMD64" in sys.version
    keeps_stderr = True
    # A virtual environment has the first, and conda's the second.
    program_folders = ("Scripts", "")
    library_path = "PATH"
    end_of_input = "Ctrl-Z and Enter"

    def start_bridge(self, command: Command, variables: dict[str, str]) -> BridgeProcess:
        from .process import Child

        return Child(command, variables, self.child_options())

    def child_options(self, *inherited: Handle, is_detached: bool = False) -> dict[str, Any]:
        import subprocess

        # It gets a console that has no window, and that its own children share.
        return {"creationflags": subprocess.CREATE_NO_WINDOW}

    def find_program(self, name: str, folders: str) -> str | None:
        """`shutil.which` would take a file beside the notebook, or a batch file."""
        paths = (
            os.path.join(each.strip('"'), f"{name}.exe") for each in folders.split(";") if each
        )
        return next(filter(os.path.isfile, paths), None)

    def for_shell(self, argument: str) -> str:
        return f'"{argument}"'

    def signal_name(self, return_code: int) -> str | None:
        return _STATUSES.get(return_code % 2**32)

    def memory_file(self, name: str) -> MemoryFile:
        from .files import temporary_file

        return temporary_file(name)

    def open_handle(self, handle: str) -> int:
        from .files import open_shared

        return open_shared(handle, os.O_RDONLY)

    def open_file(self, path: str, flags: int) -> int:
        from .files import open_shared

        return open_shared(path, flags)

    def replace_file(self, draft: str, path: str) -> None:
        # It fails while the monitor reads the old one.
        for _ in range(_REPLACING_TRIES):
            try:
                return os.replace(draft, path)
            except PermissionError:
                time.sleep(0.005)
        return os.replace(draft, path)

    def c_library(self) -> Any:
        import ctypes

        return ctypes.cdll.ucrtbase

    def private_folder(self, runtime_dir: str) -> str:
        from .files import private_folder

        return private_folder(runtime_dir)

    def tap_stderr(self, stream: Any, pipe: str | None, file: str | None) -> StderrTap:
        from .spool import SpooledStderr

        # A crash would take the last words out of the kernel's log.
        if pipe is None or sys.__stderr__ is None:
            raise OSError("No server would pass on what is left in the spool.")
        return SpooledStderr(pipe)

    def hold_pipe(self, path: str) -> HeldPipe:
        from .spool import HeldSpool

        return HeldSpool(path)

    def is_abandoned(self, pipe: str) -> bool:
        from .files import is_unused

        return is_unused(pipe)

    def loaded_cuda_driver(self) -> Any:
        from .api import loaded_library

        return loaded_library("nvcuda.dll")
