"""This process's bridge, started on first need and shared by all threads."""

from __future__ import annotations

import atexit
import collections
import contextlib
import os
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import node
from ..errors import BridgeError
from ..options import Options
from ..platform import system
from ..signals import heeding
from . import mode
from .blas import openblas_of
from .connection import Connection
from .idle import IdleTimer
from .lane import Lease
from .liveness import CrashLoop
from .messages import Outcome, Request
from .operands import Array, lay_out, operands_of
from .transfer import Transfer

if TYPE_CHECKING:
    from .. import _protocol as protocol


#: From this size, the bridge is asked whether there is memory for the copy.
_LARGE_BYTES = 4 * 2**20
#: After this long with no large call, the shared memory is given back.
_IDLE_SECONDS = 3


class Session:
    """Calls take turns. After any failure or interruption, the next gets a fresh bridge."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._is_busy = False
        self.crash_loop = CrashLoop()
        self._connection: Connection | None = None
        self._transfer = Transfer()
        self._idle = IdleTimer(_IDLE_SECONDS, self._lock, self._release_memory)
        self._notices: collections.deque[protocol.KernelRequest] = collections.deque()
        #: For each kind of request asked about, whether a back end took it.
        self._served: dict[tuple[object, ...], bool] = {}
        #: The answers that the bridge said need not be asked for again.
        self._standing: dict[tuple[object, ...], Outcome] = {}
        #: By handle and transposition.
        self._leases: dict[tuple[int | None, str | None], Lease] = {}
        #: Changes when the bridge's earlier answers may no longer hold.
        self.epoch = object()
        self._warming: threading.Thread | None = None

    @property
    def is_running(self) -> bool:
        return self._connection is not None

    def is_warm(self, request: Request) -> bool:
        """Whether such a call would not wait for a start. If it would, start in the background."""
        if request.key in self._served:
            return True
        if self._warming is None or not self._warming.is_alive():
            node.command("bridge")  # With no Node, say so and not that the bridge is starting.
            # Finding a library changes the warning filters, which is unsafe on a thread.
            openblas_of("numpy")
            openblas_of(request.package)
            self._warming = threading.Thread(
                target=self._warm, args=(request,), name="linalg-bridge", daemon=True
            )
            self._warming.start()
        return False

    def standing_answer(self, request: Request, size: float) -> Outcome | None:
        outcome = self._standing.get(request.key)
        is_one_off = not request.is_repeat and request.operation.get("handle") is None
        return outcome if outcome and is_one_off and size < outcome.stays_in_kernel_below else None

    def call(self, request: Request) -> Outcome:
        """Run an operation. Its outputs are filled unless the outcome's back end is the kernel."""
        operands = operands_of(request.operation)
        size = lay_out(operands)
        record: Any = request.operation
        held = record.get("handle"), (record.get("system") or {}).get("trans")
        with self._turn() as connection:
            self._leases.pop(held, None)
            start = time.perf_counter()
            if refusal := self._prepare(connection, request, size):
                return refusal
            early = [each for each in operands if request.is_screened and each.dtype.kind == "i"]
            rest = operands[len(early) :]
            if early:
                self._transfer.write(early, connection.memory.reserve(size, rest[0].offset))
                outcome = Outcome.of(connection.request(request.message("screen")))
                if outcome.backend == "kernel":
                    self._idle.restart()
                    return outcome
            memory = connection.memory.reserve(size)
            self._transfer.write(rest, memory)
            outcome = Outcome.of(connection.request(request.message("call")))
            for operand in operands:
                if operand.is_output and outcome.backend != "kernel":
                    np.copyto(operand.array, operand.view(memory))
            connection.memory.trim()
            if lease := Lease.granted(request, outcome, size, time.perf_counter() - start):
                self._leases[held] = lease
            if outcome.backend == "kernel" and outcome.fallback:
                # The original may need the room.
                self._release_memory()
            elif size >= _LARGE_BYTES:
                self._idle.restart()
            return outcome

    def repeat(
        self, handle: int, b: Array, trans: str, options: Options
    ) -> tuple[Outcome, Array] | None:
        """Solve as the last call with this handle did, if that is possible."""
        with self._lock:
            lease, connection = self._leases.get((handle, trans)), self._connection
            if self._is_busy or not (lease and connection and lease.covers(b, options)):
                return None
            try:
                self._is_busy = True
                self._transfer.forget()
                x = lease.solve(connection, b)
            except BaseException as error:
                self._disconnect()
                if isinstance(error, BridgeError):
                    return None
                raise
            finally:
                self._is_busy = False
            return None if x is None else (lease.outcome, x)

    @heeding
    def command(self, message: protocol.KernelRequest) -> None:
        """Have a running bridge do something, and wait for it. One that has died has done it."""
        if message["type"] == "retry":
            self._standing.clear()
            self.epoch = object()
        with self._lock, contextlib.suppress(BridgeError):
            if self._connection is not None and not self._connection.has_ended:
                with self._turn() as connection:
                    connection.request(message)

    @heeding
    def status(self, probe: bool) -> protocol.ReportedStatus:
        with self._turn() as connection:
            status: protocol.ReportedStatus = connection.request({"type": "status", "probe": probe})
            return status

    def tell_of_redo(self, function: str, mode: protocol.Mode, reason: str) -> str | None:
        """Have the panel show a framework's fallback. Gives who holds the GPU, if that is known."""
        message: protocol.KernelRequest = {
            "type": "redone",
            "function": function,
            "mode": mode,
            "reason": reason,
            "pid": os.getpid(),
        }
        with self._turn() as connection:
            holders: str | None = connection.request(message)["holders"]
            return holders

    @heeding
    def notify(self, message: protocol.KernelRequest) -> None:
        """Tell a running bridge something. It never waits, so a finalizer may call it."""
        if self._connection is None:
            return
        if message["type"] == "release":
            for trans in "NTH":
                self._leases.pop((message["handle"], trans), None)
        self._notices.append(message)
        if self._lock.acquire(blocking=False):
            try:
                if not self._is_busy and self._connection is not None:
                    with contextlib.suppress(BridgeError):
                        self._send_notices(self._connection)
            finally:
                self._lock.release()

    def close(self) -> None:
        self.crash_loop.forget()
        self._disconnect()

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        self._transfer.forget()
        self._served.clear()
        self._standing.clear()
        self._leases.clear()
        self.epoch = object()
        self._notices.clear()
        if connection is not None:
            connection.close()

    def close_when_idle(self) -> None:
        """From any thread. A long call is not waited for, and the bridge ends after it."""

        def close() -> None:
            with self._lock:
                self.close()

        closing = threading.Thread(target=close, name="linalg-bridge", daemon=True)
        closing.start()
        closing.join(timeout=2)

    def forget_parent(self) -> None:
        if self._connection is not None:
            self._connection.abandon()
        Session.__init__(self)

    def _release_memory(self) -> None:
        self._transfer.forget()
        if connection := self._connection:
            connection.memory.release()

    def _warm(self, request: Request) -> None:
        # The next call meets the same failure, and reports it. An exit closes the channel under us.
        with contextlib.suppress(BridgeError, OSError, ValueError), self._turn() as connection:
            self._prepare(connection, request, 0)
        self._served.setdefault(request.key, False)

    def _prepare(self, connection: Connection, request: Request, size: int) -> Outcome | None:
        """The refusal, if no back end takes the call: then its arrays need not be copied."""
        is_routine = size < _LARGE_BYTES and not request.options.weighs_each_call
        if (is_routine or request.is_screened) and self._served.get(request.key):
            return None
        outcome = Outcome.of(connection.request(request.message("prepare")))
        self._served[request.key] = outcome.backend != "kernel"
        if outcome.stays_in_kernel_below:
            self._standing[request.key] = outcome
        return outcome if outcome.backend == "kernel" else None

    @contextlib.contextmanager
    def _turn(self) -> Iterator[Connection]:
        with self._lock:
            if self._is_busy:
                raise BridgeError("bridge-busy", "This thread was already waiting for the bridge.")
            self.crash_loop.require_no_pause()
            try:
                self._is_busy = True
                if self._connection is not None and self._connection.has_ended:
                    self._disconnect()
                if self._connection is None:
                    self._connection = Connection()
                    self._notices.append({"type": "mode", "mode": mode.current})
                connection = self._connection
                self._send_notices(connection)
                yield connection
                self.crash_loop.forget()
                with contextlib.suppress(BridgeError):
                    self._send_notices(connection)
            except BaseException as error:
                if isinstance(error, BridgeError) and error.problem["cause"] == "bridge-failed":
                    self.crash_loop.fail(error)
                # A reply may be on its way and the worker still writing: trust neither again.
                self._disconnect()
                raise
            finally:
                self._is_busy = False

    def _send_notices(self, connection: Connection) -> None:
        while self._notices:
            connection.send(self._notices.popleft())


session = Session()
mode.listeners.append(lambda chosen: session.notify({"type": "mode", "mode": chosen}))
atexit.register(session.close)
system.after_fork(session.forget_parent)
