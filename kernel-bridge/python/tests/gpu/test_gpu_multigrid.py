"""Multigrid on cuSPARSE and cuBLAS, on any GPU."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import linalg_bridge
from gpus import needs
from meshes import ORDER, SIDE, SUITED
from support import backends, handles, on_gpu, poisson, random_array

A, B = poisson(SIDE, 3), np.ones(ORDER)


def ways(report):
    return {(call.backend, call.method) for call in report.calls}


def test_the_cycle_runs_on_the_gpu(gpu, monkeypatch, subtests):
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "multigrid")
    linalg_bridge.retry()
    needs("cusparse")
    rng = np.random.default_rng(0)
    for name, make in SUITED.items():
        a = sp.csc_array(make(rng))
        b = random_array(rng, (a.shape[0], 2))

        def solves(a=a, b=b):
            return spla.spsolve(a, b), spla.splu(a).solve(b, "T")

        with subtests.test(name):
            assert ways(on_gpu(solves, digits_lost=6)) == {("cuda", "multigrid")}
    assert [handles()[name]["created"] for name in ("cusparse", "cublas")] == [1, 1]
    assert "cudss" not in handles()


def test_a_gpu_with_no_cudss_iterates_and_says_what_would_factor(simulator):
    simulator.without("libcudss")
    assert ways(on_gpu(lambda: spla.spsolve(A, B))) == {("cuda", "multigrid")}
    (call,) = on_gpu(lambda: spla.spsolve(1j * A, B)).calls
    assert call.backend != "cuda"
    assert "only real matrices" in call.reason
    assert "cuDSS for CUDA 12 or 13 was not found" in call.reason
    assert backends(on_gpu(lambda: spla.spsolve(2 * A, B))) == {"cuda"}


@pytest.mark.parametrize(
    "fault",
    [
        "cusparseCreate=2",
        "cusparseCreateCsr=2",
        "cusparseSpMV=6",
        "cusparseSpMV=garbage",
        "cusparseSpMV=sticky",
        "cusparseSpMV=abort",
        "cublasDaxpy_v2=garbage",
    ],
)
def test_a_fault_in_the_cycle_costs_only_a_fallback(simulator, fault):
    simulator.without("libcudss")
    simulator.fail(fault)
    (call,) = on_gpu(lambda: spla.spsolve(A, B)).calls
    # Refinement may outlast a product that is only a little wrong.
    assert call.reason or "garbage" in fault
