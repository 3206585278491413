"""A report's record in English, for where there is no browser to word it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .. import _protocol as protocol


def summary(record: protocol.Report) -> str:
    """The extension translates it, and ``test/twins/`` holds the two together."""
    calls, time = record["calls"], record.get("time")
    parts = [_where_run(calls)] if calls or not time else []
    if reused := sum(call["reused"] for call in calls):
        parts.append(f"{reused:,} reused a factorization")
    if fallbacks := sum(call["count"] for call in calls if call["reason"]):
        parts.append(f"{fallbacks:,} fell back")
    if interrupted := sum(call.get("interrupted") or 0 for call in calls):
        parts.append(f"{interrupted:,} interrupted")
    if time:
        whole, most = time["seconds"], time["most"]
        parts.append(f"{_percent(time['routed'], whole)} of {_duration(whole)} was routed")
        if most:
            share = _percent(most["seconds"], whole)
            parts.append(f"{share} of this cell was in {_unmoved(most)}{_status(most)}")
    return "linalg: " + " · ".join(parts)


def details(record: protocol.Report) -> list[str]:
    timed = [_timed(call) for call in record["calls"] if call["seconds"] is not None]
    lines = [_profiled(line) for line in record.get("profile", [])]
    return [*timed, *_counted(record["calls"]), *lines, *record["notes"]]


def hint(fix: protocol.Fix) -> tuple[str, str | None, str | None]:
    return f"Hint: {fix['title']}", fix.get("code"), fix.get("tried")


def _where_run(calls: Sequence[protocol.ReportCallsItem]) -> str:
    total = sum(call["count"] for call in calls)
    bridged = [call for call in calls if call["backend"] != "kernel"]
    if not bridged:
        return f"{_calls(total)} ran in the kernel" if total else "no call to route"
    count = sum(call["count"] for call in bridged)
    share = "" if count == total else f"{count:,} of "
    names = dict.fromkeys(call["backend"] for call in bridged if call["backend"] != "bridge")
    backends = f" ({', '.join(names)})" if names else ""
    seconds = _duration(sum(call["seconds"] or 0 for call in bridged))
    return f"{share}{_calls(total)} ran in the bridge{backends} in {seconds}"


def _timed(call: protocol.ReportCallsItem) -> str:
    site = "" if call["line"] is None else f", line {call['line']}"
    facts = [f"{_calls(call['count'])} on {call['backend']}", _duration(call["seconds"] or 0)]
    if method := call.get("method"):
        facts.append(method)
    if iterations := call.get("iterations"):
        facts.append("1 iteration" if iterations == 1 else f"{iterations:,} iterations")
    if call["reused"]:
        facts.append(f"{call['reused']:,} reused")
    if interrupted := call.get("interrupted"):
        facts.append(f"{interrupted:,} interrupted")
    if call["originalSeconds"] is not None:
        facts.append(f"original {_duration(call['originalSeconds'])}")
    if call["difference"] is not None:
        facts.append(f"difference {call['difference']:.0e}")
    remarks = filter(None, [call["reason"], call["note"], call.get("why")])
    return " ".join([f"{call['function']}{site}: {', '.join(facts)}.", *remarks])


def _counted(calls: Sequence[protocol.ReportCallsItem]) -> list[str]:
    """One line for all of them."""
    small = [call for call in calls if call["seconds"] is None]
    names = ", ".join(dict.fromkeys(call["function"] for call in small))
    notes = " ".join(dict.fromkeys(call["note"] or "" for call in small))
    count = _calls(sum(call["count"] for call in small))
    return [f"{names}: {count} on kernel. {notes}"] if small else []


def _profiled(line: protocol.ProfileLine) -> str:
    parts = {
        "routed": line["routed"],
        "stayed in the kernel": line["stayed"],
        f"in {' and '.join(map(_unmoved, line['others'])) or 'other linear algebra'}": line[
            "other"
        ],
        "in everything else": line["rest"],
    }
    whole = sum(parts.values())
    shares = (
        f"{_percent(each, whole)} {name}" for name, each in parts.items() if each > whole / 200
    )
    site = "Other lines" if line["line"] is None else f"Line {line['line']}"
    return " ".join([f"{site}: {_duration(whole)}, {', '.join(shares)}.", *line["why"]])


def _unmoved(work: protocol.Unmoved) -> str:
    if work["kind"] == "small":
        return "small calls"
    if work["kind"] == "compared":
        return "the original that `--compare` ran"
    kinds = {"lapack": "LAPACK call", "blas": "BLAS call", "products": "matrix products"}
    what = kinds.get(work["kind"])
    if work["caller"]:
        return f"`{work['caller']}`'s " + (what or f"call of `{work['routine']}`")
    if what:
        return what if work["kind"] == "products" else f"a {what}"
    return f"`{work['routine']}`"


def _status(work: protocol.Unmoved) -> str:
    if work["kind"] == "compared":
        return ""
    if work["stayed"]:
        return ", which stayed in the kernel"
    return f", which {'are' if work['kind'] == 'products' else 'is'} not routed"


def _calls(count: int) -> str:
    return "1 call" if count == 1 else f"{count:,} calls"


def _percent(part: float, whole: float) -> str:
    return f"{int(100 * part / (whole or 1) + 0.5)}%"


def _duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 0.9995 else ("ms", 1e3)
    if seconds < 0.0009995:
        unit, scale = "µs", 1e6
    rounded = float(f"{seconds * scale:.3g}")
    return f"{rounded:,g} {unit}"
