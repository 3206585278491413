"""The report that ends a routed cell, with where the cell's time went."""

from __future__ import annotations

import contextlib
import dataclasses
import sys
import time
from typing import TYPE_CHECKING

from .. import node
from ..errors import BridgeError
from ..interception.lines import Lines
from ..options import Options
from ..reports import routed_time
from ..reports.formats import as_record
from ..reports.report import Report

if TYPE_CHECKING:
    from .. import _protocol as protocol
    from ..profiling.hints import Hints
    from ..profiling.samplers import Stack

#: A longer cell always gets its line.
_LONG_SECONDS = 1


@dataclasses.dataclass
class Told:
    """What one kernel says only once."""

    notes: set[str] = dataclasses.field(default_factory=set)
    hints: Hints | None = None


class Account:
    """It may serve many scopes, as when ``%%timeit`` runs a routed body again and again."""

    def __init__(self, options: Options, lines: Lines, source: str, is_shown: bool) -> None:
        self.options, self.lines, self.source = options, lines, source
        self.report = Report(options.mode)
        self._sampler = None
        if is_shown:
            from ..profiling import samplers

            self._sampler = samplers.start(options.profile)
        self._start, self._routed = time.perf_counter(), routed_time.seconds
        self._seconds = 0.0

    @property
    def is_timed(self) -> bool:
        return self._seconds > _LONG_SECONDS or self.options.profile

    def stop(self) -> None:
        self._seconds = time.perf_counter() - self._start
        self._routed = min(routed_time.seconds - self._routed, self._seconds)
        if self._sampler:
            self._sampler.stop()

    def record(self, told: Told, gives_hints: bool) -> protocol.Report:
        _note_missing_node(self.report)
        record = as_record(self.report)
        record["notes"] = [each for each in record["notes"] if each not in told.notes]
        told.notes.update(record["notes"])
        if self.is_timed and self._sampler:
            stacks = self._sampler.samples.stacks(self._seconds)
            self._add_time(record, stacks)
            if gives_hints and self._seconds > _LONG_SECONDS and "numpy" in sys.modules:
                self._add_hints(record, stacks, told)
        return record

    def _add_time(self, record: protocol.Report, stacks: list[Stack]) -> None:
        from ..profiling.shares import Shares

        shares = Shares(self.report, self.lines, stacks, self.options.profile)
        record["time"] = {"seconds": self._seconds, "routed": self._routed, "most": shares.most()}
        if self.options.profile:
            record["profile"] = shares.by_line(self.source.splitlines())

    def _add_hints(self, record: protocol.Report, stacks: list[Stack], told: Told) -> None:
        from ..profiling.hints import Hints

        told.hints = told.hints or Hints()
        # The report stands without them, and an interrupt now is for the trial alone.
        with contextlib.suppress(Exception, KeyboardInterrupt):
            if hints := told.hints.about(stacks, self.lines, self.source, self.options.mode):
                record["hints"] = hints


def _note_missing_node(report: Report) -> None:
    """Say so even when every call was too small to ask for the bridge."""
    try:
        node.command("bridge")
    except BridgeError as error:
        if all(call.reason != str(error) for call in report.calls):
            report.add_note(str(error))
