"""One bridge process."""

from __future__ import annotations

import json
import site
import sys
from typing import TYPE_CHECKING, Any

from .. import node
from ..errors import BridgeError
from ..jupyter import this_kernel
from ..platform import system
from ..platform.interface import Handle
from ..platform.paths import absolute
from .blas import openblas_of, thread_variables
from .liveness import STOPPED_SECONDS
from .operands import Operand

if TYPE_CHECKING:
    from .. import _protocol as protocol


_PATIENCE_SECONDS = 0.05
_ENCODER = json.JSONEncoder(default=Operand.record, allow_nan=False, separators=(",", ":"))


class Connection:
    """Starts a bridge, and exchanges messages with it. Failures are `BridgeError`s."""

    def __init__(self) -> None:
        command = node.command("bridge")
        try:
            self._child = system.start_bridge(
                lambda memory, lane: [*command, json.dumps(_environment(memory, lane))],
                node.environment() | thread_variables(),
            )
        except OSError as error:
            raise BridgeError("bridge-failed", f"The bridge did not start: {error}.") from None
        self.memory, self._process = self._child.memory, self._child.process

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def send(self, message: protocol.KernelRequest) -> None:
        line = (_ENCODER.encode(message) + "\n").encode()
        while line:
            try:
                line = line[self._child.write(line) :]
            except BlockingIOError:
                self._wait(to_write=True)
            except ConnectionError:
                raise self._death() from None

    def request(self, message: protocol.KernelRequest) -> Any:
        self.send(message)
        line = b""
        while not line.endswith(b"\n"):
            self._wait(to_write=False)
            part = self._child.read()
            if not part:
                raise self._death()
            line += part
        return json.loads(line)

    def repeat(self, ticket: bytes, worker: int | None) -> bool:
        """Whether that worker answered the solve that the ticket names."""
        lane = self._child.lane
        if lane is None:
            return False
        lane.write(ticket)
        while not (reply := lane.read(_PATIENCE_SECONDS)):
            # The bridge watches over a worker that it waits for, and knows of its death.
            if self.request({"type": "ping"})["pid"] != worker:
                lane.read(0)
                return False
        return reply == b"\1"

    def close(self) -> None:
        """End the bridge, and with it any call in progress."""
        try:
            self._child.close()
        finally:
            self._child.reap()

    def abandon(self) -> None:
        """In a forked child: let go of the parent's bridge, so that it ends with the parent."""
        self._child.close()
        self._process.returncode = 0

    def _wait(self, to_write: bool) -> None:
        """For as long as the bridge runs, however long that is."""
        stopped = 0
        while not self._child.is_ready(to_write, seconds=1):
            stopped = stopped + 1 if self._child.is_stopped() else 0
            if stopped >= STOPPED_SECONDS:
                self._child.kill()
                message = f"The bridge was stopped by a signal for {STOPPED_SECONDS} s."
                raise BridgeError("bridge-failed", message)

    def _death(self) -> BridgeError:
        code = self._child.reap()
        ending = f"exited with code {code}" if code >= 0 else f"was ended by signal {-code}"
        printed = self._child.printed().decode(errors="replace").splitlines()
        errors = [line.strip() for line in printed if "Error" in line]
        detail = f" It printed: {errors[-1][:300]}" if errors else ""
        return BridgeError("bridge-failed", f"The bridge {ending}.{detail}")


def _environment(memory: Handle, lane: int | None) -> protocol.Environment:
    user = [absolute(site.getuserbase())] if site.ENABLE_USER_SITE else []
    blas = openblas_of("numpy")
    return {
        "installation": {
            "prefixes": [sys.prefix, *user, sys.base_prefix],
            "packageFolders": [
                absolute(each) for each in map(str, sys.path) if each.endswith("-packages")
            ],
            "openblas": blas["path"] if blas else None,
        },
        "kernel": this_kernel(),
        "memory": memory,
        "laneFd": lane,
    }
