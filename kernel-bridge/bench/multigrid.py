"""Large meshes in mode auto, against PyAMG and against factoring."""

import contextlib
import ctypes
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matrices
import numpy as np
import scipy.sparse as sp
from cases import Work
from matrices import grid, random
from scipy.sparse.linalg import spsolve
from speed import bridge_with, timed, with_pypardiso
from tables import Figure, Row, megabytes, ratio, seconds
from watch import empty_cache, resident

import linalg_bridge
from linalg_bridge.cli.check import preferring

NAME = "Multigrid"
COLUMNS = [
    "Work",
    "Routed",
    "Iterations",
    "PyAMG",
    "Against PyAMG",
    "Target",
    "Against pypardiso",
    "Its target",
]
_TOLERANCE = 1e-13
#: A peer that has taken this long is not run again.
_PEER_SECONDS = 4


@dataclass(frozen=True)
class Mesh:
    name: str
    build: Callable[[], Any]
    #: The speed-ups to reach, against PyAMG and against pypardiso.
    target: float
    rival_target: float | None = None
    krylov: str = "cg"


MESHES = [
    Mesh("3-D Poisson, 40³", lambda: grid(40, 3), 1),
    Mesh("3-D Poisson, 64³", lambda: grid(64, 3), 1.3, 10),
    Mesh("3-D Poisson, 100³", lambda: grid(100, 3), 1.4),
    Mesh("3-D convection–diffusion, 56³", lambda: grid(56, 3, 0.5), 1.2, 8, "bicgstab"),
    Mesh("3-D diffusion, contrast 1e3, 56³", lambda: matrices.with_contrast(56, 1e3), 1.2),
    Mesh("Tetrahedral ball, 341,375 unknowns", lambda: matrices.ball(6), 1.2),
    Mesh("3-D elasticity, 151,959 unknowns", lambda: matrices.elasticity((37, 36, 36)), 1.5, 3),
    Mesh("2-D Poisson, 1000²", lambda: grid(1000, 2), 2),
]


def _routed(a: Any, b: Any) -> tuple[float, Any]:
    empty_cache()
    with linalg_bridge.route() as report:
        elapsed, x, _ = timed(lambda: spsolve(a, b))
    if not (abs(b - a @ x) <= 256 * np.finfo(float).eps * (abs(a) @ abs(x) + abs(b))).all():
        raise SystemExit("A routed answer has too large a residual.")
    return elapsed, report.calls[0]


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)


def _pyamg(a: Any, b: Any, family: str, krylov: str, limit: float) -> float:
    """Its time with the set-up; infinite where it does not converge within the limit."""
    import pyamg

    def watch(_: Any) -> None:
        if time.perf_counter() - start > limit:
            raise TimeoutError

    start, status = time.perf_counter(), 1
    # The classical solver can divide by zero where links are positive, and prints a line each time.
    with contextlib.suppress(TimeoutError, ValueError), _silenced():
        _, status = getattr(pyamg, family)(a).solve(
            b, tol=_TOLERANCE, maxiter=1000, accel=krylov, callback=watch, return_info=True
        )
    return time.perf_counter() - start if status == 0 else np.inf


def _against(theirs: float, ours: float, target: float | None) -> list[str]:
    if target is None:
        return ["", ""]
    return [f"{ratio(theirs / ours)}×", f"{target:g}×" + ", missed" * (theirs < target * ours)]


def measure(mesh: Mesh, repeats: int) -> Row:
    a = sp.csr_array(mesh.build())
    a.indices, a.indptr = a.indices.astype(np.int32), a.indptr.astype(np.int32)
    b = random(a.shape[0])
    ours: list[tuple[float, Any]] = []
    theirs: dict[str, list[float]] = {"smoothed_aggregation_solver": [], "ruge_stuben_solver": []}
    best = np.inf
    for _ in range(repeats):
        ours.append(_routed(a, b))
        for family, times in theirs.items():
            if sum(times) < _PEER_SECONDS:
                times.append(_pyamg(a, b, family, mesh.krylov, 1.5 * best))
                best = min(best, *times)
    elapsed, call = min(ours, key=lambda each: each[0])
    empty_cache()
    work = Work(lambda: None, lambda solve: solve(a, b))
    rival = with_pypardiso(work) if mesh.rival_target else []
    return [
        mesh.name,
        seconds(elapsed),
        str(call.iterations or call.method),
        seconds(best),
        *_against(best, elapsed, mesh.target),
        *(_against(rival[0], elapsed, mesh.rival_target) if rival else ["", ""]),
    ]


def _worker_use(side: int, repeats: int) -> tuple[float, int, int]:
    """Seconds, the worker's peak bytes, and how far they rose."""
    a, b = grid(side, 3), random(side**3)
    with bridge_with():
        (pid,) = (each["pid"] for each in linalg_bridge.status()["workers"])
        empty_cache()
        Path(f"/proc/{pid}/clear_refs").write_text("5")
        before = resident(pid, "VmRSS")
        times = [_routed(a, b)[0]]
        peak = resident(pid, "VmHWM")
        times += [_routed(a, b)[0] for _ in range(repeats - 1)]
    return min(times), peak, peak - before


def _wasted(name: str, a: Any, repeats: int) -> Figure:
    b = random(a.shape[0])
    times: dict[str, list[float]] = {"": [], "direct": []}
    for _ in range(repeats):
        for method, found in times.items():
            with preferring("", method):
                found.append(_routed(a, b)[0])
    return _at_most(f"{name}, over factoring at once", min(times[""]) / min(times["direct"]), 1.15)


def _at_most(name: str, value: float, most: float) -> Figure:
    return Figure(name, f"{value:.2f}×", f"At most {most:g}×", value <= most)


def figures(repeats: int) -> list[Figure]:
    small, large = (_worker_use(side, repeats) for side in (46, 100))
    time_growth, _, memory_growth = np.divide(large, small) * (46 / 100) ** 3
    return [
        Figure("The worker's peak memory at 100³", megabytes(large[1]), "1 GB", large[1] < 1e9),
        _at_most("Time per unknown at 100³, over that at 46³", time_growth, 1.5),
        _at_most("Memory per unknown at 100³, over that at 46³", memory_growth, 1.5),
        _wasted("Helmholtz, 44³, 12 points to a wave", matrices.helmholtz(44, 12), repeats),
        _wasted("Helmholtz, 56³, 20 points to a wave", matrices.helmholtz(56, 20), repeats),
        _wasted("Stokes, 24³", matrices.stokes(24), repeats),
    ]
