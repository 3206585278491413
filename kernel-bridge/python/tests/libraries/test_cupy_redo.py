"""No GPU is used, and CuPy is a mock."""

import pytest

from real_kernel import Kernel

SET_UP = """
    import linalg_bridge, numpy as np, mock_cupy as cp
    n = np.array([[2.0, 1], [1, 3]], np.float32)
    a, faults = cp.asarray(n), cp.faults
"""
#: As an H100 with no free memory gave it.
NO_HANDLE = "cp.CUBLASError('CUBLAS_STATUS_ALLOC_FAILED')"
STICKY = "cp.CUDARuntimeError('cudaErrorIllegalAddress: an illegal memory access was encountered')"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel"), LINALG_BRIDGE_EXPLAIN="0") as kernel:
        assert kernel.run(SET_UP).status == "ok"

        def run(source, computing=NO_HANDLE, reading=None, writing=None, flags=""):
            kernel.run(
                f"vars(faults).update(computing={computing}, reading={reading}, writing={writing})"
            )
            return kernel.run(f"%%linalg {flags}\n{source}")

        yield run


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("np.array_equal((a @ a).held, n @ n)", "cupy.matmul"),
        ("np.array_equal(a.dot(a).held, n @ n)", "cupy.dot"),
        ("np.array_equal(cp.linalg.solve(a, b=a).held, np.eye(2))", "cupy.linalg.solve"),
        ("[each.held.shape for each in cp.linalg.svd(a)][1] == (2,)", "cupy.linalg.svd"),
        ("cp.linalg.det(a).held.dtype == np.float32", "cupy.linalg.det"),
        ("cp.linalg.eigvals(a).held.dtype == np.complex64", "cupy.linalg.eigvals"),
    ],
)
def test_numpy_redoes_a_call_and_the_result_is_cupys(run, source, name):
    done = run(source)
    assert done.result == "True", done.traceback
    (call,) = (each for each in done.reports[0]["calls"] if each["reason"])
    assert (call["function"], call["line"]) == (name, 2)
    assert call["reason"].endswith("CuPy said: CUBLAS_STATUS_ALLOC_FAILED")


def test_with_no_memory_for_it_the_result_is_numpys(run):
    full = "cp.OutOfMemoryError(512)"
    done = run("type(a @ a) is np.ndarray", full, writing=full)
    assert done.result == "True", done.traceback
    assert "which is on the CPU" in done.reports[0]["calls"][0]["reason"]


@pytest.mark.parametrize(
    ("source", "how", "error"),
    [
        ("a @ a", {"flags": "--strict"}, "FallbackError"),
        ("a @ a", {"computing": STICKY}, "cudaErrorIllegalAddress"),
        ("a @ a", {"reading": STICKY}, "CUBLAS_STATUS_ALLOC_FAILED"),
        ("a @ a", {"computing": "cp.OutOfMemoryError(2**50)"}, "Out of memory allocating"),
        ("cp.matmul(a, a, a)", {}, "CUBLAS_STATUS_ALLOC_FAILED"),
    ],
)
def test_an_error_stands(run, source, how, error):
    assert error in run(source, **how).traceback.splitlines()[-1]
