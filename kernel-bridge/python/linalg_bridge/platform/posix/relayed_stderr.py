"""Hearing descriptor 2 where ipykernel leaves it alone.

There, native code may write any amount while it holds the GIL, so no thread could be the reader.
"""

import contextlib
import fcntl
import os
import select
import subprocess
import sys
import time
from pathlib import Path

from ..interface import KEPT_STDERR_BYTES
from .pipes import unread_bytes

#: A child that never stops writing, or a stalled log, must not hold the cell up.
_LONGEST_WAIT_SECONDS = 0.2


class RelayedStderr:
    def __init__(self, record: int) -> None:
        """It keeps the end in that file, whose descriptor it takes over."""
        with contextlib.ExitStack() as resources:
            self._record = record
            resources.callback(os.close, record)
            self._saved = os.dup(2)
            resources.callback(os.close, self._saved)
            outlet, self._inlet = os.pipe()
            resources.callback(os.close, self._inlet)
            program = Path(__file__).with_name("stderr_relay.py")
            with open(outlet, "rb", buffering=0):
                subprocess.run(
                    [sys.executable, "-I", "-S", program, str(KEPT_STDERR_BYTES)],
                    stdin=outlet,
                    stdout=self._record,
                    cwd="/",
                    # It must outlive an interrupt, and a kill, to pass on the last words.
                    start_new_session=True,
                    check=True,
                )
            os.dup2(self._inlet, 2)
            self._resources = resources.pop_all()

    def take(self) -> str:
        if self._has_lost_relay():
            self._give_back()
            return ""
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while (unread_bytes(self._inlet) or not self._lock()) and time.monotonic() < deadline:
            time.sleep(0.001)
        try:
            data = os.pread(self._record, KEPT_STDERR_BYTES, 0)
            os.ftruncate(self._record, 0)
        finally:
            with contextlib.suppress(OSError):
                fcntl.lockf(self._record, fcntl.LOCK_UN)
        return data.decode(errors="replace")

    def close(self) -> None:
        with self._resources:
            self._give_back()
            self.take()

    def _give_back(self) -> None:
        if os.path.sameopenfile(2, self._inlet):
            os.dup2(self._saved, 2)

    def _has_lost_relay(self) -> bool:
        waiting = select.poll()
        waiting.register(self._inlet, select.POLLERR)
        return bool(waiting.poll(0))

    def _lock(self) -> bool:
        """False while the relay has it. Some file systems have no locks."""
        try:
            fcntl.lockf(self._record, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True
