"""``linalg-bridge doctor``."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from ..policy import backends

if TYPE_CHECKING:
    from .. import _protocol as protocol


def doctor(as_json: bool, check: bool) -> int:
    """A missing part is no error, since calls then run in the kernel. A failed check is."""
    from ..client.status import read_status

    status = read_status(probe=True)
    sections = [_describe(status)]
    checked: dict[str, list[dict[str, Any]]] = {}
    if check:
        from .check import check as run_checks

        checked = run_checks(status)
        sections.append(_tabulate(checked["checks"], checked["skipped"]))
    print(json.dumps({**status, **checked}, indent=2) if as_json else "\n\n".join(sections))
    return int(any(not each["passed"] for each in checked.get("checks", [])))


def _tabulate(checks: list[dict[str, Any]], skipped: list[dict[str, Any]]) -> str:
    if not checks:
        return "No back end is available to check."
    rows = {("", "Relative difference"): list(dict.fromkeys(each["dtype"] for each in checks))}
    for each in checks:
        cell = f"ok {each['difference']:.0e}" if each["passed"] else "FAILED"
        rows.setdefault((each["backend"], each["operation"]), []).append(cell)
    table = _columns([[*names, *cells] for names, cells in rows.items()])
    omissions = dict.fromkeys(f"Skipped on {each['backend']}: {each['reason']}" for each in skipped)
    problems = dict.fromkeys(each["problem"] for each in checks if not each["passed"])
    passed = sum(each["passed"] for each in checks)
    total = f"{passed} of {len(checks)} checks passed."
    if all(backends()[each["backend"]].device != "gpu" for each in checks):
        total += " No GPU was checked."
    return "\n".join([table, "", *omissions, *problems, total])


def _describe(status: protocol.ReportedStatus) -> str:
    bridge = status["bridge"]
    if bridge["pid"] is None:
        rows = [("bridge", "unavailable", [*_problem(bridge), "Every call runs in the kernel."])]
    else:
        rows = [("bridge", "ready", [f"process {bridge['pid']}"])]
        for backend in status["backends"]:
            details = _problem(backend) or [f"{backend['version']}, {backend['library']}"]
            rows.append((backend["name"], backend["state"], details))
        for library in status["libraries"]:
            state = "found" if library["path"] else "unavailable"
            rows.append((library["name"], state, _problem(library) or [library["path"] or ""]))
    for device in status["devices"]:
        used, total = (_size(device["memory"][key]) for key in ("used", "total"))
        rows.append((device["kind"], "", [f"{device['name']}, {used} of {total} in use"]))
    return _columns(
        [
            line
            for name, state, details in rows
            for line in zip_longest([name], [state], details, fillvalue="")
        ]
    )


def _columns(rows: Sequence[Sequence[str]]) -> str:
    """Each column is as wide as its longest cell, so that no two run together."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _problem(record: Mapping[str, Any]) -> list[str]:
    return [record[key] for key in ("message", "fix") if key in record]


def _size(size: int | None) -> str:
    return "unknown" if size is None else f"{size / 2**30:.1f} GiB"
