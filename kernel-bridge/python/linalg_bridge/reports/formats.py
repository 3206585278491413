"""A report as notebooks store it: a record, with HTML and plain text beside it."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from . import words
from .report import Report

if TYPE_CHECKING:
    from .. import _protocol as protocol


MIME_TYPE = "application/vnd.linalg-bridge.report.v1+json"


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
            "why": call.why,
            "interrupted": call.interrupted,
            "originalSeconds": call.original_seconds,
            "difference": call.difference,
        }
        for call in report.calls
    ]
    return {"mode": report.mode, "summary": "", "calls": calls, "notes": report.notes}


def as_bundle(record: protocol.Report) -> dict[str, Any]:
    return {
        MIME_TYPE: {**record, "summary": words.summary(record)},
        "text/html": as_html(record),
        "text/plain": as_text(record),
    }


def as_text(record: protocol.Report) -> str:
    hints = (line for hint in record.get("hints", []) for line in words.hint(hint) if line)
    lines = [words.summary(record), *words.details(record), *hints]
    return "\n".join(lines).replace("\n", "\n  ")


def as_html(record: protocol.Report) -> str:
    """In the few tags that JupyterLab's export lets through. It shows the others as text."""
    items = "".join(f"<li>{escape(line)}</li>" for line in words.details(record))
    hints = "".join(
        f"<{tag}>{escape(text)}</{tag}>"
        for hint in record.get("hints", [])
        for tag, text in zip(("div", "pre", "div"), words.hint(hint), strict=True)
        if text
    )
    return f"<div>{escape(words.summary(record))}</div>{items and f'<ul>{items}</ul>'}{hints}"
