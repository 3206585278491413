"""Memory, indices and threads: what is refused or held back before native code runs."""

import os
import re
from pathlib import Path

import numpy as np
import psutil
import pytest
import scipy.linalg as sla
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import threadpoolctl

import linalg_bridge
from real_kernel import Kernel
from support import backends, poisson, regular, routed_like_plain

pytestmark = pytest.mark.usefixtures("fresh_bridge")

REFUSAL = r"^The factorization was not started: it needs about \d+ MiB of memory, and \d+ MiB is"
CUBE = poisson(27, 3)
B = np.ones(CUBE.shape[0])


def worker():
    (found,) = linalg_bridge.status()["workers"]
    return psutil.Process(found["pid"])


@pytest.mark.parametrize("a", [CUBE, CUBE + sp.triu(CUBE, 1) / 10], ids=["cholesky", "lu"])
def test_a_sparse_factorization_that_cannot_fit_never_starts(library, monkeypatch, a):
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "direct")
    monkeypatch.setenv("LINALG_BRIDGE_MEMORY_MB", "20")
    a = sp.csc_array(a)
    with linalg_bridge.route(strict=True) as report:
        for call in (lambda a: spla.spsolve(a, B), spla.splu, linalg_bridge.factorize):
            # The original would have succeeded, so it did not run.
            with pytest.raises(MemoryError, match=REFUSAL):
                call(a)
    assert all("not started" in call.reason for call in report.calls)
    small = poisson(20)
    assert backends(routed_like_plain(lambda: spla.spsolve(small, B[:400]))) == {library}


def network(order):
    """Random links, whose factors are nearly dense."""
    links = sp.random_array((order, order), density=4 / order, rng=np.random.default_rng(0))
    return sp.csc_array(links + 30 * sp.eye_array(order))


@pytest.mark.parametrize("shape", [lambda a: a, lambda a: a + a.T], ids=["lu", "cholesky"])
def test_a_network_is_refused_before_its_analysis_takes_the_memory(monkeypatch, shape):
    monkeypatch.setenv("LINALG_BRIDGE_SPARSE", "mkl")
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "direct")
    monkeypatch.setenv("LINALG_BRIDGE_MEMORY_MB", "100")
    with linalg_bridge.route(), pytest.raises(MemoryError, match="not started: it needs more than"):
        spla.spsolve(shape(network(100_000)), np.ones(100_000))
    peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{worker().pid}/status").read_text())
    # The analysis of the whole takes over 1 GiB.
    assert int(peak[1]) < 500 * 2**10


