"""Fitting the weights by which the bridge prices a sparse solve, to times on this machine."""

import itertools
import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import numpy as np
import scipy.optimize
import scipy.sparse as sp
from matrices import elasticity, grid
from scipy.sparse.linalg import splu
from search import structures
from search.sizes import Effort, order_for
from speed import bridge_with
from tables import ROOT
from watch import empty_cache

import linalg_bridge
from linalg_bridge.client.messages import Outcome, Request
from linalg_bridge.client.session import session
from linalg_bridge.libraries.scipy.pace import superlu_pace

WEIGHTS = ROOT / "kernel-bridge" / "src" / "numerics" / "cost" / "weights.json"
_ORDERINGS = {"columns": "COLAMD", "symmetric": "MMD_AT_PLUS_A", "natural": "NATURAL"}
_KERNELS = {"threaded": "mkl", "portable": "portable"}
_COLUMNS = 16
#: The survey only bounds their fill, so they would teach the weights its error.
_BOUNDED = {*structures.DIRECTED, "small-world graph", "diagonal blocks of 50"}

Sample = dict[str, Any]


def _matrices(rng: np.random.Generator) -> Iterator[tuple[str, Any, list[str]]]:
    """With the orderings that are quick on each. On a changed matrix that is only the default."""
    for name, build in structures.STRUCTURES.items():
        if name in _BOUNDED:
            continue
        for seconds, is_symmetric in itertools.product((0.02, 0.08, 0.4), (True, False)):
            order = order_for(name, "COLAMD", Effort(), seconds)
            a = plain = build(rng, order, is_symmetric)
            if rng.random() < 0.2 and name not in structures.WITH_HUBS:
                a = structures.scaled_rows(rng, a)
            if rng.random() < 0.2:
                a = structures.shuffled(rng, a)
            quick = [
                solver
                for solver, ordering in _ORDERINGS.items()
                if order <= order_for(name, ordering, Effort(), 2 * seconds)
            ]
            yield name, a, quick if a is plain else ["columns"]
    yield from _planes(rng)
    yield from _solids(rng)


def _planes(rng: np.random.Generator) -> Iterator[tuple[str, Any, list[str]]]:
    """The choice is closest on these, and much work is of this kind."""
    for name in ("2-D mesh", "2-D 9-point mesh", "2-D mesh of 3 fields", "triangles"):
        for order, is_symmetric in itertools.product((60_000, 120_000), (True, False)):
            yield name, structures.STRUCTURES[name](rng, order, is_symmetric), ["columns"]


def _solids(rng: np.random.Generator) -> Iterator[tuple[str, Any, list[str]]]:
    """Only on these does arithmetic outweigh the rest. The largest are beyond SuperLU."""
    for name in ("3-D mesh", "3-D 27-point mesh", "3-D saddle point"):
        for order, is_symmetric in itertools.product((14_000, 30_000, 50_000), (True, False)):
            a = structures.STRUCTURES[name](rng, order, is_symmetric)
            yield name, a, ["columns"] if order < 20_000 else []


def _best(call: Callable[[], object], runs: int) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return min(seconds() for _ in range(runs))


def _times(a: Any, ordering: str, columns: int = _COLUMNS) -> dict[str, float]:
    factoring, b = [], a @ np.random.default_rng(0).standard_normal((a.shape[0], columns))
    for _ in range(2):
        lu: Any = None
        empty_cache()
        start = time.perf_counter()
        lu = splu(a, ordering)
        factoring.append(time.perf_counter() - start)
    one = b[:, 0].copy()
    solve, block = _best(lambda: lu.solve(one), min(columns, 10)), _best(lambda: lu.solve(b), 2)
    return {"factor": min(factoring), "solve": solve, "column": block / columns}


def _in_bridge(a: Any) -> tuple[dict[str, float], Any]:
    """The times, and what the price rested on. The bridge is made to take the call, and keep it."""
    outcomes, call = [], session.call

    def generous(request: Request) -> Outcome:
        operation: Any = request.operation
        operation.get("history", {})["allowance"] = 1e9
        outcomes.append(call(request))
        return outcomes[-1]

    with (
        mock.patch.object(session, "call", generous),
        mock.patch("linalg_bridge.interception.plans.residence.Residence.note"),
        linalg_bridge.route(),
    ):
        times = _times(a, "COLAMD")
    is_whole = outcomes and all(each.backend == "mkl" for each in outcomes)
    return times, is_whole and outcomes[0].quote and outcomes[0].quote["basis"]


