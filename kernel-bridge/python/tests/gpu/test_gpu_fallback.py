"""Whatever is wrong with the GPU, the answer comes from the CPU and the report says why."""

import numpy as np
import pytest
import scipy.linalg as sla
import scipy.sparse.linalg as spla

import linalg_bridge
from support import backends, handles, on_gpu, poisson, product, regular, routed_like_plain

A, B = poisson(12), np.ones(144)
D = regular(144)
S = D + D.T
WORK = {
    "product": lambda: product(D, D),
    "solve": lambda: np.linalg.solve(D, B),
    "sparse": lambda: spla.spsolve(A + A @ A.multiply(np.arange(144) / 999), B),
    "triangular": lambda: sla.solve_triangular(D, B),
    "lu": lambda: sla.lu_factor(D),
    "cholesky": lambda: np.linalg.cholesky(S),
    "qr": lambda: np.linalg.qr(D, "r"),
    "eigh": lambda: np.linalg.eigh(S),
    "eigvalsh": lambda: np.linalg.eigvalsh(S),
    "svd": lambda: np.linalg.svd(D),
}


@pytest.fixture(autouse=True)
def only_factors(monkeypatch):
    """Multigrid would stand in on the GPU for factors that are missing or do not fit."""
    monkeypatch.setenv("LINALG_BRIDGE_METHOD", "direct")


def cuda():
    return linalg_bridge.status()["backends"][0]


def falls_back(work, words, cause=None):
    (call,) = on_gpu(WORK[work]).calls
    assert call.backend == ("mkl" if work == "sparse" else "openblas")
    assert words in call.reason
    assert cause is None or call.causes == (cause,)
    assert cause is None or cuda()["cause"] == cause
    return call.reason


def works(work):
    return backends(on_gpu(WORK[work])) == {"cuda"}


@pytest.mark.parametrize(
    ("fault", "work", "words", "cause"),
    [
        ("cuInit=34", "product", "stub", "driver-stub"),
        ("cuInit=100", "product", "sees no GPU", "no-device"),
        ("cuInit=803", "product", "does not match", "driver-library-mismatch"),
        ("cuInit=999", "product", "CUDA_ERROR_UNKNOWN", "gpu-error"),
        ("cuDevicePrimaryCtxRetain=46", "solve", "to itself", "device-busy"),
        ("cublasCreate_v2=3", "product", "CUBLAS_STATUS_ALLOC_FAILED", "handle-create-failed"),
        ("cusolverDnCreate=7", "solve", "cuSOLVER handle", "handle-create-failed"),
        ("cudssCreate=2", "sparse", "cuDSS handle", "handle-create-failed"),
        ("cuMemAlloc_v2=2", "solve", "out of memory", "gpu-out-of-memory"),
        ("cudssExecute=2", "sparse", "out of memory", "gpu-out-of-memory"),
        ("cudssExecute=5", "sparse", "CUDSS_STATUS_EXECUTION_FAILED", "solver-failed"),
        ("cudssGetProperty=5", "sparse", "not work with this driver", "cuda-library-conflict"),
        ("cublasDgemm_v2=15", "product", "CUBLAS_STATUS_NOT_SUPPORTED", "gpu-error"),
        ("cublasDgemm_v2=sticky", "product", "sticky", "illegal-memory-access"),
        ("cuMemcpyDtoH_v2=710", "solve", "sticky", "device-side-assert"),
        ("libcuda=abort", "product", "SIGABRT while loading", "native-crash"),
        ("libcusolver=abort", "solve", "SIGABRT while loading cuSOLVER", "native-crash"),
        ("cusolverDnDgetrf=abort", "solve", "SIGABRT.", "native-crash"),
        ("cuInit=hang", "product", "hung for 2 s while loading", "native-hang"),
        ("libcublas=hang", "product", "hung for 2 s while loading cuBLAS", "native-hang"),
        ("cublasCreate_v2=hang", "product", "while creating a cuBLAS handle", "native-hang"),
        ("cusolverDnDgetrf=singular", "solve", "The matrix is sound", "solver-failed"),
        ("cusolverDnDpotrf=singular", "cholesky", "The matrix is sound", "solver-failed"),
        ("cudssExecute=singular", "sparse", "The matrix is sound", "solver-failed"),
        ("cublasDgemm_v2=garbage", "product", "failed its check", "solver-failed"),
        ("cublasDtrsm_v2=garbage", "triangular", "failed its check", "solver-failed"),
        ("cusolverDnDgetrs=garbage", "solve", "failed its check", "solver-failed"),
        ("cusolverDnDgetrf=garbage", "lu", "failed its check", "solver-failed"),
        ("cusolverDnDpotrf=garbage", "cholesky", "failed its check", "solver-failed"),
        ("cusolverDnDgeqrf=garbage", "qr", "failed its check", "solver-failed"),
        ("cusolverDnDsyevd=garbage", "eigh", "failed its check", "solver-failed"),
        ("cusolverDnDsyevd=garbage", "eigvalsh", "failed its check", "solver-failed"),
        ("cusolverDnDgesvd=garbage", "svd", "failed its check", "solver-failed"),
        ("cudssExecute=garbage", "sparse", "failed its check", "solver-failed"),
    ],
)
def test_a_fault_and_the_recovery(simulator, monkeypatch, fault, work, words, cause):
    if "hang" in fault:
        monkeypatch.setenv("LINALG_BRIDGE_LOAD_SECONDS", "2")
    simulator.fail(fault)
    falls_back(work, words, cause)

    simulator.fail("")
    linalg_bridge.retry()
    assert works("eigvalsh" if work in ("eigh", "svd") else work)
    assert cuda()["state"] == "ready"


