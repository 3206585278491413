"""A bridge's process: a named pipe, shared sections and a job of its own."""

import _winapi
import contextlib
import msvcrt
import os
import subprocess
from typing import Any

from ..descriptors import above_standard
from ..interface import ENDING_SECONDS, Command
from . import api
from .channel import Channel
from .files import temporary_file
from .memory import Sections


class Child:
    #: One end of a pipe cannot pass from a worker to the next.
    lane = None

    @above_standard()
    def __init__(
        self, command: Command, variables: dict[str, str], options: dict[str, Any]
    ) -> None:
        self._job: int | None = None
        with contextlib.ExitStack() as resources:
            self.memory = resources.enter_context(contextlib.closing(Sections()))
            self._log = temporary_file("linalg-bridge-log").descriptor
            resources.callback(os.close, self._log)
            self._channel = resources.enter_context(contextlib.closing(Channel()))
            theirs = msvcrt.open_osfhandle(self._channel.far_end(), os.O_NOINHERIT)
            try:
                self.process = subprocess.Popen(
                    command(self.memory.name, None),
                    stdin=theirs,
                    stdout=self._log,
                    stderr=self._log,
                    # A process's working folder cannot be removed, and is searched for libraries.
                    cwd=os.environ.get("SYSTEMROOT"),
                    env=variables,
                    **options,
                )
            finally:
                os.close(theirs)
            # It has no worker before our first message. With no job it ends when its pipe closes.
            with contextlib.suppress(OSError):
                self._job = api.new_job(self.process.pid)
            self._resources = resources.pop_all()

    def write(self, data: bytes) -> int:
        return self._channel.write(data)

    def read(self) -> bytes:
        return self._channel.read()

    def is_ready(self, to_write: bool, seconds: float) -> bool:
        return self._channel.is_ready(to_write, seconds)

    def is_stopped(self) -> bool:
        """No signal stops a process here, and a debugger's stop does not count."""
        return False

    def kill(self) -> None:
        job, self._job = self._job, None
        self.process.kill()
        if job is not None:
            _winapi.CloseHandle(job)

    def reap(self) -> int:
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(ENDING_SECONDS)
        finally:
            self.kill()
        return self.process.wait()

    def printed(self) -> bytes:
        os.lseek(self._log, 0, os.SEEK_SET)
        return os.read(self._log, 2**16)

    def close(self) -> None:
        self._resources.close()
