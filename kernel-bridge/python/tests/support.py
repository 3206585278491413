"""Matrices and assertions that several test files use."""

import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import psutil
import pytest
import scipy
import scipy.sparse as sp
from hypothesis import strategies as st

import linalg_bridge
from linalg_bridge.interception.marks import MARKS, OPERAND

COMMAND = Path(sys.executable).with_name("linalg-bridge")
FLOATS = ["float32", "float64", "complex64", "complex128"]
dtypes = st.sampled_from(FLOATS)
rngs = st.integers(0, 2**16).map(np.random.default_rng)

#: From here on `scipy.linalg` takes stacks, and its `solve` and `inv` are routed.
SCIPY_IS_BATCHED = np.lib.NumpyVersion(scipy.__version__) >= "1.17.0"

#: The plain POSIX platform is chosen, in place of Linux's own.
IS_PLAIN = os.environ.get("LINALG_BRIDGE_PLATFORM") == "posix"
only_on_linux = pytest.mark.skipif(
    sys.platform != "linux" or IS_PLAIN, reason="It needs Linux's own facilities."
)
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="It needs Windows.")

without_own_node = pytest.mark.skipif(
    Path(sys.prefix, "bin", "node").exists(), reason="This environment's own Node cannot be hidden."
)


def poisson(side, dimensions=2):
    line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    matrix = line
    for _ in range(dimensions - 1):
        matrix = sp.kronsum(matrix, line)
    return sp.csc_array(matrix)


def random_array(rng, shape, dtype=float):
    values = rng.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values).astype(dtype)


def regular(order, seed=0):
    """Dense, unsymmetric and well conditioned."""
    return random_array(np.random.default_rng(seed), (order, order)) + 3 * order**0.5 * np.eye(
        order
    )


def observe(call):
    """What a caller sees: the result or the exception, and the warnings with their places."""
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        try:
            outcome = call()
        except Exception as error:
            outcome = error
    return outcome, [
        (each.category, str(each.message), each.filename, each.lineno) for each in seen
    ]


def assert_same(got, want, digits_lost=3):
    """Equal in type, dtype, shape and layout, and in value up to rounding."""
    assert type(got) is type(want), (got, want)
    if isinstance(want, Exception):
        assert str(got) == str(want)
        assert type(got.__context__) is type(want.__context__)
    elif isinstance(want, tuple | list):
        for pair in zip(got, want, strict=True):
            assert_same(*pair, digits_lost)
    elif sp.issparse(want):
        assert_same(got.toarray(), want.toarray(), digits_lost)
    elif isinstance(want, np.ndarray | np.generic):
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        assert got.flags.writeable == want.flags.writeable
        if want.ndim <= 2:
            assert (got.flags.c_contiguous, got.flags.f_contiguous) == (
                want.flags.c_contiguous,
                want.flags.f_contiguous,
            )
        got, want = np.asarray(got), np.asarray(want)
        if want.dtype.kind in "fc":
            size = np.abs(want[np.isfinite(want)]).max(initial=0)
            tolerance = 10.0**digits_lost * float(np.finfo(want.dtype).eps) * float(size)
            np.testing.assert_allclose(got, want, rtol=0, atol=tolerance)
        else:
            np.testing.assert_array_equal(got, want)
    else:
        assert got == want


def routed_like_plain(call, digits_lost=3, **options):
    """Check that routing changes nothing that the caller sees, and return the report."""
    want, want_warnings = observe(call)
    with linalg_bridge.route(**{"always": True, **options}) as report:
        got, got_warnings = observe(call)
    assert_same(got, want, digits_lost)
    assert got_warnings == want_warnings
    assert not any("handed over" in (call.reason or "") for call in report.calls), report
    return report


def on_gpu(call, **options):
    return routed_like_plain(call, mode="gpu", **options)


def product(a, b):
    return MARKS[OPERAND](a) @ b


def handles():
    return {each["library"]: each for each in linalg_bridge.status()["handles"]}


def backends(report):
    return {call.backend for call in report.calls}


def backend_status(name):
    (found,) = (each for each in linalg_bridge.status()["backends"] if each["name"] == name)
    return found


def skip_without(name):
    status = backend_status(name)
    if status["state"] == "unavailable":
        pytest.skip(status["message"])


def after_mkl():
    """Where a sparse solve goes when MKL cannot take it."""
    return "kernel" if backend_status("suitesparse")["state"] == "unavailable" else "suitesparse"


def is_running(pid):
    """A process shows as a zombie while its other threads are still ending."""
    if sys.platform != "linux":
        return psutil.pid_exists(pid)
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        return state != "Z" or len(list(Path(f"/proc/{pid}/task").iterdir())) > 1
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.01)
