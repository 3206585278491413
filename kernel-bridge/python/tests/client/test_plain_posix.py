"""The plain POSIX platform, which `npm run check:posix` chooses on Linux."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import scipy.sparse.linalg as spla

import linalg_bridge
from linalg_bridge.client.session import session
from support import IS_PLAIN, backends, poisson, regular, routed_like_plain, skip_without

pytestmark = [
    pytest.mark.skipif(not IS_PLAIN, reason="`npm run check:posix` runs it."),
    pytest.mark.usefixtures("fresh_bridge"),
]

A = regular(1000)


def solve():
    return np.linalg.solve(A, A[0])


def test_none_of_linuxs_own_facilities_is_used():
    assert backends(routed_like_plain(solve)) == {"openblas"}
    status = linalg_bridge.status()
    worker = status["workers"][0]["pid"]
    for pid in (os.getpid(), status["bridge"]["pid"], worker):
        assert not [each for each in psutil.Process(pid).memory_maps() if "memfd" in each.path]
    scores = (Path(f"/proc/{pid}/oom_score_adj").read_text() for pid in (worker, "self"))
    assert len(set(scores)) == 1
    (host,) = status["devices"]
    assert 0 < host["memory"]["used"] < host["memory"]["total"] == psutil.virtual_memory().total


@pytest.mark.parametrize("name", ["portable", "suitesparse"])
def test_the_back_ends_that_need_no_mkl(name, monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_SPARSE", name)
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "multigrid" if name == "portable" else "direct")
    skip_without(name)
    a = poisson(20, 3)
    report = routed_like_plain(lambda: spla.spsolve(a, np.ones(8000)), digits_lost=6)
    assert backends(report) == {name}


def test_dense_calls_stay_in_the_kernel_without_openblas(monkeypatch):
    monkeypatch.setattr("linalg_bridge.client.blas._library_of", lambda package: None)
    (call,) = routed_like_plain(solve).calls
    assert call.backend == "kernel"
    assert "not built on OpenBLAS. Dense calls stay in the kernel" in call.reason


def test_the_file_gives_its_pages_back_and_serves_again():
    routed_like_plain(solve)
    descriptor = session._connection.memory.descriptor
    session._release_memory()
    assert os.fstat(descriptor).st_blocks == 0
    assert backends(routed_like_plain(solve)) == {"openblas"}


def test_a_full_disk_leaves_the_call_to_the_original(monkeypatch):
    monkeypatch.setattr(os, "fstatvfs", lambda _: SimpleNamespace(f_bavail=1, f_frsize=4096))
    with linalg_bridge.route(always=True) as report:
        np.testing.assert_allclose(A @ solve(), A[0], atol=1e-10)
    (call,) = report.calls
    assert call.backend == "kernel"
    assert f"{errno.ENOSPC}, 'The temporary folder has no room" in call.reason


def test_a_card_examines_the_matrix_and_tries_its_fix(kernel):
    card = kernel.run("""
        import os, numpy as np
        os.environ["LINALG_BRIDGE_DIAGNOSIS_SECONDS"] = "60"
        np.linalg.solve(np.array([[1.0, 2.0], [1.0, 2.0]]), np.ones(2))
    """).card
    assert "rows 0 and 1 are equal" in card["summary"]
    assert any(fix.get("tried") for fix in card["fixes"])
