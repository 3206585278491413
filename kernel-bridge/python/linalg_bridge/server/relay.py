"""Sharing one monitor among all who listen."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..backoff import Backoff
from ..errors import BridgeError
from .monitor import DEFAULT_PACE_SECONDS, Monitor

if TYPE_CHECKING:
    from .. import _protocol as protocol


_LONGEST_PAUSE_SECONDS = 30.0
_FASTEST_SECONDS = 0.25
_SLOWEST_SECONDS = 60.0


class Relay:
    """Keeps a monitor running while anyone is subscribed, and no longer."""

    def __init__(self, runtime_dir: str, log: logging.Logger) -> None:
        self._monitor = Monitor(runtime_dir)
        self._log = log
        #: With the seconds that each wants between snapshots.
        self._queues: dict[asyncio.Queue[protocol.Snapshot], float] = {}
        self._latest: protocol.Snapshot | None = None
        # Holds a cancelled task too, until its monitor has ended.
        self._tasks: set[asyncio.Task[None]] = set()
        self._logged: str | None = None

    @contextlib.contextmanager
    def subscribe(self) -> Iterator[asyncio.Queue[protocol.Snapshot]]:
        """A queue of the newest snapshot, so that a slow reader builds no backlog."""
        queue: asyncio.Queue[protocol.Snapshot] = asyncio.Queue(maxsize=1)
        if not self._queues:
            task = asyncio.create_task(self._supervise())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        elif self._latest is not None:
            queue.put_nowait(self._latest)
        self._queues[queue] = DEFAULT_PACE_SECONDS
        self._keep_pace()
        try:
            yield queue
        finally:
            del self._queues[queue]
            self._keep_pace()
            if not self._queues:
                self._latest = None
                for task in self._tasks:
                    task.cancel()

    def set_pace(self, queue: asyncio.Queue[protocol.Snapshot], seconds: float) -> None:
        """The monitor samples as often as its keenest subscriber asks."""
        if queue in self._queues:
            self._queues[queue] = min(max(seconds, _FASTEST_SECONDS), _SLOWEST_SECONDS)
            self._keep_pace()

    def resample(self) -> None:
        """Have a running monitor publish at once, whatever its pace."""
        self._monitor.resample()

    async def act(self, kernel_id: str, action: protocol.Action) -> protocol.ActionReply:
        """Raises `BridgeError` with no monitor."""
        with self.subscribe() as snapshots:
            await snapshots.get()
            return await self._monitor.act(kernel_id, action)

    def _keep_pace(self) -> None:
        self._monitor.set_pace(min(self._queues.values(), default=DEFAULT_PACE_SECONDS))

    async def _supervise(self) -> None:
        backoff = Backoff(first=0.5, longest=_LONGEST_PAUSE_SECONDS)
        while True:
            started = time.monotonic()
            try:
                await self._monitor.run(self._publish)
            except BridgeError as error:
                if str(error) != self._logged:
                    self._logged = str(error)
                    self._log.warning("linalg-bridge: %s", error)
                self._publish({"devices": [], "kernels": [], "problem": {**error.problem}})
            if time.monotonic() - started > _LONGEST_PAUSE_SECONDS:
                backoff.reset()
            await asyncio.sleep(backoff.fail())

    def _publish(self, snapshot: protocol.Snapshot) -> None:
        if not self._queues:
            return
        self._latest = snapshot
        for queue in self._queues:
            if queue.full():
                queue.get_nowait()
            queue.put_nowait(snapshot)
