"""Running the monitor, the Node program that samples devices and gathers bridges."""

from __future__ import annotations

import asyncio
import itertools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, cast

from .. import node
from ..errors import BridgeError
from ..platform import system
from .piped import PipedProcess

if TYPE_CHECKING:
    from .. import _protocol as protocol


DEFAULT_PACE_SECONDS = 1.0
#: A monitor whose snapshot is this late hangs.
_SILENCE_SECONDS = 15
_LONGEST_LINE = 64 * 2**20
#: A small heap, and no optimizing compiler, which so little work would not repay.
_NODE_OPTIONS = ["--max-semi-space-size=1", "--max-opt=1"]
_SEE_LOG = "It restarts by itself. The Jupyter server's log may say more."


class Monitor:
    """Commands go to the process that `run` started last."""

    def __init__(self, runtime_dir: str) -> None:
        self._runtime_dir = runtime_dir
        self._pace = DEFAULT_PACE_SECONDS
        self._process: PipedProcess | None = None
        self._ids = itertools.count()
        self._actions: dict[int, asyncio.Future[protocol.ActionReply | None]] = {}

    async def run(self, on_snapshot: Callable[[protocol.Snapshot], None]) -> NoReturn:
        """Run one process until cancelled. Raises `BridgeError` if it cannot start, or fails."""
        process = self._process = await self._start()
        try:
            if self._pace != DEFAULT_PACE_SECONDS:
                self.resample()
            while True:
                message = await _read_message(process, _SILENCE_SECONDS + self._pace)
                if "done" not in message:
                    # The browser validates it.
                    on_snapshot(cast("protocol.Snapshot", message))
                elif (action := self._actions.get(message["done"])) and not action.done():
                    action.set_result(message["reply"])
        finally:
            if self._process is process:
                self._process = None
                for action in self._actions.values():
                    if not action.done():
                        action.set_result(None)
            # It holds nothing that needs an orderly end.
            process.kill()
            await process.wait()

    def set_pace(self, seconds: float) -> None:
        if seconds != self._pace:
            self._pace = seconds
            self.resample()

    def resample(self) -> None:
        """A monitor samples as soon as it is told its pace."""
        self._send({"type": "pace", "seconds": self._pace})

    async def act(self, kernel_id: str, action: protocol.Action) -> protocol.ActionReply:
        """Raises `BridgeError` with no monitor."""
        number = next(self._ids)
        answer: asyncio.Future[protocol.ActionReply | None] = asyncio.Future()
        self._actions[number] = answer
        try:
            command: protocol.MonitorCommand = {
                "type": "action",
                "id": number,
                "kernel": kernel_id,
                "action": action,
            }
            reply = await answer if self._send(command) else None
        finally:
            del self._actions[number]
        if reply is None:
            raise _failure("is not running")
        return reply

    async def _start(self) -> PipedProcess:
        program, script = await asyncio.to_thread(node.command, "monitor")
        try:
            # It ends when its input closes, so it cannot outlive the server.
            return PipedProcess(
                [program, *_NODE_OPTIONS, script, self._runtime_dir],
                _LONGEST_LINE,
                env=node.environment(),
                # Ctrl-C in the server's terminal only asks whether to stop.
                **system.child_options(is_detached=True),
            )
        except OSError as error:
            raise _failure(f"did not start: {error}") from None

    def _send(self, command: protocol.MonitorCommand) -> bool:
        if self._process is None:
            return False
        self._process.write(json.dumps(command).encode() + b"\n")
        return True


async def _read_message(process: PipedProcess, seconds: float) -> dict[str, Any]:
    try:
        async with asyncio.timeout(seconds):
            line = await process.stdout.readline()
            if not line.endswith(b"\n"):
                code = await process.wait()
                raise _failure(f"ended on signal {-code}" if code < 0 else f"exited with {code}")
        message = json.loads(line)
    except TimeoutError:
        raise _failure(f"has been silent for {seconds:.0f} seconds") from None
    except ValueError:
        message = None
    if not isinstance(message, dict):
        raise _failure("printed something other than a snapshot")
    return message


def _failure(what: str) -> BridgeError:
    return BridgeError("monitor-failed", f"The device monitor {what}.", _SEE_LOG)
