"""Timing one case: stock, routed in mode auto and with pypardiso, in turns."""

import contextlib
import os
import time
import warnings
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any
from unittest import mock

import matrices
import numpy as np
from cases import Case, Work
from scipy.sparse.linalg import spsolve
from tables import Row, megabytes, ratio, seconds
from watch import Usage, empty_cache, watching

import linalg_bridge
from linalg_bridge.client.session import session

COLUMNS = [
    "Work",
    "Stock",
    "Routed",
    "Speed-up",
    "Target",
    "Against pypardiso",
    "Its target",
    "Overhead",
    "Peak memory",
]
#: Once the stock runs of a case have taken this long, the last stands for the rest.
_STOCK_SECONDS = 8


def warm_up() -> None:
    """Load every library and run its code, on matrices that no case uses."""
    with linalg_bridge.route(always=True):
        for k in (1, 2, 3):
            for a in (matrices.random(700, 700), matrices.positive_definite(700)):
                np.linalg.solve(k * a, a[0])
            for a in (matrices.grid(90, 2), matrices.grid(13, 3, drift=1)):
                spsolve(k * a, np.ones(a.shape[0]))
    with linalg_bridge.route():
        for drift in (0, 1):
            spsolve(matrices.grid(33, 3, drift), np.ones(33**3))
        np.linalg.solve(np.eye(3100) + 1, np.ones(3100))


@contextlib.contextmanager
def bridge_with(**settings: str) -> Iterator[None]:
    """A new bridge, warmed up, with these variables after ``LINALG_BRIDGE_``."""
    variables = {f"LINALG_BRIDGE_{name}": value for name, value in settings.items()}
    try:
        with mock.patch.dict(os.environ, variables):
            session.close()
            warm_up()
            yield
    finally:
        session.close()
        warm_up()


def measure(case: Case, repeats: int) -> Row:
    with bridge_with(SPARSE=case.library) if case.library else contextlib.nullcontext():
        return _measure(case, repeats)


class _Trial:
    """The runs of one case so far."""

    def __init__(self, case: Case) -> None:
        self.case, self.work = case, case.build()
        self.stock: list[float] = []
        self.routed: list[float] = []
        self.rival: list[float] = []
        self.shares: list[float] = []
        self.stock_peak = self.peak = 0
        self.places: set[str] = set()
        self._expected: Any = None

    def run_stock(self) -> None:
        if sum(self.stock) >= _STOCK_SECONDS:
            self.stock.append(self.stock[-1])
            return
        elapsed, self._expected, usage = timed(self.work.run)
        self.stock_peak = max(self.stock_peak, usage.peak_bytes)
        self.stock.append(elapsed)

    def run_routed(self) -> None:
        with linalg_bridge.route() as report:
            elapsed, result, usage = timed(self.work.run)
        empty_cache()
        _require_agreement(self.case, self.work, result, self._expected)
        self.routed.append(elapsed)
        self.peak = max(self.peak, usage.peak_bytes)
        if usage.is_complete:
            self.shares.append(1 - usage.library_seconds / elapsed)
        self.places = {call.backend for call in report.calls}

    def run_rival(self) -> None:
        self.rival += with_pypardiso(self.work)


def _measure(case: Case, repeats: int) -> Row:
    if case.library and not _is_installed(case.library):
        return [case.name, f"{case.library} is not installed", *[""] * (len(COLUMNS) - 2)]
    empty_cache()
    trial = _Trial(case)
    stock, routed = trial.stock, trial.routed
    turns = [trial.run_stock, trial.run_routed, *([trial.run_rival] if case.rival_target else [])]
    for _ in range(repeats):
        for turn in turns:
            turn()
        # A side's place in the order changes its time by several percent.
        turns.append(turns.pop(0))
    overhead = f"{median(trial.shares):.0%}" if trial.shares else ""
    return [
        case.name,
        seconds(min(stock)),
        seconds(min(routed)),
        *_against(stock, routed, case.target),
        *_against(trial.rival, routed, case.rival_target),
        "in kernel" if trial.places <= {"kernel"} else overhead,
        f"{megabytes(trial.peak)} (stock {megabytes(trial.stock_peak)})",
    ]


def _is_installed(library: str) -> bool:
    states = {each["name"]: each["state"] for each in linalg_bridge.status()["backends"]}
    return bool(states[library] != "unavailable")


def timed(run: Callable[[], Any]) -> tuple[float, Any, Usage]:
    time.sleep(0.15)  # Let the other side's BLAS threads stop spinning.
    with watching() as usage, warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        result = run()
        elapsed = time.perf_counter() - start
    return elapsed, np.array(result), usage


def with_pypardiso(work: Work) -> list[float]:
    """Its time with nothing kept from earlier calls; none where it is not installed."""
    with contextlib.suppress(ImportError):
        import pypardiso

        if run_with := work.run_with:
            elapsed, _, _ = timed(lambda: run_with(pypardiso.spsolve))
            pypardiso.ps.free_memory(everything=True)
            time.sleep(0.2)  # MKL's threads spin for this long.
            return [elapsed]
    return []


def _require_agreement(case: Case, work: Work, result: Any, expected: Any) -> None:
    limit = work.tolerance * np.abs(np.nan_to_num(expected)).max()
    if not np.allclose(result, expected, rtol=0, atol=limit, equal_nan=True):
        raise SystemExit(f"{case.name}: the answers differ.")


def _against(theirs: list[float], ours: list[float], target: float | None) -> list[str]:
    """The ratio of the best times with the range of the paired ratios, and the target."""
    if not theirs or target is None:
        return ["", ""]
    ratios = [before / after for before, after in zip(theirs, ours, strict=True)]
    best = min(theirs) / min(ours)
    found = f"{ratio(best)}× ({ratio(min(ratios))}–{ratio(max(ratios))})"
    return [found, f"{target:g}×" + ("" if best >= target else ", missed")]
