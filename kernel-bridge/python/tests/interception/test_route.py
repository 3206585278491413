"""``route()``, its report and ``status()``."""

import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.linalg as sla
import scipy.sparse.linalg as spla

import linalg_bridge
from linalg_bridge.client.session import session
from linalg_bridge.interception import hooks
from linalg_bridge.policy import threshold
from linalg_bridge.reports.formats import as_html, as_record
from linalg_bridge.reports.report import Call, Report
from support import backend_status, backends, poisson, regular, routed_like_plain

A, B = poisson(30), np.ones(900)
D = regular(200)


def here():
    return sys._getframe(1).f_lineno


def test_the_report_has_one_entry_per_site_back_end_and_reason():
    with linalg_bridge.route("cpu") as report:
        for matrix in (A, 3.5 * A, 3.5 * A):
            _, first = spla.spsolve(matrix, B), here()
        for matrix in (D, 0 * D):
            with warnings.catch_warnings(action="ignore"):
                _, second = sla.lu_factor(matrix), here()
        for _ in range(5):
            np.linalg.inv(D[:3, :3])
    assert report is linalg_bridge.last_report()
    assert [(c.function, c.line, c.backend, c.count, bool(c.reason)) for c in report.calls] == [
        ("scipy.sparse.linalg.spsolve", first, "mkl", 3, False),
        ("scipy.linalg.lu_factor", second, "openblas", 1, False),
        ("scipy.linalg.lu_factor", second, "kernel", 1, True),
        ("numpy.linalg.inv", None, "kernel", 5, False),
    ]
    assert [call.seconds > 0 for call in report.calls] == [True, True, True, False]


def test_calls_are_reported_once_under_the_name_that_the_user_wrote():
    with linalg_bridge.route(always=True) as report:
        np.linalg.qr(D)
        sla.cho_factor(D @ D.T)
        sla.eigvalsh(D)
        spla.factorized(A)(B)
    assert [(call.function, call.count) for call in report.calls] == [
        ("numpy.linalg.qr", 1),
        ("scipy.linalg.cho_factor", 1),
        ("scipy.linalg.eigvalsh", 1),
        ("scipy.sparse.linalg.factorized", 1),
        ("scipy.sparse.linalg.SuperLU.solve", 1),
    ]


def test_auto_sends_only_what_is_expected_to_pay(original):
    original(100)
    large = poisson(25, 3)
    assert (
        A.nnz < threshold("sparse-solve").ask_from < threshold("sparse-solve").wait_from < large.nnz
    )
    with linalg_bridge.route(strict=True) as report:
        spla.spsolve(A, B)
        np.linalg.eigh(D)
        spla.spsolve(large, np.ones(25**3))
    assert [(call.backend, call.reason) for call in report.calls] == [
        ("kernel", None),
        ("kernel", None),
        ("mkl", None),
    ]


@pytest.mark.usefixtures("fresh_bridge")
def test_without_a_driver_the_bridge_is_asked_only_about_calls_that_may_gain(monkeypatch):
    if backend_status("cuda").get("cause") != "driver-missing":
        pytest.skip("This machine has an NVIDIA driver.")
    asked, call = [], session.call
    monkeypatch.setattr(session, "call", lambda request: asked.append(1) or call(request))

    def solved(a):
        asked.clear()
        with linalg_bridge.route() as report:
            np.linalg.solve(a, a[0])
        return len(asked), report.calls[0].backend, report.calls[0].note, report.notes

    asks, *first = solved(regular(2000, seed=11))
    assert (asks, first[0]) == (1, "kernel")
    assert solved(regular(1000, seed=12)) == (0, *first)
    assert solved(regular(1000, seed=12))[:2] == (1, "openblas")
    assert solved(regular(2500, seed=13))[:2] == (1, "openblas")
    linalg_bridge.retry()
    assert solved(regular(1000, seed=14)) == (1, *first)


def test_in_auto_a_short_call_does_not_wait_for_the_bridge(original):
    original(100)
    session.close()
    a = poisson(16, 3)
    assert threshold("sparse-solve").ask_from < a.nnz < threshold("sparse-solve").wait_from
    with linalg_bridge.route() as report:
        spla.spsolve(a, np.ones(4096))
        for thread in threading.enumerate():
            if thread.name == "linalg-bridge":
                thread.join()
        spla.spsolve(a, np.ones(4096))
    assert [(call.backend, call.note) for call in report.calls] == [
        ("kernel", "The bridge was still loading what this call needs."),
        ("mkl", None),
    ]


def test_mode_kernel_reports_but_never_leaves():
    (call,) = routed_like_plain(lambda: spla.spsolve(A, B), mode="kernel", strict=True).calls
    assert (call.backend, call.reason, call.count) == ("kernel", None, 1)