def _direct_samples() -> list[Sample]:
    samples = []
    for name, a, solvers in _matrices(np.random.default_rng(0)):
        times, basis = _in_bridge(a)
        if not basis:
            continue
        sizes = {
            "name": name,
            "order": a.shape[0],
            "entries": a.nnz,
            **basis,
        }
        samples.append(sizes | times | {"solver": basis["method"]})
        for solver in solvers:
            times = _times(a, _ORDERINGS[solver])
            samples.append(sizes | times | {"solver": solver})
        print(name, a.shape[0], flush=True)
    return samples


def _multigrid_samples() -> Iterator[Sample]:
    """On meshes with few and with many entries to a row."""
    full = sp.diags_array([1.0, 1.0, 1.0], offsets=[-1, 0, 1], shape=(36, 36))
    full = sp.csr_array(sp.kron(sp.kron(full, full), full))
    meshes = [grid(side, 2) for side in (100, 300, 700)] + [grid(side, 3) for side in (20, 40, 64)]
    meshes += [
        grid(40, 3, 0.5),
        sp.csc_array(27 * sp.eye_array(36**3) - full),
        elasticity((24, 24, 24)).tocsc(),
    ]
    none = {"symmetric": {"entries": 0, "flops": 0}}
    for solver, backend in _KERNELS.items():
        with bridge_with(SPARSE=backend, METHOD="multigrid"), linalg_bridge.route():
            for a in meshes:
                sizes = {"name": "mesh", "order": a.shape[0], "entries": a.nnz, "solver": solver}
                yield sizes | none | _times(a, "COLAMD", 2)
                print(solver, a.shape[0], flush=True)


def _superlu_pace() -> dict[str, float]:
    """The best of some."""
    runs = []
    for _ in range(12):
        superlu_pace.cache_clear()
        runs.append(superlu_pace())
    return _least(runs)


def _least(runs: list[Any]) -> dict[str, float]:
    return {part: _rounded(min(each[part] for each in runs)) for part in runs[0]}


def _paces() -> dict[str, dict[str, float]]:
    """By solver, each the best of some new bridges."""
    seen = defaultdict(list)
    for _ in range(12):
        session.close()
        for drift, solvers in ((0, ["cholesky"]), (0.5, ["lu", "matched"])):
            pace = _in_bridge(grid(110, 2, drift))[1]["pace"]
            for solver in solvers:
                seen[solver].append(pace)
    original = dict.fromkeys(_ORDERINGS, _superlu_pace())
    return {solver: _least(runs) for solver, runs in seen.items()} | original


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _weights(samples: list[Sample], part: str) -> tuple[list[float], float]:
    """In the order of `IWeights`, with the factor by which a typical price is off."""

    def sizes(sample: Sample) -> list[float]:
        fill = sample["free" if sample["solver"] in _ORDERINGS else "symmetric"]
        flops = [fill["flops"]] if part == "factor" else []
        return [1, sample["order"], sample["entries"], fill["entries"], *flops]

    shares = np.array([np.divide(sizes(each), 1e9 * each[part]) for each in samples])
    units = np.array([each and 1 / each for each in np.median(shares, axis=0)]) / shares.shape[1]
    least = np.zeros(len(units))
    solids = [row[-1] for row, each in zip(shares, samples, strict=True) if "3-D" in each["name"]]
    if part == "factor" and solids:
        # Arithmetic rules at sizes that no sample has, so it gets a third of a solid's time.
        least[-1] = 1 / (3 * np.quantile(solids, 0.75) * units[-1])
    found = scipy.optimize.least_squares(
        lambda x: np.log(shares @ (units * x)),
        least + 1,
        bounds=(least, np.inf),
        loss="soft_l1",
        f_scale=0.3,
    )
    weights = [
        _rounded(each) if x > 1e-3 else 0 for each, x in zip(units * found.x, found.x, strict=True)
    ]
    return weights, float(np.exp(found.fun.std()))


def fit(wanted: list[str], writes: bool) -> None:
    """`wanted` may name ``direct`` and ``multigrid``. The other's weights stay."""
    table, samples = json.loads(WEIGHTS.read_bytes()), []
    paces: dict[str, Any] = {}
    if "direct" in wanted:
        with bridge_with(METHOD="direct"):
            samples += _direct_samples()
            paces |= _paces()
    if "multigrid" in wanted:
        samples += _multigrid_samples()
        paces |= dict.fromkeys(_KERNELS, _superlu_pace())
    for solver, pace in paces.items():
        own, table[solver] = [each for each in samples if each["solver"] == solver], {"pace": pace}
        for part in ("factor", "solve", "column"):
            table[solver][part], error = _weights(own, part)
            print(f"{solver}, {part}: {table[solver][part]}, typically off by {error:.2f}×")
    if writes:
        WEIGHTS.write_text(json.dumps(table))
        subprocess.run(["npx", "prettier", "--write", WEIGHTS], cwd=ROOT, check=True)
