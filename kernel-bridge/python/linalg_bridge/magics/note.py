"""The note that a kernel leaves for the monitor, so that the panel never has to ask it."""

from __future__ import annotations

import atexit
import os
from typing import TYPE_CHECKING

from .. import node, notes
from ..jupyter import this_kernel
from ..libraries import pools
from .cells import RoutedCells

if TYPE_CHECKING:
    from .. import _protocol as protocol


_VARIABLES = ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")


class Note:
    def __init__(self, cells: RoutedCells) -> None:
        self._cells = cells
        self._pid = os.getpid()
        self._written: protocol.KernelNote | None = None
        #: The routing of a kernel that the panel has left off. None until it has had its say.
        self.left_off: protocol.Routing | None = None

    @property
    def routing(self) -> protocol.Routing | None:
        """None while nobody has given this kernel a mode."""
        return self._cells.routing or self.left_off

    def after_cell(self, _: object) -> None:
        # Without the server extension, as under nbconvert, nobody would read it.
        if node.SERVER_BIN in os.environ:
            self.update()

    def update(self) -> None:
        """Write it if it has changed."""
        note: protocol.KernelNote = {
            "pid": self._pid,
            "frameworks": pools.usage(),
            "routing": self.routing,
            "variables": {name: os.environ[name] for name in _VARIABLES if name in os.environ},
        }
        if note == self._written:
            return
        if self._written is None:
            atexit.register(self.remove)
        self._written = note
        if kernel := self._kernel():
            notes.write(kernel["runtimeDir"], f"{kernel['id']}.note", note)

    def remove(self) -> None:
        if self._written is not None:
            self._written = None
            atexit.unregister(self.remove)
            if kernel := self._kernel():
                notes.remove(kernel["runtimeDir"], f"{kernel['id']}.note")

    def _kernel(self) -> protocol.EnvironmentKernel | None:
        """A fork leaves no note."""
        return this_kernel() if os.getpid() == self._pid else None
