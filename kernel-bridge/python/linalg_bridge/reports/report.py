"""The record of one routed cell or block."""

from __future__ import annotations

import collections
import dataclasses
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .. import _protocol as protocol


SMALL = "Too small to gain."
THIN = "Too thin to gain: with a vector or a narrow matrix, copying takes as long as computing."
FOREIGN = "An operand is not a plain NumPy array."
NATIVE = "Dense calls stay with the library that holds their arrays."
_COUNTED = (SMALL, THIN, FOREIGN, NATIVE)
#: Function, line, back end, reason and note.
Row = tuple[str, int | None, str, str | None, str | None]
#: The original's seconds, and the relative difference.
Comparison = tuple[float | None, float | None]


@dataclass(frozen=True)
class Call:
    """The calls of one function at one site that ran on one back end for one reason."""

    function: str
    #: None for small calls, which are only counted, and where no line of the user's led to it.
    line: int | None
    backend: str
    count: int = 1
    seconds: float = 0.0
    #: How many of the calls reused a factorization.
    reused: int = 0
    #: Why they did not run on the first choice.
    reason: str | None = None
    #: Why they stayed in the kernel, where that is no fallback.
    note: str | None = None
    #: With ``compare``: the original's time, and the largest relative difference.
    original_seconds: float | None = None
    difference: float | None = None
    #: The cause id of each back end that did not answer.
    causes: tuple[protocol.CauseId, ...] = ()
    #: How the latest of them solved, such as ``lu``. Those that iterated stand apart.
    method: str | None = None
    #: Of all their right-hand sides together.
    iterations: int | None = None
    #: Why the back end and the method of the first of them were chosen.
    why: str | None = None
    #: How many of them were interrupted.
    interrupted: int = 0

    @property
    def is_small(self) -> bool:
        """Whether they were only counted."""
        return self.note in _COUNTED

    def merged(self, other: Call) -> Call:
        """This entry, with the other's counts and times added."""
        interrupted = self.interrupted + other.interrupted
        tally = _Tally(self.causes, why=self.why or other.why, interrupted=interrupted)
        for each in (self, other):
            tally.add(each.count, each.seconds, each.reused, *_measures(each))
        return dataclasses.replace(self, **dataclasses.asdict(tally))


@dataclass(slots=True)
class _Tally:
    """The running totals of one `Call`."""

    causes: tuple[protocol.CauseId, ...]
    count: int = 0
    seconds: float = 0.0
    reused: int = 0
    original_seconds: float | None = 0.0
    difference: float | None = None
    method: str | None = None
    iterations: int | None = None
    why: str | None = None
    interrupted: int = 0

    def add(
        self,
        count: int,
        seconds: float,
        reused: int,
        comparison: Comparison,
        solved: protocol.Solved | None,
    ) -> None:
        self.count += count
        self.seconds += seconds
        self.reused += reused
        (original, difference), earlier = comparison, self.original_seconds
        self.original_seconds = None if original is None or earlier is None else earlier + original
        if difference is not None:
            known = self.difference
            self.difference = difference if known is None else max(known, difference)
        if solved:
            self.method = solved["method"]
            if solved["iterations"] is not None:
                self.iterations = (self.iterations or 0) + solved["iterations"]


def _measures(call: Call) -> tuple[Comparison, protocol.Solved | None]:
    comparison = call.original_seconds, call.difference
    if call.method is None:
        return comparison, None
    return comparison, {"method": call.method, "iterations": call.iterations}


class Report:
    """Where the calls of a cell or block ran. It fills while they run, from any thread."""

    def __init__(self, mode: str) -> None:
        self.mode = mode
        #: Counts of the calls that are not timed, by their note and then by function.
        self.counted: dict[str, collections.defaultdict[str, int]] = {
            note: collections.defaultdict(int) for note in _COUNTED
        }
        self.small = self.counted[SMALL]
        self._calls: dict[tuple[Row, bool], _Tally] = {}
        self._notes: dict[str, None] = {}
        self._lock = threading.RLock()

    @property
    def calls(self) -> list[Call]:
        """One entry per call site, back end and reason, then the counts of small calls."""
        counted = [
            Call(function, None, "kernel", count, note=note)
            for note, counts in self.counted.items()
            for function, count in counts.copy().items()
        ]
        with self._lock:
            timed = [
                Call(function, line, backend, reason=reason, note=note, **dataclasses.asdict(tally))
                for ((function, line, backend, reason, note), _), tally in self._calls.items()
            ]
        return [*timed, *counted]

    @property
    def notes(self) -> list[str]:
        """What this machine lacks, and how to get it."""
        return list(self._notes)

    def add(self, call: Call) -> None:
        row = (call.function, call.line, call.backend, call.reason, call.note)
        measures = _measures(call)
        totals = call.count, call.seconds, call.reused
        self.tally(row, call.causes, *totals, *measures, call.why, call.interrupted)

    def tally(
        self,
        row: Row,
        causes: tuple[protocol.CauseId, ...],
        count: int,
        seconds: float,
        reused: int,
        comparison: Comparison,
        solved: protocol.Solved | None,
        why: str | None,
        interrupted: int,
    ) -> None:
        """`add` with no `Call` made, which would be a tenth of a short solve."""
        key = row, solved is not None and solved["iterations"] is not None
        with self._lock:
            tally = self._calls.get(key) or self._calls.setdefault(key, _Tally(causes))
            tally.add(count, seconds, reused, comparison, solved)
            tally.why = tally.why or why
            tally.interrupted += interrupted

    def add_note(self, note: str) -> None:
        self._notes[note] = None

    def __repr__(self) -> str:
        from .formats import as_record, as_text

        return as_text(as_record(self))
