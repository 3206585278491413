"""A report as notebooks store it: a record, with HTML and plain text beside it."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from .report import Call, Report

if TYPE_CHECKING:
    from .. import _protocol as protocol


MIME_TYPE = "application/vnd.linalg-bridge.report.v1+json"


def as_bundle(report: Report) -> dict[str, Any]:
    return {
        MIME_TYPE: as_record(report),
        "text/html": as_html(report),
        "text/plain": as_text(report),
    }


def as_record(report: Report) -> protocol.Report:
    calls: list[protocol.ReportCallsItem] = [
        {
            "function": call.function,
            "line": call.line,
            "backend": call.backend,
            "count": call.count,
            "seconds": None if call.is_small else call.seconds,
            "reused": call.reused,
            "method": call.method,
            "iterations": call.iterations,
            "reason": call.reason,
            "note": call.note,
            "originalSeconds": call.original_seconds,
            "difference": call.difference,
        }
        for call in report.calls
    ]
    return {"mode": report.mode, "summary": summary(report), "calls": calls, "notes": report.notes}


def as_text(report: Report) -> str:
    return "\n  ".join([summary(report), *_details(report)])


def as_html(report: Report) -> str:
    """In the few tags that JupyterLab's export lets through. It shows the others as text."""
    items = "".join(f"<li>{escape(line)}</li>" for line in _details(report))
    return f"<div>{escape(summary(report))}</div>" + (items and f"<ul>{items}</ul>")


def summary(report: Report) -> str:
    """In English. The extension translates it, and ``test/twins/`` holds the two together."""
    calls = report.calls
    total = sum(call.count for call in calls)
    if not total:
        return "linalg: no call to route"
    bridged = [call for call in calls if call.backend != "kernel"]
    count = sum(call.count for call in bridged)
    if bridged:
        share = "" if count == total else f"{count:,} of "
        backends = ", ".join(dict.fromkeys(call.backend for call in bridged))
        seconds = _duration(sum(call.seconds for call in bridged))
        parts = [f"{share}{_calls(total)} ran in the bridge ({backends}) in {seconds}"]
    else:
        parts = [f"{_calls(total)} ran in the kernel"]
    if reused := sum(call.reused for call in calls):
        parts.append(f"{reused:,} reused a factorization")
    if fallbacks := sum(call.count for call in calls if call.reason):
        parts.append(f"{fallbacks:,} fell back")
    return "linalg: " + " · ".join(parts)


def _details(report: Report) -> list[str]:
    return [*map(_describe, report.calls), *report.notes]


def _describe(call: Call) -> str:
    site = "" if call.line is None else f", line {call.line}"
    facts = [f"{_calls(call.count)} on {call.backend}"]
    if not call.is_small:
        facts.append(_duration(call.seconds))
    if call.method:
        facts.append(call.method)
    if call.iterations:
        facts.append("1 iteration" if call.iterations == 1 else f"{call.iterations:,} iterations")
    if call.reused:
        facts.append(f"{call.reused:,} reused")
    if call.original_seconds is not None:
        facts.append(f"original {_duration(call.original_seconds)}")
    if call.difference is not None:
        facts.append(f"difference {call.difference:.0e}")
    remarks = filter(None, [call.reason, call.note])
    return " ".join([f"{call.function}{site}: {', '.join(facts)}.", *remarks])


def _calls(count: int) -> str:
    return "1 call" if count == 1 else f"{count:,} calls"


def _duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 0.9995 else ("ms", 1e3)
    if seconds < 0.0009995:
        unit, scale = "µs", 1e6
    rounded = float(f"{seconds * scale:.3g}")
    return f"{rounded:,g} {unit}"
