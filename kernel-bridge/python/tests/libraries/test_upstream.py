"""NumPy's and SciPy's own suites, routed. `npm run check:upstream` runs them."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

SUITES = {
    "numpy.linalg": ["numpy.linalg.tests", "numpy.matrixlib.tests.test_matrix_linalg"],
    "scipy.linalg": [
        f"scipy.linalg.tests.test_{name}"
        for name in ("basic", "decomp", "decomp_lu", "decomp_cholesky", "batch")
    ],
    "scipy.sparse.linalg": [
        "scipy.sparse.linalg._dsolve.tests.test_linsolve",
        "scipy.sparse.linalg._eigen.arpack.tests.test_arpack",
    ],
    "scipy.integrate": ["scipy.integrate._ivp.tests.test_ivp"],
}

#: Tests that fail when routed, none for a wrong number.
EXCEPTIONS = {
    "test_lu_refcount": "It expects perm_r to hold a reference to the object that splu returned.",
}
#: Tests that also fail in mode gpu.
GPU_EXCEPTIONS = {
    f"test_1x1_lwork[{driver}]": "It pins the sign of an eigenvector." for driver in ("evd", "evr")
}


@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    ("mode", "suite", "method"),
    [
        *((mode, suite, "") for mode in ("auto", "gpu") for suite in SUITES),
        ("auto", "scipy.sparse.linalg", "multigrid"),
    ],
)
def test_upstream_suite(mode, suite, method, tmp_path, request, monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", method)
    gpu = request.getfixturevalue("gpu") if mode == "gpu" else None
    results = tmp_path / "results.xml"
    options = ["-q", "-m", "not slow", "--tb=short", "--disable-warnings", f"--junitxml={results}"]
    plugin = ["-p", "linalg_bridge.pytest_plugin", "--linalg-mode", mode]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *plugin, *options, "--pyargs", *SUITES[suite]],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode in (0, 1), done.stdout + done.stderr
    print(f"{suite}, {mode} {method}", *done.stdout.splitlines()[-2:], sep="\n  ")

    failed = {
        case.get("name")
        for case in ElementTree.parse(results).iter("testcase")
        if case.find("failure") is not None or case.find("error") is not None
    }
    assert failed <= (EXCEPTIONS | (GPU_EXCEPTIONS if mode == "gpu" else {})).keys(), done.stdout
    # Passing means nothing unless the calls left the kernel.
    bridged, total = map(int, re.search(r"(\d+) of (\d+) calls ran", done.stdout).groups())
    assert bridged > total / 2
    if gpu:
        assert sorted(gpu.events("destroyed")) == sorted(gpu.events("created"))