SCALES = np.logspace(-2, 2, 144, dtype=np.float32)


@pytest.mark.parametrize(
    ("symbol", "call"),
    [
        ("cublasDgemm_v2", lambda: product(D * SCALES**4, D / SCALES[:, None] ** 4)),
        ("cublasDtrsm_v2", lambda: sla.solve_triangular(D * SCALES**4, D)),
        ("cusolverDnSgetrs", lambda: sla.solve(D.astype("f") * SCALES, B.astype("f"))),
        ("cusolverDnSgesvd", lambda: sla.svdvals(np.tile(D[:, :4], (2000, 1)).astype("f"))),
    ],
)
def test_scale_and_size_hide_no_wrong_answer(simulator, symbol, call):
    assert backends(on_gpu(call)) == {"cuda"}
    simulator.fail(f"{symbol}=garbage")
    linalg_bridge.release()
    on_gpu(call)


def test_auto_does_not_hang_on_a_gpu_that_it_only_wanted_to_measure(simulator, monkeypatch):
    monkeypatch.setenv("LINALG_BRIDGE_LOAD_SECONDS", "5")
    simulator.fail("cublasSgemm_v2=hang")
    report = routed_like_plain(lambda: product(regular(900), regular(900)))
    assert backends(report) == {"openblas"}
    assert "while measuring the GPU" in report.notes[0]


def test_retry_moves_a_held_factorization_back(simulator):
    simulator.fail("cusolverDnCreate=2")
    with linalg_bridge.route("gpu"):
        lu = linalg_bridge.factorize(D)
    simulator.fail("")
    linalg_bridge.retry()
    with linalg_bridge.route("gpu", strict=True) as report:
        assert np.allclose(D @ lu.solve(B), B)
    assert backends(report) == {"cuda"}


def test_a_driver_that_will_not_load(simulator):
    (simulator.without("libcuda") / "libcuda.so.1").write_text("not a library")
    falls_back("product", "is there but will not load", "driver-missing")


def test_a_32_bit_driver_comes_first(simulator, tmp_path, monkeypatch):
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        contents = bytearray((simulator.libraries(12) / name).read_bytes())
        contents[4] = 1
        (tmp_path / name).write_bytes(contents)
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:{simulator.libraries(12)}")
    assert works("product")
    assert linalg_bridge.status()["devices"][0]["kind"] == "gpu"


@pytest.mark.parametrize(("libraries", "driver"), [(12, 11040), (13, 12090)])
def test_a_driver_that_is_too_old(simulator, libraries, driver):
    simulator.use_cuda(libraries)
    simulator.set(DRIVER_VERSION=driver)
    falls_back("product", f"the libraries need {libraries}", "driver-too-old")