def test_strict_raises_for_a_fallback_but_not_for_a_type():
    with linalg_bridge.route(always=True, strict=True):
        with pytest.raises(linalg_bridge.FallbackError, match="singular"):
            np.linalg.solve(np.ones((4, 4)), np.ones(4))
        with pytest.raises(ValueError, match="mismatch"):
            np.linalg.solve(D, B)
        assert spla.spilu(A).shape == A.shape


def test_compare_reports_the_originals_time_and_the_difference():
    (call,) = routed_like_plain(lambda: spla.spsolve(A, B), compare=True).calls
    assert call.original_seconds > 0
    assert 0 < call.difference < 1e-12
    (call,) = routed_like_plain(lambda: spla.spsolve(A, B)).calls
    assert (call.original_seconds, call.difference) == (None, None)


def test_a_wrong_mode_lists_the_right_ones():
    with pytest.raises(ValueError, match="auto, gpu, cpu, kernel"):
        linalg_bridge.route("fast")


def test_the_innermost_block_wins_on_every_thread():
    with ThreadPoolExecutor(1) as pool, linalg_bridge.route(always=True) as outer:
        with linalg_bridge.route("kernel") as inner:
            pool.submit(spla.spsolve, A, B).result()
            assert linalg_bridge.status()["mode"] == "kernel"
        pool.submit(spla.spsolve, A, B).result()
    assert (backends(inner), backends(outer)) == ({"kernel"}, {"mkl"})


def test_blocks_may_end_in_any_order():
    first, second = linalg_bridge.route("kernel"), linalg_bridge.route("cpu")
    first.__enter__()
    report = second.__enter__()
    first.__exit__(None, None, None)
    spla.spsolve(A, B)
    second.__exit__(None, None, None)
    spla.spsolve(A, B)
    assert [(call.backend, call.count) for call in report.calls] == [("mkl", 1)]


def test_threads_get_their_own_answers():
    def solve(seed):
        a, x = regular(30, seed % 7), np.full(30, float(seed))
        return np.allclose(np.linalg.solve(a, a @ x), x)

    with linalg_bridge.route(always=True) as report, ThreadPoolExecutor(8) as pool:
        assert all(pool.map(solve, range(400)))
    assert [(call.backend, call.count) for call in report.calls] == [("openblas", 400)]


def test_after_an_exception_everything_is_as_it_was():
    def snapshot():
        libraries = [m for name, m in sys.modules.items() if name.startswith(("numpy", "scipy"))]
        names = {(m.__name__, key): id(value) for m in libraries for key, value in vars(m).items()}
        return {key: value for key, value in names.items() if key[1][:2] != "__"}, sys.meta_path[:]

    public = (np.dot, np.linalg.solve, sla.solve, spla.spsolve, spla.splu)
    routed_like_plain(lambda: sla.solve(D, D))
    before = snapshot()
    with pytest.raises(np.linalg.LinAlgError), linalg_bridge.route(always=True):  # noqa: PT012
        assert snapshot() != before
        assert public == (np.dot, np.linalg.solve, sla.solve, spla.spsolve, spla.splu)
        np.linalg.inv(0 * D)
    assert snapshot() == before


def test_an_unknown_version_runs_the_original_and_says_so(monkeypatch):
    monkeypatch.setattr("scipy.__version__", "9.0.0")
    hooks._patches.cache_clear()
    report = routed_like_plain(lambda: sla.solve(D, D))
    assert report.calls == []
    assert any("this is 9.0.0" in note for note in report.notes)


@pytest.mark.usefixtures("fresh_bridge")
def test_status_loads_nothing_and_then_shows_what_ran():
    def states():
        status = linalg_bridge.status()
        return {
            each["name"]: each["state"]
            for each in status["backends"]
            if each["name"] in ("openblas", "mkl")
        }

    status = linalg_bridge.status()
    assert (status["mode"], status["workers"], status["handles"]) == ("auto", [], [])
    (host,) = status["devices"]
    assert host["kind"] == "cpu"
    assert 0 < host["memory"]["used"] < host["memory"]["total"]
    assert states() == {"openblas": "idle", "mkl": "idle"}

    routed_like_plain(lambda: spla.spsolve(A, B))
    assert states() == {"openblas": "idle", "mkl": "ready"}
    assert [worker["kind"] for worker in linalg_bridge.status()["workers"]] == ["cpu"]


def test_text_stays_text_in_the_html_report():
    report = Report("auto")
    report.add(Call("<b>", 1, "kernel", reason="<img src=x>"))
    report.add_note("<script>")
    assert not any(tag in as_html(as_record(report)) for tag in ("<b>", "<img", "<script"))
    assert "&lt;img src=x&gt;" in as_html(as_record(report))
