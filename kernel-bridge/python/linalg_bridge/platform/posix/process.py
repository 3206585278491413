"""A bridge's process: two sockets, a memory file and a process group of its own."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import time
from typing import Any, Protocol

from ..descriptors import above_standard
from ..interface import ENDING_SECONDS, Command, SharedMemory
from .memory import MappedFile, unnamed_file

#: Older versions of macOS have no such flag. Python ignores the signal, unless the user does not.
_NO_SIGNAL = getattr(socket, "MSG_NOSIGNAL", 0)


class _Memory(SharedMemory, Protocol):
    descriptor: int

    def close(self) -> None: ...


class _Lane:
    def __init__(self, near: socket.socket) -> None:
        self._socket = near
        near.setblocking(False)
        self._poll = select.poll()
        self._poll.register(near, select.POLLIN)

    def write(self, data: bytes) -> None:
        self._socket.send(data, _NO_SIGNAL)

    def read(self, seconds: float) -> bytes:
        return self._socket.recv(1) if self._poll.poll(1000 * seconds) else b""


class Child:
    @above_standard()
    def __init__(self, command: Command, variables: dict[str, str]) -> None:
        self._is_reaped = False
        with contextlib.ExitStack() as on_failure, contextlib.ExitStack() as resources:
            self.memory = resources.enter_context(contextlib.closing(self._new_memory()))
            self._log = self._new_log()
            resources.callback(os.close, self._log)
            ours, theirs = socket.socketpair()
            self._socket = resources.enter_context(ours)
            # The user's socket.setdefaulttimeout() is no deadline for a solve.
            self._socket.setblocking(False)
            # We keep the far end open too, so the lane never reports that a worker has gone.
            near, far = map(resources.enter_context, socket.socketpair())
            self.lane = _Lane(near)
            inherited = [self.memory.descriptor, far.fileno()]
            with theirs:
                self.process = self._start(
                    command(*inherited),
                    inherited,
                    resources,
                    stdin=theirs.fileno(),
                    stdout=self._log,
                    stderr=self._log,
                    cwd="/",
                    env=variables,
                )
                on_failure.callback(self.reap)
            self._resources = resources.pop_all()
            on_failure.pop_all()

    def write(self, data: bytes) -> int:
        return self._socket.send(data, _NO_SIGNAL)

    def read(self) -> bytes:
        try:
            return self._socket.recv(2**16)
        except ConnectionError:
            return b""

    def is_ready(self, to_write: bool, seconds: float) -> bool:
        waiting = select.poll()
        waiting.register(self._socket, select.POLLOUT if to_write else select.POLLIN)
        return bool(waiting.poll(1000 * seconds))

    def is_stopped(self) -> bool:
        import psutil

        try:
            return bool(psutil.Process(self.process.pid).status() == psutil.STATUS_STOPPED)
        except psutil.Error:
            return False

    def kill(self) -> None:
        # macOS refuses to signal a group of zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def reap(self) -> int:
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(ENDING_SECONDS)
        finally:
            # Afterwards the group's id may be another's.
            if not self._is_reaped:
                self.kill()
                self.process.wait()
                _reap_orphans(self.process.pid)
                self._is_reaped = True
        return self.process.returncode

    def printed(self) -> bytes:
        return os.pread(self._log, 2**16, 0)

    def close(self) -> None:
        self._resources.close()

    def _new_memory(self) -> _Memory:
        return MappedFile()

    def _new_log(self) -> int:
        return unnamed_file("linalg-bridge-log")

    def _start(
        self,
        arguments: list[str],
        inherited: list[int],
        resources: contextlib.ExitStack,
        **options: Any,
    ) -> subprocess.Popen[bytes]:
        """In a process group of its own, since Jupyter interrupts the kernel's whole group."""
        # It stays in our session. If we end while it is stopped, the system then hangs it up.
        return subprocess.Popen(arguments, pass_fds=inherited, process_group=0, **options)


def _reap_orphans(group: int) -> None:
    """A killed bridge's workers fall to us, if we are a subreaper or process 1."""
    deadline = time.monotonic() + ENDING_SECONDS
    with contextlib.suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if os.waitpid(-group, os.WNOHANG)[0] == 0:
                time.sleep(0.005)