def test_no_visible_device_until_the_variable_is_mended(simulator, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    falls_back("product", 'CUDA_VISIBLE_DEVICES is ""', "no-device")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    linalg_bridge.retry()
    assert works("product")
    monkeypatch.setenv("CUDA_DEVICE", "3")
    linalg_bridge.retry()
    falls_back("product", "There is no GPU 3, which CUDA_DEVICE names")


def test_a_device_that_is_not_there(simulator):
    for _ in range(4):
        (call,) = on_gpu(WORK["product"], device=3).calls
        assert "There is no GPU 3. The visible ones are: 0." in call.reason
    assert works("product")


@pytest.mark.parametrize(
    ("library", "work", "other"),
    [("cuBLAS", "product", None), ("cuSOLVER", "solve", "sparse"), ("cuDSS", "sparse", "solve")],
)
def test_a_missing_library_leaves_the_others_in_use(simulator, library, work, other):
    simulator.without(f"lib{library.lower()}")
    assert "`cuda12` extra" in falls_back(work, f"{library} for CUDA 12 or 13 was not found")
    assert simulator.events("created") == []
    assert works(other) if other else cuda()["cause"] == "cuda-library-missing"


def test_cuda_13_without_cudss_is_told_of_its_own_extra(simulator):
    folder = simulator.without("lib")
    for path in simulator.libraries(13).glob("lib*.so*"):
        if not path.name.startswith("libcudss"):
            (folder / path.name).symlink_to(path)
    assert "`cuda12`" not in falls_back("sparse", "package's `cuda13` extra")
    assert "package's `cuda13` extra" in linalg_bridge.status()["libraries"][2]["fix"]


def test_an_nvrtc_that_will_not_load_does_not_stop_cublas(simulator):
    (simulator.without() / "libnvrtc.so.12").write_text("not a library")
    assert works("product")


def test_a_thin_matrix_whose_workspace_would_wrap(simulator):
    tall = np.ones((2**24, 1))
    with linalg_bridge.route("gpu", always=True) as report:
        q, r = np.linalg.qr(tall)
    assert np.allclose(q * r, 1)
    assert backends(report) == {"openblas"}
    assert all("32-bit counts" in call.reason for call in report.calls)


def test_a_handle_starved_by_another_process(simulator):
    # Room for a context, but not for a handle beside it.
    with simulator.taken(leaving_mib=140):
        falls_back("product", "with 12 MiB of 4.0 GiB free", "handle-create-failed")
        (failed,) = handles().values()
        assert (failed["library"], failed["state"], failed["created"]) == ("cublas", "failed", 0)
        assert "CUBLAS_STATUS_ALLOC_FAILED" in failed["lastError"]
        assert simulator.events("destroyed") == ["context device=0"]
    assert works("product")


def test_a_call_that_does_not_fit_is_refused_before_its_upload(simulator):
    assert works("product")
    with simulator.taken(leaving_mib=16):
        for _ in range(4):
            falls_back("product", "the call needs 1 MiB more", "gpu-out-of-memory")
    assert works("product")


def test_after_a_sticky_error_the_next_call_gets_a_new_process(simulator):
    with linalg_bridge.route("gpu", always=True) as report:
        lu = linalg_bridge.factorize(D)
        simulator.fail("cusolverDnDgetrs=sticky")
        assert np.allclose(D @ lu.solve(B), B)
    assert (report.calls[1].backend, "sticky" in report.calls[1].reason) == ("openblas", True)
    simulator.fail("")
    assert works("solve")


def test_a_part_that_keeps_failing_rests_while_the_others_work(simulator):
    simulator.fail("cusolverDnCreate=2")
    for turn in range(6):
        assert ("resting" in falls_back("solve", "cuSOLVER handle")) == (turn >= 3)
        assert works("product")
    simulator.fail("")
    assert not works("solve")
    linalg_bridge.retry()
    assert works("solve")


def test_strict_raises_in_place_of_the_fallback(simulator):
    simulator.fail("cublasCreate_v2=3")
    with (
        linalg_bridge.route("gpu", always=True, strict=True),
        pytest.raises(linalg_bridge.FallbackError, match="cuBLAS handle"),
    ):
        WORK["product"]()


def test_an_nvml_that_aborts_costs_only_its_figures(simulator):
    simulator.fail("nvmlInit_v2=abort")
    assert [each["kind"] for each in linalg_bridge.status()["devices"]] == ["cpu"]
    assert works("product")
