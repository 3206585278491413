"""The work that the benchmark times. To add some, add a `Case` to `CASES`."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matrices
import numpy as np
import scipy.io
import scipy.linalg
import scipy.sparse as sp
from matrices import grid, positive_definite, random
from scipy.sparse.linalg import eigsh, expm, splu, spsolve
from search import structures

from linalg_bridge.interception.marks import MARKS, OPERAND

NEVER_SLOWER = 0.95


@dataclass(frozen=True)
class Work:
    #: The user's code. It runs stock and routed, and returns arrays to compare.
    run: Callable[[], Any]
    #: The same with another solver in place of ``spsolve``.
    run_with: Callable[[Callable[[Any, Any], Any]], Any] | None = None
    #: How far the answers may differ, relative to their largest entry.
    tolerance: float = 1e-6


@dataclass(frozen=True)
class Case:
    name: str
    build: Callable[[], Work]
    #: The speed-ups to reach, against stock and against pypardiso.
    target: float = NEVER_SLOWER
    rival_target: float | None = None
    is_quick: bool = False
    #: The sparse back end to use in place of the default.
    library: str | None = None


def _sparse(*systems: Any) -> Work:
    sides = random(len(systems), systems[0].shape[0])

    def run_with(solve: Callable[[Any, Any], Any]) -> Any:
        return [solve(a, b) for a, b in zip(systems, sides, strict=True)]

    return Work(lambda: run_with(spsolve), run_with)


def _held(a: Any, count: int) -> Work:
    sides = random(4, a.shape[0])

    def run() -> Any:
        lu = splu(a)
        return sum(lu.solve(sides[step % 4]) for step in range(count))

    return Work(run)


def _shift_invert(a: Any) -> Work:
    start = random(a.shape[0])
    # Unlike the vectors, the values are determined even where they repeat.
    return Work(lambda: np.sort(eigsh(a, 6, sigma=0, v0=start)[0]))


def _sparse_side(a: Any, columns: int) -> Work:
    b = sp.eye_array(a.shape[0], columns, format="csc")
    return Work(lambda: spsolve(a, b).sum(axis=1))


def _exponential(a: Any) -> Work:
    return Work(lambda: expm(a).sum(axis=1))


def _nearly_triangular() -> Work:
    a = structures.triangular(np.random.default_rng(0), 100_000, loops=1)
    return _call(lambda b: spsolve(a, b, permc_spec="NATURAL"), random(100_000))


def _singular(side: int) -> Work:
    a = grid(side, 2)
    a = sp.csc_array(a - sp.diags_array(a.sum(axis=1)))
    # The answer is determined only up to a constant, which the product removes.
    return _call(lambda b: a @ spsolve(a, b), a @ random(side**2))


def _scaled_columns(side: int) -> Work:
    scales = np.random.default_rng(0).permutation(np.geomspace(1e-8, 1e8, side**2))
    a = sp.csc_array(grid(side, 2) @ sp.diags_array(scales))
    return _call(lambda b: scales * spsolve(a, b), random(side**2))


def _dense(a: Any, count: int = 1, solve: Any = np.linalg.solve) -> Work:
    sides = random(count, len(a))
    return Work(lambda: [solve(a, b) for b in sides])


def _call(function: Callable[..., Any], *args: Any) -> Work:
    return Work(lambda: function(*args))


def _product(a: Any, b: Any) -> Any:
    """``a @ b``, as a routed cell rewrites it."""
    return MARKS[OPERAND](a) @ b


def _mixed_loop() -> Work:
    a, systems = random(800, 800), matrices.newton_steps(100, 20)
    return Work(lambda: [spsolve(each, _product(a, a).ravel()[:10_000]) for each in systems])


def _mixed_dense_loop(order: int) -> Work:
    a, c = random(order, order), random(600, 600)
    return Work(lambda: [np.linalg.solve(k * a, _product(c, c).ravel()[:order]) for k in (1, 2, 3)])


CASES = [
    Case("3-D Poisson, 40³", lambda: _sparse(grid(40, 3)), 80, 1.3),
    Case("3-D convection–diffusion, 30³", lambda: _sparse(grid(30, 3, 0.5)), 8, 0.95, True),
    Case("3-D elasticity, 49,152 unknowns", lambda: _sparse(matrices.elasticity()), 10, 1.3),
    Case("2-D Poisson, 500²", lambda: _sparse(grid(500, 2)), 2.5, 1.2, True),
    Case("30 solves on one matrix, 2-D 300²", lambda: _sparse(*[grid(300, 2)] * 30), 12, 1.1),
    Case(
        "10 Newton steps on one pattern, 2-D 300²",
        lambda: _sparse(*matrices.newton_steps(300, 10)),
        3,
        1.7,
        True,
    ),
    Case("splu, then 200 solves, 2-D 300²", lambda: _held(grid(300, 2), 200), 1.8),
    Case("eigsh shift-invert, 3-D 28³", lambda: _shift_invert(grid(28, 3)), 6),
    Case(
        "Dense positive definite, n = 3000",
        lambda: _dense(positive_definite(3000)),
        1.7,
        is_quick=True,
    ),
    Case("Dense general, n = 3000", lambda: _dense(random(3000, 3000)), 1.3, is_quick=True),
    Case(
        "20 dense solves on one matrix, n = 2000",
        lambda: _dense(random(2000, 2000), 20),
        6,
        is_quick=True,
    ),
    Case("2-D convection–diffusion, 300²", lambda: _sparse(grid(300, 2, 0.5))),
    Case("2-D convection–diffusion, 110²", lambda: _sparse(grid(110, 2, 0.5))),
    Case("2-D Poisson, 70²", lambda: _sparse(grid(70, 2))),
    Case("Tridiagonal, n = 200,000", lambda: _sparse(grid(200_000, 1))),
    Case("splu, then 300 solves, tridiagonal n = 20,000", lambda: _held(grid(20_000, 1), 300)),
    Case("splu, then 300 solves, 2-D 100²", lambda: _held(grid(100, 2), 300)),
    Case("400 sparse right-hand sides, 2-D 70²", lambda: _sparse_side(grid(70, 2), 400)),
    Case("Sparse expm, 2-D 25²", lambda: _exponential(-grid(25, 2))),
    Case(
        "10 Newton steps on a chain, n = 30,000", lambda: _sparse(*matrices.chain_steps(10_000, 10))
    ),
    Case("Nearly triangular, natural order, n = 100,000", _nearly_triangular),
    Case("Singular 2-D Laplacian, 200²", lambda: _singular(200)),
    Case("Columns of unlike size, 2-D 200²", lambda: _scaled_columns(200)),
    Case("Dense general, n = 1200", lambda: _dense(random(1200, 1200))),
    Case("Dense general, n = 2000", lambda: _dense(random(2000, 2000))),
    Case(
        "Dense general, n = 3000, SciPy's solve",
        lambda: _dense(random(3000, 3000), solve=scipy.linalg.solve),
    ),
    Case("Dense, condition 1e9, n = 3000", lambda: _dense(matrices.with_condition(3000, 1e9))),
    Case(
        "Dense, columns of unlike size, n = 3000",
        lambda: _dense(random(3000, 3000) * np.geomspace(1, 1e6, 3000)),
    ),
    Case("Product, n = 1500", lambda: _call(_product, *random(2, 1500, 1500)), is_quick=True),
    Case("eigh, n = 1000", lambda: _call(lambda a: np.linalg.eigh(a)[0], positive_definite(1000))),
    Case("svd, n = 1000", lambda: _call(lambda a: np.linalg.svd(a)[1], random(1000, 1000))),
    Case("Loop of products and sparse solves", _mixed_loop, is_quick=True),
    Case("Loop of products and dense solves, n = 2000", lambda: _mixed_dense_loop(2000)),
    Case("Loop of products and dense solves, n = 3000", lambda: _mixed_dense_loop(3000)),
    Case("Portable: 3-D Poisson, 40³", lambda: _sparse(grid(40, 3)), 30, library="portable"),
    Case("SuiteSparse: 3-D Poisson, 25³", lambda: _sparse(grid(25, 3)), library="suitesparse"),
    Case("SuiteSparse: 2-D Poisson, 500²", lambda: _sparse(grid(500, 2)), library="suitesparse"),
    Case(
        "SuiteSparse: 2-D convection–diffusion, 300²",
        lambda: _sparse(grid(300, 2, 0.5)),
        library="suitesparse",
    ),
]


def from_files(folder: Path) -> list[Case]:
    """A case for each Matrix Market file."""

    def build(path: Path) -> Work:
        # Real matrices can be so ill-conditioned that answers agree in few digits.
        return Work(_sparse(scipy.io.mmread(path, spmatrix=False).tocsc()).run, None, 1e-2)

    paths = sorted([*folder.glob("*.mtx"), *folder.glob("*.mtx.gz")])
    return [
        Case(f"File {path.name.split('.')[0]}", functools.partial(build, path)) for path in paths
    ]
