"""Routed cells and blocks. Routing is process-wide, and the innermost scope wins."""

from __future__ import annotations

import numbers
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from ..client import mode as bridge_mode
from ..options import Options
from ..platform import system
from ..reports.report import Report
from ..signals import heeding
from . import hooks
from .lines import Lines

if TYPE_CHECKING:
    from .. import _protocol as protocol


class Scope:
    def __init__(
        self, options: Options, lines: Lines | None = None, report: Report | None = None
    ) -> None:
        self.options = options
        #: Of the cell or script whose line numbers the report gives.
        self.lines = lines or Lines()
        self.report = report or Report(options.mode)
        #: Each waits for calls that the scope has set going, and that may not have run yet.
        self.waits: set[Callable[[], None]] = set()


#: The innermost active scope. Every caught call reads it, so it is a plain attribute.
current: Scope | None = None
#: Hears the function, arguments and result of each caught call that the original ran.
on_kernel_answer: Callable[[str, tuple[Any, ...], Any], None] | None = None
#: Given a function that rewritten code calls and what would run for it, gives what is to run.
watch: Callable[[Any, Any], Any] | None = None

_active: list[Scope] = []
_lock = threading.RLock()
_last_report: Report | None = None


def begin(scope: Scope) -> None:
    with _lock:
        try:
            _active.append(scope)
            _update()
        except BaseException:
            # After an interrupt here, nobody would end it.
            _remove(scope, remember=False)
            raise


def end(scope: Scope, *, failed: bool = False, remember: bool = True) -> None:
    """Scopes on different threads may end in any order. A second call does nothing."""
    try:
        # After an error or an interrupt the user wants control back at once.
        while scope.waits and not failed:
            scope.waits.pop()()
    finally:
        _remove(scope, remember)


def _remove(scope: Scope, remember: bool) -> None:
    global _last_report
    with _lock:
        if scope not in _active:
            return
        _active.remove(scope)
        for note in hooks.notes():
            scope.report.add_note(note)
        _update()
        if remember:
            _last_report = scope.report


def is_filling(report: Report) -> bool:
    """A call on another thread may outlast its scope."""
    return any(each.report is report for each in _active[::-1])


def current_options() -> Options:
    scope = current
    return scope.options if scope else Options()


def last_report() -> Report | None:
    """The report of the last routed cell or block that has ended, or None."""
    return _last_report


class route:
    """Route the calls made while the block runs, on every thread.

    ``with route() as report:`` gives the block's `Report`. Products are not
    caught, since that takes rewriting the code.
    """

    def __init__(
        self,
        mode: str = "auto",
        always: bool = False,
        strict: bool = False,
        compare: bool = False,
        device: int | None = None,
    ) -> None:
        number = int(device) if isinstance(device, numbers.Integral) else device
        self._options = Options(
            cast("protocol.Mode", mode), bool(always), bool(strict), bool(compare), device=number
        )
        self._entered: list[Scope] = []

    def __enter__(self) -> Report:
        scope = Scope(self._options, Lines(sys._getframe(1).f_code.co_filename))
        self._entered.append(scope)
        begin(scope)
        return scope.report

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        end(self._entered.pop(), failed=kind is not None)


@heeding
def _update() -> None:
    global current
    current = _active[-1] if _active else None
    if current:
        hooks.install()
    else:
        hooks.remove()
    bridge_mode.announce(current_options().mode)


def _stop_in_child() -> None:
    """A forked child runs the originals, unless it asks for routing itself."""
    global _lock, current
    _lock = threading.RLock()
    _active.clear()
    current = None
    bridge_mode.current = current_options().mode
    hooks.remove()


system.after_fork(_stop_in_child)
