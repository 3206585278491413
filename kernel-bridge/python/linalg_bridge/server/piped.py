"""A child whose pipes are served by threads, since not every event loop can have children."""

import asyncio
import contextlib
import queue
import subprocess
import threading
from collections.abc import Callable
from typing import Any


class PipedProcess:
    def __init__(self, arguments: list[str], longest_line: int, **options: Any) -> None:
        """Call it on the event loop. Raises `OSError`."""
        self._loop = asyncio.get_running_loop()
        self.stdout = asyncio.StreamReader(longest_line)
        self._ended = asyncio.Event()
        self._unwritten: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._process = subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )
        for serve in (self._read, self._write, self._reap):
            threading.Thread(target=serve, name="linalg-bridge", daemon=True).start()

    def write(self, data: bytes) -> None:
        """It never waits. A child that has ended gets nothing."""
        self._unwritten.put(data)

    def kill(self) -> None:
        self._process.kill()

    async def wait(self) -> int:
        await self._ended.wait()
        return self._process.returncode

    def _read(self) -> None:
        pipe: Any = self._process.stdout
        with pipe:
            while data := pipe.read1():
                self._on_loop(self.stdout.feed_data, data)
        self._on_loop(self.stdout.feed_eof)

    def _reap(self) -> None:
        self._process.wait()
        self._unwritten.put(b"")
        self._on_loop(self._ended.set)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while data := self._unwritten.get():
                pipe.write(data)
                pipe.flush()

    def _on_loop(self, callback: Callable[..., None], *args: Any) -> None:
        # The server may have stopped.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(callback, *args)
