"""Noticing that a kernel has died, and telling the browsers why."""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from jupyter_server.serverapp import ServerApp

from ..errors import BridgeError
from ..failures.deaths.crash_files import CrashFiles, ending, sweep
from ..failures.deaths.memory_kills import MemoryKills
from ..failures.explainer import ask, record_of
from ..platform import system

if TYPE_CHECKING:
    from .. import _protocol as protocol


KERNEL_ACTIONS = "https://events.jupyter.org/jupyter_server/kernel_actions/v1"


@dataclass
class _Watched:
    crash_files: CrashFiles | None = None
    memory_kills: MemoryKills = field(default_factory=MemoryKills)

    def on_state(self, change: Any) -> None:
        if change.new == "busy":
            self.memory_kills.reset()


class Deaths:
    """Jupyter calls a kernel's restart callbacks only when nobody asked for the restart."""

    def __init__(self, server: ServerApp, runtime_dir: str) -> None:
        self._server = server
        self._runtime_dir = runtime_dir
        self._kernels: dict[str, _Watched] = {}
        self._listeners: list[Callable[[protocol.DeathEvent], None]] = []
        #: By kernel, for a browser that comes back later.
        self._unheard: dict[str, protocol.DeathEvent] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._pid = os.getpid()
        with contextlib.suppress(OSError):
            sweep(runtime_dir)
        if server.event_logger:
            server.event_logger.add_listener(schema_id=KERNEL_ACTIONS, listener=self._on_action)
        atexit.register(self._close)

    @contextlib.contextmanager
    def subscribe(self, listener: Callable[[protocol.DeathEvent], None]) -> Iterator[None]:
        while self._unheard:
            listener(self._unheard.popitem()[1])
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    async def _on_action(self, logger: object, schema_id: str, data: dict[str, Any]) -> None:
        kernel_id, action = data.get("kernel_id", ""), data["action"]
        if action == "shutdown":
            self._forget(kernel_id)
        elif action == "start" and data.get("status") == "success":
            self._watch(kernel_id)

    def _watch(self, kernel_id: str) -> None:
        if kernel_id in self._kernels or kernel_id not in self._server.kernel_manager:
            return
        manager = self._server.kernel_manager.get_kernel(kernel_id)
        watched = self._kernels[kernel_id] = _Watched()
        if system.keeps_stderr:
            with contextlib.suppress(OSError):
                watched.crash_files = CrashFiles(self._runtime_dir, kernel_id)
        on_death = functools.partial(self._on_death, kernel_id, manager, watched)
        manager.add_restart_callback(functools.partial(on_death, is_final=False))
        # After several deaths in quick succession, Jupyter gives the kernel up.
        manager.add_restart_callback(functools.partial(on_death, is_final=True), "dead")
        manager.observe(watched.on_state, "execution_state")

    def _forget(self, kernel_id: str) -> None:
        self._unheard.pop(kernel_id, None)
        watched = self._kernels.pop(kernel_id, None)
        if watched and watched.crash_files:
            watched.crash_files.close()

    def _close(self) -> None:
        for kernel_id in list(self._kernels) if os.getpid() == self._pid else []:
            self._forget(kernel_id)

    def _on_death(self, kernel_id: str, manager: Any, watched: _Watched, is_final: bool) -> None:
        """Reads everything at once, since the next kernel is about to use the same files."""
        if self._kernels.get(kernel_id) is not watched:
            return
        process = getattr(manager.provisioner, "process", None)
        return_code = getattr(process, "returncode", None)
        death: protocol.Death = {
            **ending(return_code),
            "stderr": "",
            "stacks": "",
            "cell": None,
            "wasOutOfMemory": watched.memory_kills.take(),
            "isFinal": is_final,
        }
        # A cell that calls exit() has asked for the restart.
        is_news = return_code != 0
        if files := watched.crash_files:
            files.move_into(death)
            was_off = files.take_off()
            if is_news:
                files.leave(death)
            is_news = is_news and not was_off
        if is_final:
            self._forget(kernel_id)
        if is_news:
            task = asyncio.create_task(self._announce(kernel_id, death))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _announce(self, kernel_id: str, death: protocol.Death) -> None:
        explanation = None
        # Without Node, the browser explains it.
        with contextlib.suppress(BridgeError):
            explanation = record_of(await asyncio.to_thread(ask, {"type": "death", "death": death}))
        if explanation:
            self._server.log.warning("Kernel %s died. %s", kernel_id, explanation["summary"])
        event: protocol.DeathEvent = {
            "type": "death",
            "kernelId": kernel_id,
            "death": death,
            "explanation": explanation,
        }
        for listener in self._listeners:
            listener(event)
        if not self._listeners and kernel_id in self._kernels:
            self._unheard[kernel_id] = event
