"""A kernel's record of its running cell. It starts with the first cell, and never raises."""

from __future__ import annotations

import atexit
import contextlib
import faulthandler
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.core.interactiveshell import InteractiveShell

from ... import node
from ...jupyter import this_kernel
from ...platform import system
from ...platform.descriptors import above_standard
from ...platform.interface import StderrTap

if TYPE_CHECKING:
    from ... import _protocol as protocol
    from .cell_record import CellRecord
    from .files import Files


class Recorder:
    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._pid: int | None = None
        self._stderr: StderrTap | None = None
        self._stacks: int | None = None
        self._cell: CellRecord | None = None
        self._handles_faults = False
        self._is_on: bool | None = None
        #: What ended the process that this one replaced.
        self.last_death: protocol.Death | None = None
        if node.SERVER_BIN in os.environ:
            self._take_over()

    def begin(self, source: str | None, cell_id: str | None) -> None:
        self.switch(True)
        with contextlib.suppress(Exception):
            if self._pid is None:
                self._open()
            self.end()
            if self._stacks is not None:
                from .cell_record import CellRecord

                self._cell = CellRecord(self._shell, self._stacks)
                self._cell.start(source or "", cell_id)

    def skip(self) -> None:
        """In place of `begin`, while cards are off."""
        self.switch(False)
        self.close()

    def end(self) -> str:
        """Returns the end of what native code wrote during the cell, all of which is now in it."""
        with contextlib.suppress(Exception):
            self._stop_cell()
            if self._stacks is not None:
                os.ftruncate(self._stacks, 0)
                os.lseek(self._stacks, 0, os.SEEK_SET)
        with contextlib.suppress(Exception):
            if self._stderr:
                return self._stderr.take()
        return ""

    def switch(self, is_on: bool) -> None:
        """Tell the server whether this kernel's death is to get a card."""
        was_on, self._is_on = self._is_on, is_on
        with contextlib.suppress(Exception):
            if is_on != was_on and (files := _shared_files()):
                if is_on:
                    Path(files.off).unlink(missing_ok=True)
                else:
                    Path(files.off).touch(0o600)

    def close(self) -> None:
        if self._pid != os.getpid():
            return
        atexit.unregister(self.close)
        self.end()
        with contextlib.suppress(Exception):
            if self._stderr:
                self._stderr.close()
        self._forget()
        self._pid = None

    def _take_over(self) -> None:
        """Nothing that an earlier process left may pass for this one's, or reach the next."""
        with contextlib.suppress(Exception):
            if files := _shared_files():
                os.truncate(files.stacks, 0)
                os.truncate(files.stderr, 0)
                Path(files.off).unlink(missing_ok=True)
                self.last_death = json.loads(Path(files.death).read_bytes())
                os.unlink(files.death)

    def _open(self) -> None:
        self._pid = os.getpid()
        if this_kernel() is None or not system.keeps_stderr:
            return
        pipe = file = None
        with contextlib.suppress(OSError), above_standard():
            if files := _shared_files():
                self._stacks = system.open_file(files.stacks, os.O_WRONLY | os.O_TRUNC)
                pipe, file = files.pipe, files.stderr
        # A death has its card even without stderr.
        with contextlib.suppress(Exception):
            self._stderr = system.tap_stderr(sys.stderr, pipe, file)
        # ipykernel cannot end until it has descriptor 2 back.
        atexit.register(self.close)
        system.after_fork(self._forget)
        if self._stacks is not None and not faulthandler.is_enabled():
            faulthandler.enable(self._stacks)
            self._handles_faults = True

    def _stop_cell(self) -> None:
        cell, self._cell = self._cell, None
        if cell:
            cell.stop()

    def _forget(self) -> None:
        """Also in a forked child, whose crash is not the kernel's."""
        if self._handles_faults:
            faulthandler.disable()
        with contextlib.suppress(Exception):
            self._stop_cell()
            if self._stacks is not None:
                os.close(self._stacks)
        self._stderr, self._stacks, self._handles_faults = None, None, False


def _shared_files() -> Files | None:
    """Only a server with our extension has made them."""
    kernel = this_kernel()
    if kernel is None or not system.keeps_stderr:
        return None
    from .files import Files

    files = Files.of(kernel["runtimeDir"], kernel["id"])
    return files if os.path.exists(files.stacks) else None
