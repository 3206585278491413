"""The CUDA back end, on any GPU."""

import numpy as np
import pytest
import scipy.linalg as sla
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import linalg_bridge
from dense_calls import CALLS, ODD, PRODUCTS, VECTORS, is_routed, takes_stacks
from gpus import gpu_processes, gpus, needs
from linalg_bridge.client.session import session
from sparse_matrices import DEFECTS, SHAPES, dominant, scattered
from support import (
    FLOATS,
    backend_status,
    backends,
    handles,
    on_gpu,
    poisson,
    product,
    random_array,
    regular,
    routed_like_plain,
    wait_until,
)

A, B = poisson(20), np.ones(400)
D = regular(400)


def test_dense_calls_give_what_the_original_gives(gpu, subtests):
    needs("cusolver")
    rng = np.random.default_rng(0)
    for name, (make, call) in CALLS.items():
        for dtype, order, n in zip(FLOATS, "CFFC", (5, 70, 33, 70), strict=True):
            stack = (2,) if takes_stacks(name) and n == 5 else ()
            a = np.array(make(rng, stack, n, dtype), order=order)
            b = random_array(rng, (a.shape[-2], 11), dtype)
            if name not in VECTORS and is_routed(name):
                with subtests.test(f"{name} {dtype}"):
                    report = on_gpu(lambda: call(a, b), digits_lost=4)  # noqa: B023
                    assert backends(report) == {"cuda"}, report


@pytest.mark.parametrize("dtype", FLOATS)
def test_vectors_agree_up_to_phase(gpu, dtype):
    needs("cusolver")
    a = random_array(np.random.default_rng(1), (9, 14), dtype)
    square = a[:, :9]
    for call in (
        lambda: abs(np.linalg.eigh(square, "U")[1]),
        lambda: abs(sla.eigh(square, subset_by_index=(2, 4))[1]),
        lambda: [abs(each[:9]) for each in sla.svd(a, full_matrices=False)],
        lambda: abs(np.linalg.svd(a.T).U[:, :9]),
    ):
        assert backends(on_gpu(call, digits_lost=4)) == {"cuda"}


@pytest.mark.parametrize("dtype", FLOATS)
def test_only_mode_gpu_returns_a_gpus_vectors_and_pencils_stay_on_the_cpu(gpu, dtype):
    needs("openblas")
    square = random_array(np.random.default_rng(1), (9, 9), dtype)
    assert backends(routed_like_plain(lambda: np.linalg.eigh(square))) == {"openblas"}
    (call,) = on_gpu(lambda: sla.eigh(square, np.eye(9, dtype=dtype))).calls
    assert (call.backend, call.reason) == ("openblas", None)


def test_odd_input_gets_what_the_original_gives(gpu, subtests):
    needs("cusolver")
    rng = np.random.default_rng(1)
    cases = {name: (make(rng, (), 6, "float64"), call) for name, (make, call) in CALLS.items()}
    cases |= {name: (regular(6), call) for name, call in PRODUCTS.items()}
    for name, (a, call) in cases.items():
        b = random_array(rng, (len(a), 6))
        for kind, change in ODD.items():
            # Reflectors and pivots of a deficient matrix are no more unique than its vectors.
            if name not in VECTORS and not (kind == "constant" and "qr" in name):
                with subtests.test(f"{name} {kind}"):
                    on_gpu(lambda: call(change(a.copy()), b.copy()), digits_lost=4)  # noqa: B023
    assert linalg_bridge.status()["backends"][0]["state"] == "ready"


@pytest.mark.parametrize(("dtype", "scale"), [("float64", 1e-300), ("float32", 1e-35)])
def test_a_decomposition_near_underflow_is_left_to_lapack(gpu, dtype, scale):
    needs("cusolver")
    needs("openblas")
    a = (scale * random_array(np.random.default_rng(1), (6, 13))).astype(dtype)
    for call in (lambda: sla.svd(a), lambda: sla.eigh(a[:, :6])):
        assert backends(on_gpu(call, digits_lost=4)) == {"openblas"}
    assert linalg_bridge.status()["backends"][0]["state"] == "ready"


