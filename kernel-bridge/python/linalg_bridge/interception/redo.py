"""Redoing a GPU library's call on the CPU when its device fails."""

import abc
import contextlib
import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..client.session import session
from ..client.status import read_status
from ..errors import BridgeError, FallbackError
from ..reports.report import Call
from ..signals import heeding
from . import scope as scopes
from .dispatch import unrouted
from .frames import hide_our_frames, outside_frame

#: How NVIDIA's libraries tell of a handle that they could not make, or of a lack of memory.
_NO_HANDLE_OR_MEMORY = re.compile(
    r"""
      out[ _]of[ _]memory
    | (?:cu|hip)(?:blas|solver)\w*Create\(
    | (?:cu|hip)(?:blas|solver)_STATUS_(?:NOT_INITIALIZED | ALLOC_FAILED)
    | cusolver_STATUS_INTERNAL_ERROR
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: Of a longer line, this much is kept at each end.
_LONGEST_END = 150
#: A redo that needs less is not worth asking how much memory the host has.
_LITTLE_BYTES = 2**26
_FAILURES = (MemoryError, RuntimeError, TypeError, ValueError)


def lack_told_by(error: Exception, figures: str) -> str | None:
    """Its first line, if that tells of a handle or of memory.

    It is cut where `figures` begins: those vary, and would part one line's calls in the report.
    """
    line = str(error).partition("\n")[0].partition(figures)[0]
    return line if _NO_HANDLE_OR_MEMORY.search(line) else None


class Guarded(NamedTuple):
    """A call that raised."""

    #: The public name, for the report.
    name: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    #: Its operands come in the other order, as in ``__rmatmul__``.
    is_reflected: bool

    @property
    def inputs(self) -> list[Any]:
        """With the items of lists, as ``multi_dot`` takes its operands."""
        given = [*self.args, *self.kwargs.values()]
        return [one for each in given for one in (each if type(each) in (list, tuple) else [each])]


class Library(abc.ABC):
    """How one library's calls are redone. An error of its steps leaves the call's own standing."""

    title: str

    @abc.abstractmethod
    def failure(self, error: Exception) -> str | None:
        """The line of an error that tells of a handle or of device memory, if any does."""

    @abc.abstractmethod
    def fetch(self, call: Guarded) -> Callable[[], Any] | None:
        """Copy the operands to the host, which fails after a sticky error, for the redo to use.

        None where no redo could give what the call would have.
        """

    @abc.abstractmethod
    def put_back(self, result: Any, call: Guarded) -> Any:
        """On the inputs' device."""

    def left_on_host(self, result: Any) -> Any:
        return result

    def extra_bytes(self, call: Guarded, error: Exception) -> int:
        """Of a result that may be far larger than the operands."""
        return 0

    def counts(self, first: Any) -> bool:
        """Whether the report counts a call with this first argument."""
        return False

    def adopt(self, guard: Callable[..., Any]) -> None:  # noqa: B027
        """Hears of each function that will stand in for one of its own."""

    #: Waits for a result, where an error would otherwise come later.
    finish: Callable[[str, Any], None] | None = None


@heeding
def recover(library: Library, call: Guarded, error: Exception) -> Any:
    """The result from the CPU, or None if the error must stand."""
    scope = scopes.current
    failure = None if isinstance(error, FallbackError) else library.failure(error)
    if scope is None or scope.options.mode == "kernel" or failure is None:
        return None
    if len(failure) > 2 * _LONGEST_END:
        failure = f"{failure[:_LONGEST_END]} … {failure[-_LONGEST_END:]}"
    start = time.perf_counter()
    try:
        redo = library.fetch(call) if _fits(library, call, error) else None
    except _FAILURES:
        return None
    if redo is None:
        return None
    if scope.options.strict:
        hide_our_frames(error)
        raise FallbackError(f"{call.name} failed on its device: {failure}") from error
    try:
        with unrouted(), np.errstate(all="ignore"):
            result = redo()
    except _FAILURES:
        return None
    reason = f"{library.title}'s device failed, so the call was redone on the CPU."
    try:
        result = library.put_back(result, call)
    except _FAILURES as second:
        if library.failure(second) is None:
            raise
        result = library.left_on_host(result)
        reason += " The device could not take the result, which is on the CPU."
    reason += f" {library.title} said: {failure}"
    line, seconds = scope.lines.at(outside_frame()), time.perf_counter() - start
    holders = None
    with contextlib.suppress(BridgeError):
        holders = session.tell_of_redo(call.name, scope.options.mode, reason)
    scope.report.add(Call(call.name, line, "kernel", seconds=seconds, reason=reason, why=holders))
    return result


def _fits(library: Library, call: Guarded, error: Exception) -> bool:
    """What is too large for the GPU may be too large for the host, and would end the kernel."""
    operands = sum(getattr(each, "nbytes", 0) for each in call.inputs)
    # Their copies, a result like them, and LAPACK's workspace.
    needed = 3 * operands + library.extra_bytes(call, error)
    if needed < _LITTLE_BYTES:
        return True
    hosts = (each["memory"] for each in read_status(False)["devices"] if each["kind"] == "cpu")
    return any(needed < (each["total"] or 0) - (each["used"] or 0) for each in hosts)
