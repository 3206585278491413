"""When a sparse solve iterates, when it factors, and what happens when neither can."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import linalg_bridge
from linalg_bridge.client.session import session
from meshes import bridge_with
from support import poisson, random_array, skip_without

SIDE = 34
A = poisson(SIDE, 3)
B = random_array(np.random.default_rng(0), SIDE**3)
WAVES = sp.csc_array(A - 1.5 * sp.eye_array(SIDE**3))


@pytest.fixture(autouse=True)
def with_mkl(fresh_bridge):
    skip_without("mkl")


def methods(call, mode="cpu"):
    with linalg_bridge.route(mode) as report:
        call()
    return [each.method for each in report.calls]


@pytest.mark.parametrize("mode", ["auto", "cpu"])
def test_a_solid_is_iterated(mode):
    assert methods(lambda: spla.spsolve(A, B), mode) == ["multigrid"]


def test_a_small_plane_waves_and_many_columns_are_factored():
    assert methods(lambda: spla.spsolve(poisson(80), np.ones(6400))) == ["cholesky"]
    assert methods(lambda: spla.spsolve(WAVES, B)) == ["ldl"]
    assert methods(lambda: spla.spsolve(A, np.tile(B, (60, 1)).T)) == ["cholesky"]


def test_the_setting_forbids_iterating_and_a_wrong_one_is_named():
    with bridge_with(METHOD="direct"):
        assert methods(lambda: spla.spsolve(A, B)) == ["cholesky"]
    with bridge_with(METHOD="amg"), linalg_bridge.route("cpu") as report:
        spla.spsolve(A, B)
    assert report.calls[0].method == "multigrid"
    assert "LINALG_BRIDGE_METHOD` is ignored" in " ".join(report.notes)


def test_a_matrix_that_keeps_coming_back_moves_to_factors():
    with linalg_bridge.route(always=True) as report:
        answers = [spla.spsolve(A, B) for _ in range(40)]
    first, later = report.calls
    assert (first.method, later.method, later.iterations) == ("multigrid", "cholesky", None)
    assert 1 < first.count < 30
    np.testing.assert_allclose(answers[-1], answers[0], atol=1e-12)


def test_it_does_not_move_to_factors_that_the_cache_would_drop():
    with bridge_with(CACHE_MB=20), linalg_bridge.route(always=True) as report:
        for _ in range(40):
            spla.spsolve(A, B)
    assert [(call.method, call.reused) for call in report.calls] == [("multigrid", 39)]


def test_mode_cpu_gives_the_same_bits_whatever_came_before():
    def solve():
        with linalg_bridge.route("cpu"):
            return spla.spsolve(A, B)

    first = solve()
    session.close()
    with linalg_bridge.route("cpu"):
        spla.spsolve(A + sp.eye_array(len(B)) / 100, B)
        spla.spsolve(A, np.tile(B, (60, 1)).T)
    with linalg_bridge.route(always=True):
        spla.spsolve(A, B)
    for _ in range(12):
        np.testing.assert_array_equal(solve(), first)


def test_mode_cpu_gives_the_same_bits_from_factors_on_several_threads(monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "direct")
    a = sp.csr_array(poisson(36, 3) - 0.03 * sp.eye_array(36**3))
    b, answers = np.cos(np.arange(36**3)), set()
    for _ in range(2):
        session.close()
        with linalg_bridge.route("cpu"):
            answers |= {spla.spsolve(a, b).tobytes() for _ in range(8)}
    assert len(answers) == 1


@pytest.mark.parametrize("backend", ["mkl", "portable"])
def test_what_does_not_fit_is_iterated_or_the_error_says_what_was_tried(backend):
    with bridge_with(SPARSE=backend, MEMORY_MB=30), linalg_bridge.route() as report:
        x = spla.spsolve(A, np.tile(B, (40, 1)).T)
        with pytest.raises(MemoryError, match=r"needs about .* Multigrid was tried, and "):
            spla.spsolve(WAVES, B)
        with pytest.raises(MemoryError, match="Multigrid takes only real matrices"):
            spla.spsolve(1j * A, B)
    assert report.calls[0].method == "multigrid"
    assert abs(A @ x[:, -1] - B).max() < 1e-12


def test_portable_passes_on_what_multigrid_would_not_speed_up():
    with bridge_with(SPARSE="portable"), linalg_bridge.route() as report:
        spla.spsolve(A, B)
        spla.spsolve(poisson(100_000, 1), np.ones(100_000))
    solid, chain = report.calls
    assert (solid.backend, solid.method, solid.reason) == ("portable", "multigrid", None)
    assert (chain.backend, chain.causes) == ("kernel", ("multigrid-unsuited",))


def test_an_interrupt_ends_an_iteration(python):
    printed = python(
        """
        import os, signal, threading
        import numpy as np, psutil, linalg_bridge
        from scipy.sparse.linalg import spsolve
        from support import is_running, poisson, wait_until

        def interrupt(worker):
            wait_until(lambda: worker.cpu_times().user > before + 1)
            os.kill(os.getpid(), signal.SIGINT)

        a, b = poisson(30, 3), np.ones((27_000, 500))
        with linalg_bridge.route():
            spsolve(a, b[:, 0])
            worker = psutil.Process(linalg_bridge.status()["workers"][0]["pid"])
            before = worker.cpu_times().user
            threading.Thread(target=interrupt, args=[worker]).start()
            try:
                spsolve(a, b)
            except KeyboardInterrupt:
                wait_until(lambda: not is_running(worker.pid))
                print(np.allclose(a @ spsolve(a, b[:, 0]), 1))
        """,
        LINALG_BRIDGE_METHOD="multigrid",
        LINALG_BRIDGE_SPARSE="portable",
    )
    assert printed == "True\n"


def why(call, mode="cpu"):
    with linalg_bridge.route(mode) as report:
        call()
    return report.calls[-1].why


def test_the_report_says_why_a_back_end_and_a_method_were_chosen(monkeypatch):
    plane, b = sp.csr_array(poisson(40)), np.ones(1600)
    chosen = why(lambda: spla.spsolve(A, B), "auto")
    assert chosen.startswith("MKL, expected to be faster than the original")
    assert chosen.endswith(". Multigrid, expected to cost less than factors.")
    for a, words in [
        (plane, "Cholesky, since the matrix is positive definite."),
        (plane - 0.5 * sp.eye_array(1600), "LDLᵀ, since the matrix is symmetric and does not suit"),
        (plane + sp.triu(plane), "LU, since the matrix is not symmetric."),
    ]:
        assert words in why(lambda a=a: spla.spsolve(sp.csr_array(a), b))
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "multigrid")
    session.close()
    assert "as `LINALG_BRIDGE_METHOD` asks" in why(lambda: spla.spsolve(plane, b))
    swapped = sp.csr_array(plane[::-1])
    assert "since multigrid gave up on this matrix" in why(lambda: spla.spsolve(swapped, b))
