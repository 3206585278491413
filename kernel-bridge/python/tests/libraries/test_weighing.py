"""Mode auto's choice for sparse calls. The original's pace is set, so no test races a clock."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import linalg_bridge
from linalg_bridge.client.session import session
from linalg_bridge.interception.plans import sites
from linalg_bridge.interception.plans.residence import Residence
from support import assert_same, backends, poisson, random_array, routed_like_plain

pytestmark = pytest.mark.usefixtures("original")

RNG = np.random.default_rng(0)
MESH = poisson(110)
B = random_array(RNG, MESH.shape[0])


@pytest.fixture
def trips(monkeypatch):
    seen, call = [], session.call
    monkeypatch.setattr(
        session, "call", lambda request: seen.append(request.function) or call(request)
    )
    return seen


def places(calls):
    """Where each ran. They share a site."""
    return [backends(routed_like_plain(call, 6, always=False)).pop() for call in calls]


def steps(count):
    return [lambda k=k: spla.spsolve(k * MESH, B) for k in range(1, count + 1)]


def test_a_declined_site_is_asked_about_once(original, trips):
    original(1e-9)
    assert places(steps(4)) == ["kernel"] * 4
    assert len(trips) == 1


def test_an_original_that_is_slower_than_its_estimate_loses_the_site(original):
    original(1e-9, seconds=100)
    assert places(steps(3)) == ["kernel", "mkl", "mkl"]


def test_factors_in_the_cache_serve_a_call_that_would_not_have_paid_for_them(original):
    original(100)
    assert places(steps(1)) == ["mkl"]
    original(1e-9)
    sites.forget()
    assert places(steps(2)) == ["mkl", "kernel"]


def test_a_small_matrix_that_proves_slow_is_weighed_next_time(original, monkeypatch):
    original(100)
    places(steps(1))
    monkeypatch.setattr(sites, "_WORTH_ASKING_SECONDS", 0)
    assert places([lambda: spla.spsolve(poisson(40), B[:1600])] * 2) == ["kernel", "mkl"]


def test_a_run_of_new_values_keeps_few_factors_until_one_comes_back(original):
    original(100)
    assert places(steps(6)) == ["mkl"] * 6
    assert len(linalg_bridge.status()["cache"]["entries"]) == 2
    places(steps(6))
    reports = [routed_like_plain(call, 6, always=False) for call in steps(6)]
    assert [report.calls[0].reused for report in reports] == [1] * 6


def test_a_run_survives_values_that_need_another_method(original):
    original(100)
    indefinite = MESH.copy()
    indefinite[5000, 5000] = 1e-3
    run = [MESH, 2 * MESH, 3 * MESH, indefinite, 4 * MESH, 5 * MESH, 6 * MESH]
    assert places([lambda a=a: spla.spsolve(a, B) for a in run]) == ["mkl"] * 7


def test_a_site_that_reads_its_factors_keeps_the_next(original):
    original(100)
    assert places([lambda: spla.splu(MESH).U.diagonal()] * 2) == ["mkl", "kernel"]


@pytest.mark.parametrize("form", [sp.csc_array, sp.csr_array])
def test_sparse_columns_travel_together(trips, form):
    b = form(sp.random_array((1600, 500), density=0.002, rng=RNG))
    report = routed_like_plain(lambda: spla.spsolve(poisson(40), b))
    assert "kernel" not in backends(report)
    assert sum(call.count for call in report.calls) == 3


@pytest.mark.parametrize(
    ("pace", "side", "other"), [(100, "bridge", "original"), (1e-9, "original", "bridge")]
)
def test_solves_are_right_on_either_side_of_a_move(original, monkeypatch, pace, side, other):
    original(pace)
    monkeypatch.setattr(Residence, "may_move", lambda quote: True)
    monkeypatch.setattr(Residence, "note", lambda self, *timed: setattr(self, "side", other))
    want = spla.splu(MESH).solve(B, "T")
    with linalg_bridge.route(strict=True) as report:
        lu = spla.splu(MESH)
        for _ in range(3):
            assert_same(lu.solve(B, "T"), want, 6)
    names = {"bridge": "mkl", "original": "kernel"}
    assert [(call.backend, call.count) for call in report.calls[1:]] == [
        (names[side], 1),
        (names[other], 2),
    ]


def solves_until_a_move(side, bridge_seconds, original_seconds, priced=1.0):
    quote = {
        "bridge": {"factor": 100, "solve": priced, "column": 0},
        "original": {"factor": 100, "solve": original_seconds, "column": 0},
    }
    residence = Residence(quote, side)
    for count in range(1, 5000):
        residence.note(1, bridge_seconds if side == "bridge" else original_seconds)
        if residence.side != side:
            return count
    return None


def test_solves_move_once_the_loss_would_repay_it():
    assert solves_until_a_move("bridge", 1, 2) is None
    assert 100 / (5 - 2) < solves_until_a_move("bridge", 5, 2) < 50
    assert solves_until_a_move("original", 1, 1) is None
    # Factoring again may cost at most a tenth of what the loop has taken.
    assert 10 * 100 / 4 <= solves_until_a_move("original", 1, 4) < 400


@pytest.mark.parametrize("flip", [lambda a: a, lambda a: a.T], ids=["rows", "columns"])
def test_a_floating_part_is_refused_with_no_factorization(flip):
    chain = poisson(20) + sp.triu(poisson(20), 1) / 3
    floating = chain - sp.diags_array(chain.sum(axis=1))
    a = sp.csc_array(flip(sp.block_array([[poisson(20), sp.eye_array(400)], [None, floating]])))
    (call,) = routed_like_plain(lambda: spla.spsolve(a, a @ B[:800])).calls
    assert (call.backend, call.causes) == ("kernel", ("ill-conditioned",))
    assert "is at least" in call.reason


@pytest.mark.parametrize("decades", [6, 20, 60])
@pytest.mark.parametrize("form", [sp.csc_array, sp.csr_array])
def test_badly_scaled_columns_are_solved(decades, form):
    scales = 10 ** RNG.uniform(-decades / 2, decades / 2, 1600)
    x = RNG.uniform(1, 2, 1600) / scales
    a = form(poisson(40) @ sp.diags_array(scales))
    with linalg_bridge.route("cpu", strict=True):
        np.testing.assert_allclose(spla.spsolve(a, a @ x), x, rtol=1e-10)
