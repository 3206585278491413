"""The routes under ``linalg-bridge/v1``."""

from __future__ import annotations

import asyncio
import contextlib
import json
from typing import TYPE_CHECKING

from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import authorized, ws_authenticated
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado import web
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..errors import BridgeError
from .deaths import Deaths
from .rate import Rate
from .relay import Relay

if TYPE_CHECKING:
    from .. import _protocol as protocol


#: What an authorizer is asked to allow "read" on, and "execute" for an action.
AUTH_RESOURCE = "linalg-bridge"
#: A bridge acts once its running call has ended, and the reply does not wait longer for that.
_ACTION_SECONDS = 8


class StatusHandler(APIHandler):
    auth_resource = AUTH_RESOURCE
    # Watching must not keep an idle server from being culled.
    _track_activity = False

    def initialize(self, relay: Relay) -> None:
        self._relay = relay

    @web.authenticated
    @authorized
    async def get(self) -> None:
        with self._relay.subscribe() as snapshots:
            self.finish(await snapshots.get())


class ActionHandler(APIHandler):
    """Has a kernel's bridge do something. It neither asks the kernel nor signals a process."""

    auth_resource = AUTH_RESOURCE

    def initialize(self, relay: Relay, rate: Rate) -> None:
        self._relay = relay
        self._rate = rate

    @web.authenticated
    @authorized(action="execute")  # type: ignore[untyped-decorator]
    async def post(self, kernel_id: str, action: protocol.Action) -> None:
        if not self._rate.allows():
            raise web.HTTPError(429, Rate.REFUSAL)
        try:
            async with asyncio.timeout(_ACTION_SECONDS):
                reply = await self._relay.act(kernel_id, action)
        except TimeoutError:
            reply = {"outcome": "waiting"}
        except BridgeError as error:
            raise web.HTTPError(503, "%s", error) from None
        self.finish(dict(reply))


class EventsHandler(WebSocketMixin, WebSocketHandler, JupyterHandler):
    auth_resource = AUTH_RESOURCE

    @property
    def max_message_size(self) -> int:
        """A longer message closes the socket."""
        return 256

    def initialize(self, relay: Relay, deaths: Deaths) -> None:
        self._relay = relay
        self._deaths = deaths
        self._rate = Rate()
        self._sender: asyncio.Task[None] | None = None
        self._snapshots: asyncio.Queue[protocol.Snapshot] | None = None

    @ws_authenticated
    async def get(self) -> None:
        allowed = self.authorizer.is_authorized(self, self.current_user, "read", AUTH_RESOURCE)
        if not await ensure_async(allowed):
            raise web.HTTPError(403)
        await super().get()

    async def open(self, *args: str, **kwargs: str) -> None:
        super().open(*args, **kwargs)
        self._sender = asyncio.create_task(self._send_snapshots())
        # Tornado delivers no message before this returns, by when the task has subscribed.
        await asyncio.sleep(0)

    def on_message(self, message: str | bytes) -> None:
        """A client may say how often it wants snapshots. Anything else is ignored."""
        if not self._rate.allows():
            self.close(1008, Rate.REFUSAL)
            return
        with contextlib.suppress(ValueError):
            match json.loads(message):
                case {"type": "pace", "seconds": int(seconds) | float(seconds)} if seconds > 0:
                    if self._snapshots is not None:
                        self._relay.set_pace(self._snapshots, seconds)

    def on_close(self) -> None:
        if self._sender is not None:
            self._sender.cancel()

    async def _send_snapshots(self) -> None:
        with self._relay.subscribe() as snapshots, contextlib.suppress(WebSocketClosedError):
            self._snapshots = snapshots
            await self._send_snapshot(snapshots)
            with self._deaths.subscribe(self._send_death):
                while True:
                    await self._send_snapshot(snapshots)

    async def _send_snapshot(self, snapshots: asyncio.Queue[protocol.Snapshot]) -> None:
        await self.write_message({"type": "snapshot", "snapshot": await snapshots.get()})

    def _send_death(self, event: protocol.DeathEvent) -> None:
        with contextlib.suppress(WebSocketClosedError):
            self.write_message(dict(event))
