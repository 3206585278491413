"""What the panel asks of a kernel, in silent requests."""

from __future__ import annotations

import os
import sys
import time
from typing import TYPE_CHECKING, Any, Literal

from .. import node, notes
from ..jupyter import this_kernel
from ..libraries import pools
from ..options import Options
from .cells import RoutedCells
from .note import Note

if TYPE_CHECKING:
    from .. import _protocol as protocol


_CACHE_VARIABLE = "LINALG_BRIDGE_CACHE_MB"


class PanelRequests:
    def __init__(self, cells: RoutedCells, note: Note) -> None:
        self._cells = cells
        self._note = note
        self._budget: str | None = None

    def configure(
        self, mode: protocol.Mode | Literal["off"], cache_mib: int, insist: bool = False
    ) -> dict[str, Any]:
        """Take the notebook's mode, or ``off``, and the cache budget, or -1 for the default.

        Every page and notebook on the kernel says this, at each reconnection. So
        only one that insists, for a user's choice, changes a mode that the kernel has.
        """
        if insist or not self._has_mode():
            self._set_mode(mode)
            # The server removes the note when the kernel ends.
            if node.SERVER_BIN in os.environ and (kernel := this_kernel()):
                notes.write(kernel["runtimeDir"], notes.of_mode(kernel["id"]), mode)
        self._set_budget(int(cache_mib))
        return self.read()

    def read(self) -> dict[str, Any]:
        """The mode in force, and the kernel's time."""
        routing = self._note.routing if self._has_mode() else None
        self._note.update()
        return {"mode": (routing and routing["mode"]) or "off", "time": 1000 * time.time()}

    def release_caches(self) -> dict[str, list[protocol.FrameworkUsage]]:
        """Gives the pools as they were, and as they are."""
        before = pools.usage()
        pools.release_caches()
        self._note.update()
        return {"before": before, "after": pools.usage()}

    def _has_mode(self) -> bool:
        """A restarted kernel takes up its own, or else the quickest page would decide."""
        if self._note.routing is None and (kernel := this_kernel()):
            match notes.read(kernel["runtimeDir"], notes.of_mode(kernel["id"])):
                case "off" | "auto" | "gpu" | "cpu" | "kernel" as mode:
                    self._set_mode(mode)
        return self._note.routing is not None

    def _set_mode(self, mode: protocol.Mode | Literal["off"]) -> None:
        if mode == "off":
            self._cells.turn_off()
            self._note.left_off = {"mode": None, "since": 1000 * time.time()}
        # Choosing the mode in force must not drop the flags that ``%linalg on`` gave it.
        elif not self._cells.routing or self._cells.routing["mode"] != mode:
            self._cells.turn_on(Options(mode))

    def _set_budget(self, mebibytes: int) -> None:
        budget = None if mebibytes < 0 else str(mebibytes)
        is_users_own = os.environ.get(_CACHE_VARIABLE) != self._budget
        if is_users_own or budget == self._budget:
            return
        self._budget = budget
        if budget is None:
            del os.environ[_CACHE_VARIABLE]
        else:
            os.environ[_CACHE_VARIABLE] = budget
        # Importing the client would load NumPy, and without it no bridge runs.
        if client := sys.modules.get("linalg_bridge.client.session"):
            size = None if budget is None else mebibytes * 2**20
            client.session.notify({"type": "set-budget", "bytes": size})
