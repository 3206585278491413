"""A bridge's process on Linux, which has files in memory and signals for pipes."""

import contextlib
import fcntl
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

from ..posix import process
from .memory import MappedFile, anonymous_file


class Child(process.Child):
    def is_stopped(self) -> bool:
        try:
            stat = Path(f"/proc/{self.process.pid}/stat").read_bytes()
            return stat.rpartition(b")")[2].split()[0] == b"T"
        except (OSError, IndexError):
            return False

    def _new_memory(self) -> MappedFile:
        return MappedFile()

    def _new_log(self) -> int:
        return anonymous_file("linalg-bridge-log")

    def _start(
        self,
        arguments: list[str],
        inherited: list[int],
        resources: contextlib.ExitStack,
        **options: Any,
    ) -> subprocess.Popen[bytes]:
        lifeline, held = os.pipe()
        resources.callback(os.close, held)
        with open(lifeline, "rb", buffering=0):
            started = subprocess.Popen(
                arguments, pass_fds=[*inherited, lifeline], start_new_session=True, **options
            )
            # Some sandboxes have no signals for pipes.
            with contextlib.suppress(OSError):
                _wake_when_closed(lifeline, started.pid)
        return started


def _wake_when_closed(lifeline: int, group: int) -> None:
    """Have the system continue a process group when this pipe's other end is closed.

    A stopped bridge would otherwise never see that its kernel has been killed.
    """
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -group)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGCONT)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
