"""Keeping the server's sessions in a note, from which every program names a kernel."""

from __future__ import annotations

import asyncio
import atexit
import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp

from .. import notes
from .deaths import KERNEL_ACTIONS

if TYPE_CHECKING:
    from .. import _protocol as protocol


_CHANGES = ("create_session", "update_session", "delete_session")


class SessionNote:
    def __init__(self, server: ServerApp, runtime_dir: str, on_change: Callable[[], None]) -> None:
        self._server = server
        self._runtime_dir = runtime_dir
        self._on_change = on_change
        self._pid = os.getpid()
        self._kernels: set[str] = set()
        self._turn = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        # Jupyter has no event for a session, and a kernel's variables keep its first name.
        manager = server.session_manager
        for name in _CHANGES:
            setattr(manager, name, self._followed(getattr(manager, name)))
        if server.event_logger:
            server.event_logger.add_listener(schema_id=KERNEL_ACTIONS, listener=self._on_action)
        # A killed server may have had this process id.
        self._write([])
        atexit.register(self._close)

    def _followed(self, change: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(change)
        async def followed(*args: Any, **kwargs: Any) -> Any:
            try:
                return await ensure_async(change(*args, **kwargs))
            finally:
                # Apart, so that it can neither delay the change nor fail it.
                task = asyncio.create_task(self._update())
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

        return followed

    async def _on_action(self, logger: object, schema_id: str, data: dict[str, Any]) -> None:
        """A kernel that is culled takes its sessions along."""
        if data["action"] == "shutdown":
            await self._update()

    async def _update(self) -> None:
        async with self._turn:
            try:
                models = await ensure_async(self._server.session_manager.list_sessions())
            except Exception as error:
                self._server.log.warning("linalg-bridge: the sessions cannot be read: %r", error)
                return
            self._write([_session(model) for model in models if model.get("kernel")])
        self._on_change()

    def _write(self, sessions: list[protocol.KernelSession]) -> None:
        name = f"{self._pid}.sessions"
        if sessions:
            note: protocol.ServerNote = {"pid": self._pid, "sessions": sessions}
            notes.write(self._runtime_dir, name, note)
        else:
            notes.remove(self._runtime_dir, name)
        # Only the server can tell a kernel's end from its restart.
        kernels = {each["kernel"]["id"] for each in sessions if each["kernel"]}
        for kernel_id in self._kernels - kernels:
            notes.remove(self._runtime_dir, notes.of_mode(kernel_id))
        self._kernels = kernels

    def _close(self) -> None:
        if os.getpid() == self._pid:
            self._write([])


def _session(model: dict[str, Any]) -> protocol.KernelSession:
    return {
        "type": model.get("type"),
        "path": model.get("path"),
        "name": model.get("name"),
        "kernel": {"id": model["kernel"]["id"]},
    }