@pytest.mark.parametrize("side", "LU")
@pytest.mark.parametrize("decades", [1, 2, 3, 6])
def test_a_graded_matrix_keeps_its_small_eigenvalues(gpu, side, decades):
    needs("cusolver")
    scales = np.logspace(-decades, decades, 400)
    graded = (D + D.T) * scales * scales[:, None]
    with linalg_bridge.route("gpu"):
        values = np.linalg.eigvalsh(graded, side)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(graded, side), rtol=1e-6)


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_check_accepts_sound_products_of_any_scale_or_sign(gpu, dtype):
    rng = np.random.default_rng(6)
    a, b = random_array(rng, (130, 5000), dtype), random_array(rng, (5000, 130), dtype)
    scales = np.logspace(-6, 6, 130, dtype=a.real.dtype)
    ones = np.ones_like(a) / 3
    for pair in [
        (a * scales[:, None], b * scales),
        (abs(a), abs(b)),
        (ones, ones.T * 7),
        (a, 0 * b),
    ]:
        assert backends(on_gpu(lambda: product(*pair))) == {"cuda"}  # noqa: B023


def test_stacked_products_broadcast(gpu):
    rng = np.random.default_rng(2)
    for left, right in [((3, 1, 4, 5), (2, 5, 6)), ((4, 5), (7, 5, 2)), ((7, 4, 5), (5,))]:
        a, b = random_array(rng, left, complex), random_array(rng, right, complex)
        for pair in ((a, b), (a.mT.copy().mT, b), (a, a.mT)):
            assert backends(on_gpu(lambda: product(*pair))) == {"cuda"}  # noqa: B023


@pytest.mark.parametrize("cuda", [12, 13])
def test_sparse_solves(gpu, cuda):
    if gpu:
        gpu.use_cuda(cuda)
    elif not backend_status("cuda")["version"].startswith(str(cuda)):
        pytest.skip("It is for the other version of CUDA.")
    needs("cudss")
    rng = np.random.default_rng(3)
    for shape in SHAPES.values():
        for dtype in FLOATS:
            a = sp.csc_array(shape(scattered(rng, 60, dtype)))
            b = random_array(rng, (a.shape[0], 2), dtype)

            def solves(a=a, b=b):
                return spla.spsolve(a.tocsr(), b), [spla.splu(a).solve(b, t) for t in "NTH"]

            assert backends(on_gpu(solves)) == {"cuda"}
    # One for real matrices, and one for complex ones.
    made = [each for each in linalg_bridge.status()["handles"] if each["library"] == "cudss"]
    assert [each["created"] for each in made] == [1, 1]
    assert not gpu or gpu.events("created").count("cudss device=0") == 2


def test_a_singular_matrix_is_left_to_scipy_and_not_held_against_the_gpu(gpu):
    needs("cudss")
    rng = np.random.default_rng(4)
    for defect in DEFECTS.values():
        for dtype in FLOATS:
            a = sp.csc_array(defect(dominant(scattered(rng, 80, dtype)).tocsr(), rng))
            b = a @ random_array(rng, 80, a.dtype)
            assert backends(on_gpu(lambda: spla.spsolve(a, b))) == {"kernel"}  # noqa: B023
    assert backends(on_gpu(lambda: spla.spsolve(A, B))) == {"cuda"}


@pytest.mark.parametrize("library", ["cusolver", "cudss"])
def test_release_gives_everything_back_and_objects_carry_on(gpu, library):
    needs(library)
    others = gpu_processes()
    with linalg_bridge.route("gpu", always=True) as report:
        lu = spla.splu(A) if library == "cudss" else linalg_bridge.factorize(A.toarray())
        ours = listed_since(others)
        linalg_bridge.release()
        assert handles() == {}
        wait_until(lambda: not ours & gpu_processes())
        assert not gpu or gpu.events("destroyed")[-1] == "context device=0"
        assert np.allclose(A @ lu.solve(B), B)
    assert backends(report) == {"cuda"}


def listed_since(others):
    """In a container NVML has other ids for our processes, so they are known by being new."""
    if not (ours := gpu_processes() - others):
        pytest.skip("NVML lists no processes here.")
    return ours


def work_on_the_cpu():
    with linalg_bridge.route("cpu"):
        linalg_bridge.factorize(D).close()
    return True


def test_an_idle_gpu_is_given_back(gpu, monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_GPU_IDLE_SECONDS", "0.5")
    session.close()
    assert backends(on_gpu(lambda: product(D, D))) == {"cuda"}
    wait_until(lambda: work_on_the_cpu() and handles() == {})
    if gpu:
        wait_until(lambda: gpus()[0]["memory"]["used"] == 0)
        assert sorted(gpu.events("destroyed")) == sorted(gpu.events("created"))
    assert backends(on_gpu(lambda: product(D, D))) == {"cuda"}