def test_a_wide_graph_with_little_fill_is_not_refused(library, monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_MEMORY_MB", "100")
    rng, children = np.random.default_rng(0), np.arange(1, 40_000)
    tree = sp.coo_array((np.ones(39_999), (children, (children - 1) // 8)), shape=(40_000,) * 2)
    shuffled = sp.csr_array(poisson(150))[rng.permutation(150**2)]
    for a in (sp.csc_array(tree + tree.T + 10 * sp.eye_array(40_000)), shuffled):
        b = np.ones(a.shape[0])
        with linalg_bridge.route("cpu") as report:
            np.testing.assert_allclose(a @ spla.spsolve(a, b), b)
        assert backends(report) == {library}


@pytest.mark.parametrize("side", [sp.tril, sp.triu])
@pytest.mark.parametrize("mode", ["auto", "cpu"])
def test_a_triangular_matrix_is_not_judged_by_fill_that_it_need_not_have(monkeypatch, side, mode):
    monkeypatch.setenv("LINALG_BRIDGE_SPARSE", "mkl")
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "direct")
    monkeypatch.setenv("LINALG_BRIDGE_MEMORY_MB", "10")
    whole = network(11_000)
    a, b = sp.csc_array(side(whole + whole.T)), np.ones(11_000)
    for call in (
        lambda: spla.spsolve(a, b, permc_spec="NATURAL"),
        lambda: spla.splu(a, permc_spec="NATURAL").solve(b),
    ):
        (entry,) = routed_like_plain(call, mode=mode, always=False).calls
        assert (entry.backend, entry.reason) == ("kernel", None)
        assert entry.note


def test_a_matrix_too_large_to_analyse_is_refused(library, monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_MEMORY_MB", "20")
    with linalg_bridge.route(), pytest.raises(MemoryError, match="needs about 35 MiB"):
        spla.spsolve(poisson(300), np.ones(300**2))


def test_a_dense_solve_is_refused_only_if_the_original_could_not_fit_either(monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_MEMORY_MB", "10")
    outcomes = [
        routed_like_plain(lambda n=n: np.linalg.solve(regular(n), B[:n]), mode="cpu").calls[0]
        for n in (500, 1000)
    ]
    assert [(call.backend, call.note) for call in outcomes] == [
        ("openblas", None),
        ("kernel", "Too little memory is left for the bridge's copies."),
    ]
    with linalg_bridge.route("cpu"), pytest.raises(MemoryError, match=REFUSAL):
        np.linalg.solve(regular(1200), B[:1200])


def test_a_worker_goes_first_when_memory_runs_out():
    routed_like_plain(lambda: np.linalg.solve(regular(3), B[:3]))
    assert Path(f"/proc/{worker().pid}/oom_score_adj").read_text() == "1000\n"


@pytest.mark.parametrize("index", [-1, 400, 2**31 - 1])
@pytest.mark.parametrize("container", [sp.csc_array, sp.csr_array])
def test_an_index_out_of_range_raises_where_superlu_would_crash(container, index):
    a = container(poisson(20))
    a.indices[-1] = index
    with linalg_bridge.route(always=True):
        with pytest.raises(ValueError, match=f"has the index {index}, outside 0 to 399"):
            spla.spsolve(a, B[:400])
        with pytest.raises(ValueError, match="ind"):
            linalg_bridge.factorize(a)


@pytest.mark.parametrize(("position", "index"), [(0, -1), (-1, 20_000)])
def test_a_narrow_band_is_not_handed_back_with_an_index_out_of_range(position, index):
    a = poisson(20_000, 1)
    a.indices[position] = index
    with linalg_bridge.route(), pytest.raises(ValueError, match=f"has the index {index}"):
        spla.spsolve(a, np.ones(20_000))


def test_wide_indices_never_wrap():
    a = poisson(20)
    a.indices, a.indptr = a.indices.astype(np.int64), a.indptr.astype(np.int64)
    a.indices[-1] += 2**32
    with linalg_bridge.route(always=True), pytest.raises(ValueError, match="ind"):
        linalg_bridge.factorize(a)


def test_a_matrix_past_32_bits_stays_with_the_original():
    # One number, repeated, stands for 2³² entries. NumPy rejects the shapes before it reads any.
    a = np.broadcast_to(1.0, (2**16, 2**16))
    with linalg_bridge.route("cpu", always=True) as report, pytest.raises(ValueError, match="size"):
        np.linalg.solve(a, B[:3])
    assert [call.note for call in report.calls] == ["A matrix has 4 GiB or more."]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="It takes two cores to tell.")
def test_a_thread_limit_set_in_the_kernel_holds_in_mkl(monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_SPARSE", "mkl")

    def threads_after(call):
        routed_like_plain(call)
        return worker().num_threads()

    with threadpoolctl.threadpool_limits(1):
        idle = threads_after(lambda: sla.solve(regular(3), B[:3]))
        assert threads_after(lambda: spla.spsolve(CUBE, B)) == idle
    assert threads_after(lambda: spla.spsolve(2 * CUBE, B)) > idle


def test_factors_serve_under_any_later_thread_limit(library):
    with threadpoolctl.threadpool_limits(1):
        narrow = linalg_bridge.factorize(CUBE)
    wide = linalg_bridge.factorize(2 * CUBE)
    for limit in (1, 2):
        with threadpoolctl.threadpool_limits(limit), linalg_bridge.route() as report:
            np.testing.assert_allclose(narrow.solve(B), 2 * wide.solve(B))
        assert {(call.backend, call.reason) for call in report.calls} == {(library, None)}


def test_a_refused_factorization_gets_a_card_and_the_kernel_goes_on(tmp_path):
    with Kernel(tmp_path, LINALG_BRIDGE_MEMORY_MB="5") as kernel:
        kernel.run("import numpy as np, scipy.sparse.linalg as spla; from support import poisson")
        refused = kernel.run("%%linalg cpu\nspla.spsolve(poisson(25, 3), np.ones(25**3))")
        assert "MemoryError: The factorization was not started" in refused.traceback
        assert refused.card["cause"] == "host-out-of-memory"
        assert kernel.value("poisson(3).shape") == (9, 9)
