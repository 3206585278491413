"""Where a cell's time went. Cells last by the clock, whatever the machine's speed."""

import pytest

from real_kernel import Kernel

SET_UP = """
import signal, time, numpy as np, scipy.linalg as sla, scipy.sparse as sp
from scipy.interpolate import RBFInterpolator
from scipy.sparse.linalg import cg, eigsh, spsolve
from threadpoolctl import threadpool_limits
from support import poisson, regular
threadpool_limits(1)
X, D, v = np.random.default_rng(0).random((2500, 3)), regular(1100), np.ones(1100)
def during(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        yield
def spin(seconds):
    for _ in during(seconds):
        pass
"""


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel")) as kernel:
        assert kernel.run(SET_UP).status == "ok"
        kernel.run("%explain off")
        yield kernel


def report_of(kernel, cell):
    run = kernel.run(cell)
    assert run.status == "ok", run.traceback
    (report,) = run.reports
    return report


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("RBFInterpolator(X, X[:, 0])", "`RBFInterpolator`'s LAPACK call, which is not routed"),
        ("sla.lapack.dgetrf(D)", "a LAPACK call, which is not routed"),
        ("sla.expm(D / 1e4)", "`scipy.linalg.expm`, which is not routed"),
        ("cg(A, np.ones(A.shape[0]), rtol=1e-12)", "`scipy.sparse.linalg.cg`, which is not routed"),
        ("A @ wide", "matrix products, which are not routed"),
        ("np.linalg.eigh(D)", "`numpy.linalg.eigh`, which stayed in the kernel"),
    ],
)
def test_the_line_names_what_did_not_move(ready, call, words):
    ready.run("A = poisson(200); wide = np.ones((40_000, 50))")
    report = report_of(ready, f"%%linalg\nfor _ in during(1.1):\n    result = {call}")
    assert report["summary"].endswith(f"of this cell was in {words}")
    assert report["time"]["routed"] == 0


@pytest.mark.parametrize(
    "body",
    [
        "time.sleep(1.1)",
        "S = sp.csr_matrix(D)\nfor _ in during(1.1):\n    S * 2.0",
        # A sampling thread gets the GIL where it is let go, however briefly.
        "for _ in during(1.1):\n    spin(0.001); np.dot(v, v); sla.norm(v)",
        "for _ in during(1.1):\n    big = 7**400_000\n    sla.norm(v)",
        "for _ in during(1.1):\n    cg(slow, v, maxiter=3)",
    ],
)
def test_other_work_is_not_called_linear_algebra(ready, body):
    ready.run("slow = sp.linalg.LinearOperator(D.shape, lambda x: spin(0.05) or 2 * x)")
    assert report_of(ready, f"%%linalg\n{body}")["time"]["most"] is None


def test_under_on_a_long_cell_gets_its_line_and_a_short_one_none(ready):
    ready.run("%linalg on")
    short, long, failed = map(ready.run, ["pass", "time.sleep(1.1)", "time.sleep(1.1); 1 / 0"])
    ready.run("%linalg off")
    assert short.reports == []
    for run in (long, failed):
        assert run.reports[0]["summary"].startswith("linalg: 0% of 1.")


def test_calls_that_overlap_count_once(ready):
    report = report_of(
        ready,
        """
        %%linalg cpu
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(4) as pool:
            for _ in during(0.6):
                list(pool.map(np.linalg.inv, [D] * 4))
        time.sleep(1)
        """,
    )
    assert 0.3 < report["time"]["routed"] <= report["time"]["seconds"] - 1


@pytest.mark.parametrize("heading", ["%%linalg cpu --profile\n", "%%linalg cpu --profile\n%%time"])
def test_the_profile_agrees_with_clocks_around_each_line(ready, heading):
    lines = {
        "time.sleep(0.3)": "rest",
        "big = 7**1_500_000": "rest",
        "inverse = np.linalg.inv(D @ D)": "routed",
        "whole = integers @ integers": "stayed",
        "schur = sla.lapack.dgees(lambda *_: 0, D[:500, :500])": "other",
        "spin(0.3)": "rest",
    }
    ready.run("integers = np.ones((600, 600), int); now = time.perf_counter")
    body = "".join(f"\n{line}\ntimes.append(now())" for line in lines)
    report = report_of(ready, f"{heading}\ntimes = [now()]{body}")
    rows = {row["source"]: row for row in report["profile"]}
    for at, ((line, part), seconds) in enumerate(
        zip(lines.items(), ready.value("np.diff(times).tolist()"), strict=True)
    ):
        assert rows[line]["line"] == 4 + 2 * at
        assert rows[line][part] == pytest.approx(seconds, rel=0.15, abs=0.03), rows[line]
    assert rows["whole = integers @ integers"]["why"] == ["The product has type int64."]


def test_the_profile_tells_short_steps_of_a_loop_apart(ready):
    report = report_of(
        ready,
        """
        %%linalg --profile
        for _ in during(1):
            spin(1e-3)
            z = np.dot(v, v)
            big = 7**40_000
            len(v)
        """,
    )
    seconds = {
        row["line"]: sum(row[part] for part in ("routed", "stayed", "other", "rest"))
        for row in report["profile"]
    }
    assert seconds.get(4, 0) < seconds[3]
    assert seconds.get(6, 0) < seconds[5] / 2


def test_a_profile_changes_no_result_and_leaves_alarms_alone(ready):
    run = ready.run("""
        %%linalg --profile
        import numba
        rang = []
        signal.signal(signal.SIGALRM, lambda *_: rang.append(1))
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        @numba.njit
        def square(a):
            "Its docstring."
            b = a @ a
            b += 1
            return b
        spin(0.2)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        float(square(np.eye(2))[0, 0]), square.__doc__, rang
    """)
    assert run.result == "(2.0, 'Its docstring.', [1])"


def test_the_profile_sees_a_product_in_code_that_was_not_rewritten(ready):
    ready.run("def squares(A):\n    for _ in during(0.5):\n        y = A @ A\n    spin(0.5)")
    (row, *_) = report_of(ready, "%%linalg --profile\nsquares(D)")["profile"]
    assert [each["kind"] for each in row["others"]] == ["products"]
    assert 0.4 < row["other"] < row["other"] + row["rest"] - 0.4


def test_a_call_from_an_earlier_cells_thread_is_not_charged_to_a_line(ready):
    ready.run("""
        %%linalg cpu
        import threading
        def invert():
            for _ in during(1):
                np.linalg.inv(D)
        (thread := threading.Thread(target=invert)).start()
        time.sleep(0.1)
    """)
    report = report_of(ready, "%%linalg kernel --profile\npass\npass\npass\nthread.join()")
    assert report["time"]["routed"] == 0
    assert {call["line"] for call in report["calls"]} <= {None}
    assert all(row["stayed"] == 0 for row in report["profile"] if row["line"])
