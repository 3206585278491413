"""Joining a cell's samples to the timed calls of its report."""

from __future__ import annotations

import collections
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..interception.lines import Lines
from ..reports.report import NATIVE, Call, Report
from .activities import Activity, Work, activity_of
from .samplers import Stack

if TYPE_CHECKING:
    from .. import _protocol as protocol

#: A stack with less of the cell's time is not worth reading its bytecode for one line's sake.
_NOTABLE = 0.015
#: A line with less is gathered with the other short ones.
_SHORT = 0.005
#: Of a line's other linear algebra, a part with more is named.
_NAMED = 0.1
_LONGEST_SOURCE = 200
_COMPARED = "`--compare` ran the original too."

Seconds = collections.defaultdict[Work, float]


@dataclass
class _Line:
    sampled: collections.defaultdict[Activity, float] = field(
        default_factory=lambda: collections.defaultdict(float)
    )
    calls: list[Call] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return sum(self.sampled.values())

    @property
    def others(self) -> dict[Work, float]:
        return {work: each for work, each in self.sampled.items() if isinstance(work, Work)}

    @property
    def routed(self) -> float:
        """Calls of an inner block are in that block's report, and known here only from samples."""
        timed = sum(call.seconds for call in self.calls if call.backend != "kernel")
        return min(timed if self.calls else self.sampled["bridge"], self.seconds)

    @property
    def stayed(self) -> float:
        timed = sum(
            call.seconds if call.backend == "kernel" else call.original_seconds or 0
            for call in self.calls
        )
        has_stayed = timed or not (self.calls or self.sampled["bridge"])
        caught = self.sampled["caught"] + self.sampled["bridge"] - self.routed
        return min(max(timed, caught), self.seconds - self.routed) if has_stayed else 0


class Shares:
    def __init__(self, report: Report, lines: Lines, stacks: list[Stack], is_detailed: bool):
        self._seconds = sum(each.seconds for each in stacks)
        self._lines: dict[int | None, _Line] = collections.defaultdict(_Line)
        # Their time is found as that of any call that is not routed.
        calls = [call for call in report.calls if call.note != NATIVE]
        self._small = [*{call.note or "": None for call in calls if call.is_small}]
        caught = {call.function for call in calls}
        for stack in stacks:
            number = lines.find((each.code, each.line) for each in stack.places)
            is_notable = is_detailed or stack.seconds >= _NOTABLE * self._seconds
            activity = activity_of(stack, is_notable)
            # A public function checks its arguments before our hook sees them.
            if isinstance(activity, Work) and activity.routine in caught:
                activity = "caught"
            self._lines[number].sampled[activity] += stack.seconds
        for call in calls:
            if not call.is_small:
                self._lines[call.line].calls.append(call)

    def most(self) -> protocol.Unmoved | None:
        """The largest part, if most of the cell was linear algebra that did not move."""
        stayed: Seconds = collections.defaultdict(float)
        others: Seconds = collections.defaultdict(float)
        for line in self._lines.values():
            left = [call for call in line.calls if call.backend == "kernel"]
            # On other threads, their times may add up to more than the cell's.
            share = min(1, line.stayed / (sum(call.seconds for call in left) or 1))
            for call in left:
                stayed[Work("function", call.function)] += share * call.seconds
            if compared := sum(call.original_seconds or 0 for call in line.calls):
                stayed[Work("compared")] += min(compared, line.stayed)
            if not line.calls and self._small:
                stayed[Work("small")] += line.stayed
            for work, seconds in line.others.items():
                others[work] += seconds
        parts = [*_records(stayed, True), *_records(others, False)]
        if sum(each["seconds"] for each in parts) <= self._seconds / 2:
            return None
        return max(parts, key=lambda each: each["seconds"])

    def by_line(self, source: list[str]) -> list[protocol.ProfileLine]:
        """In the cell's order, with the short lines last and as one."""
        rows: list[protocol.ProfileLine] = []
        short = self._row(None, "", _Line())
        for number, line in sorted(self._lines.items(), key=lambda item: item[0] or 0):
            text = "".join(source[number - 1 : number]) if number else ""
            row = self._row(number, text.strip()[:_LONGEST_SOURCE], line)
            is_code = number and not text.lstrip().startswith("%%")
            if is_code and line.seconds >= _SHORT * self._seconds > 0:
                rows.append(row)
            else:
                for part in ("routed", "stayed", "other", "rest"):
                    short[part] += row[part]
        has_short = short["routed"] or short["stayed"] or short["other"] or short["rest"]
        return [*rows, short] if has_short else rows

    def _row(self, number: int | None, source: str, line: _Line) -> protocol.ProfileLine:
        routed, stayed = line.routed, line.stayed
        left = max(line.seconds - routed - stayed, 0)
        other = min(sum(line.others.values()), left)
        others = _records(line.others, False)
        remarks = (
            call.reason or call.note or call.why
            if call.backend == "kernel"
            else (_COMPARED if call.original_seconds else None)
            for call in line.calls
        )
        why = [each for each in dict.fromkeys(remarks) if each]
        return {
            "line": number,
            "source": source,
            "routed": routed,
            "stayed": stayed,
            "other": other,
            "rest": left - other,
            "why": why or (self._small if stayed else []),
            "others": [each for each in others if each["seconds"] > _NAMED * other > 0],
        }


def _records(seconds: dict[Work, float], stayed: bool) -> list[protocol.Unmoved]:
    return [
        {
            "kind": work.kind,
            "routine": work.routine,
            "caller": work.caller,
            "stayed": stayed,
            "seconds": each,
        }
        for work, each in sorted(seconds.items(), key=lambda item: -item[1])
    ]
