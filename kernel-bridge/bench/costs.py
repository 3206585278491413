"""What the bridge costs where it gains nothing. To add a figure, add a `Cost` to `COSTS`."""

import pickle
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import matrices
import monitor
import numpy as np
import psutil
from scipy.sparse.linalg import splu, spsolve
from tables import Row, megabytes, ratio, seconds
from watch import empty_cache, watching

import linalg_bridge
from linalg_bridge.client.session import session
from linalg_bridge.interception.marks import MARKS, OPERAND

COLUMNS = ["Cost", "Measured", "At most"]


@dataclass(frozen=True)
class Cost:
    name: str
    measure: Callable[[], float]
    limit: float
    in_words: Callable[[float], str] = seconds
    is_quick: bool = True

    def row(self) -> Row:
        value = self.measure()
        remark = "" if value <= self.limit else ", missed"
        return [self.name, self.in_words(value), self.in_words(self.limit) + remark]


def _times(value: float) -> str:
    return f"{ratio(value)}×"


def _added_to(stock: str, routed: str) -> float:
    names = {"a": np.eye(3), "b": np.ones(3), "solve": np.linalg.solve, **MARKS}
    before, after = [], []
    for _ in range(60):
        before.append(timeit.timeit(stock, number=2000, globals=names))
        with linalg_bridge.route():
            after.append(timeit.timeit(routed, number=2000, globals=names))
    # Noise only adds time, and is larger than the difference.
    return (min(after) - min(before)) / 2000


def _added_to_handle() -> float:
    a, b = matrices.grid(4, 2), np.ones(16)

    def best(lu: Any) -> float:
        return min(timeit.repeat(lambda: lu.solve(b), number=50, repeat=60)) / 50

    with linalg_bridge.route("cpu", always=True) as report:
        routed = best(splu(a))
    if {call.backend for call in report.calls} & {"kernel"}:
        raise SystemExit("The solves by handle did not run in the worker.")
    return routed - best(splu(a))


def _in_new_process(probe: str, *args: object, runs: int = 1) -> float:
    command = [sys.executable, str(Path(__file__).with_name("probes.py")), probe, *map(str, args)]
    return median(float(subprocess.check_output(command)) for _ in range(runs))


def _idle_cpu() -> float:
    """Seconds of processor time in two seconds of rest."""

    def used() -> float:
        tasks = (Path(f"/proc/{each.pid}/task") for each in psutil.Process().children(True))
        files = (file for folder in tasks for file in folder.glob("*/schedstat"))
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9

    time.sleep(1.5)
    before = used()
    time.sleep(2)
    return (used() - before) / 2


def _dense_peak(order: int) -> float:
    return _in_new_process("dense_peak", order, "auto") / _in_new_process(
        "dense_peak", order, "kernel"
    )


def _growth(build: Callable[[int], Any], solve: Any, small: int, large: int, of: str) -> float:
    """How much our own time or the memory grows, over the growth of the data."""

    def per_entry(size: int) -> float:
        a, found = build(size), []
        b = np.ones(a.shape[0])
        if of == "memory":
            # A used worker has freed memory at hand, which would hide a small call's.
            session.close()
            with linalg_bridge.route(always=True):
                solve(build(10), np.ones(build(10).shape[0]))
        for _ in range(3 if of == "time" else 1):
            empty_cache()
            with linalg_bridge.route(always=True), watching() as usage:
                start = time.perf_counter()
                solve(a, b)
                elapsed = time.perf_counter() - start
            found.append(elapsed - usage.library_seconds if of == "time" else usage.peak_bytes)
        return float(median(found) / a.size)

    return per_entry(large) / per_entry(small)


def _sparse_growth(of: str) -> float:
    return _growth(lambda side: matrices.grid(side, 2), spsolve, 300, 949, of)


def _dense_growth(of: str) -> float:
    return _growth(lambda order: matrices.random(order, order), np.linalg.solve, 2000, 6325, of)


def _report_after_a_million() -> float:
    a, b = np.eye(3), np.ones(3)
    with linalg_bridge.route() as report:
        for _ in range(500_000):
            np.linalg.solve(MARKS[OPERAND](a) @ a, b)
    if sum(call.count for call in report.calls) != 1_000_000:
        raise SystemExit("The report lost count of the small calls.")
    return len(pickle.dumps(report.calls))


COSTS = [
    Cost("Added to a 3×3 `@`", lambda: _added_to("a @ a", f"{OPERAND}(a) @ a"), 0.5e-6),
    Cost("Added to a 3×3 `solve`", lambda: _added_to("solve(a, b)", "solve(a, b)"), 2e-6),
    Cost("Added to a solve by handle", _added_to_handle, 1e-4),
    Cost("Added to a cell that is not routed", lambda: _in_new_process("plain_cell"), 1e-3),
    Cost(
        "Added to a routed cell of 1.2 s, to tell where its time went",
        lambda: _in_new_process("followed_cell"),
        0.02,
        "{:.1%}".format,
        False,
    ),
    Cost("Added to kernel start", lambda: _in_new_process("kernel_start", runs=3), 0.03),
    Cost(
        "First routed call, until it is answered",
        lambda: _in_new_process("first_call", runs=9),
        0.5,
    ),
    Cost(
        "Idle bridge with its CPU worker: memory",
        lambda: _in_new_process("idle_memory"),
        150e6,
        megabytes,
    ),
    Cost("Idle bridge with its CPU worker: share of a core", _idle_cpu, 0.001, "{:.2%}".format),
    Cost("Monitor: share of a core", lambda: monitor.usage()[0], 0.01, "{:.2%}".format, False),
    Cost("Monitor: peak memory", lambda: monitor.usage()[1], 80e6, megabytes, False),
    Cost(
        "Peak memory of a dense solve over stock's, n = 3000",
        lambda: _dense_peak(3000),
        1.3,
        _times,
    ),
    Cost(
        "Peak memory of a dense solve over stock's, n = 6000",
        lambda: _dense_peak(6000),
        1.3,
        _times,
        False,
    ),
    Cost(
        "Overhead per entry at ten times the size, sparse",
        lambda: _sparse_growth("time"),
        1,
        _times,
        False,
    ),
    Cost(
        "Overhead per entry at ten times the size, dense",
        lambda: _dense_growth("time"),
        1,
        _times,
        False,
    ),
    Cost(
        "Memory per entry at ten times the size, sparse",
        lambda: _sparse_growth("memory"),
        1,
        _times,
        False,
    ),
    Cost(
        "Memory per entry at ten times the size, dense",
        lambda: _dense_growth("memory"),
        1,
        _times,
        False,
    ),
    Cost(
        "The report after a million tiny calls",
        _report_after_a_million,
        10_000,
        "{:.0f} bytes".format,
        False,
    ),
]
