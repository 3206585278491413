"""No GPU is used: the errors that one raises are injected on a mock device."""

import traceback

import pytest

import linalg_bridge
from linalg_bridge import last_report, route
from real_kernel import Kernel

torch = pytest.importorskip("torch")
from torch_device import DEVICE, device  # noqa: E402

#: As an H100 with no free memory gave it.
NO_HANDLE = RuntimeError(
    "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"
)
NO_MEMORY = torch.OutOfMemoryError(
    "CUDA out of memory. Tried to allocate 20.00 MiB. GPU 0 has a total capacity of 79.18 GiB "
    "of which 3.06 MiB is free."
)
ADVICE = "\nCUDA kernel errors might be asynchronously reported at some other API call."
STICKY = RuntimeError(f"CUDA error: device-side assert triggered{ADVICE}")
DEVICE_ERRORS = [
    NO_HANDLE,
    NO_MEMORY,
    RuntimeError("CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasSgemm(handle)`"),
    RuntimeError(
        "cusolver error: CUSOLVER_STATUS_INTERNAL_ERROR, when calling `cusolverDnCreate(handle)`."
    ),
    RuntimeError(f"CUDA error: out of memory{ADVICE}"),
]
OTHER_ERRORS = [
    STICKY,
    RuntimeError(f"CUDA error: an illegal memory access was encountered{ADVICE}"),
    RuntimeError("CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm(handle)`"),
    ValueError("my data is out of memory"),
    KeyboardInterrupt(),
]
CALLS = [
    "a @ b",
    "b @ a[0]",
    "torch.stack([a, b]) @ b",
    "torch.matmul(input=a, other=b)",
    "a.mm(b)",
    "torch.addmm(a, a, b, alpha=2)",
    "torch.einsum('ij,jk', a, b)",
    "torch.nn.functional.linear(a, b, a[0])",
    "torch.linalg.multi_dot([a, b, a])",
    "torch.linalg.solve(a, b, left=False)",
    "torch.linalg.inv(a)",
    "torch.linalg.cholesky(a @ a.T, upper=True)",
    "torch.linalg.eigh(a + a.T).eigenvalues",
    "torch.linalg.svd(a).S",
    "torch.linalg.slogdet(a).logabsdet",
    "torch.linalg.lstsq(a[:, :3], b, driver='gels').solution",
]


@pytest.fixture
def gpu_mock():
    with device() as mode:
        yield mode


@pytest.fixture
def run(shell, gpu_mock):
    """Run a cell that sets `x`, and return that."""
    torch.manual_seed(0)
    a, b = (torch.randn(4, 4).double().to(DEVICE).requires_grad_() for _ in range(2))
    shell.push({"torch": torch, "a": a, "b": b})

    def run(source, magic="%%linalg --quiet"):
        shell.run_cell(f"{magic}\n{source}").raise_error()
        return shell.user_ns.pop("x")

    return run


@pytest.mark.parametrize("call", CALLS)
def test_a_redone_call_gives_the_result_and_the_gradient(run, gpu_mock, call):
    source = f"y = {call}\nx = y, *torch.autograd.grad(y.square().sum(), a)"
    want = run(source, magic="")
    gpu_mock.computing = NO_HANDLE
    for got, expected in zip(run(source), want, strict=True):
        assert (got.device, got.dtype) == (DEVICE, expected.dtype)
        torch.testing.assert_close(got.cpu(), expected.cpu())
    assert {(each.line, each.backend) for each in last_report().calls} == {(2, "kernel")}
    assert all(str(NO_HANDLE) in each.reason for each in last_report().calls)


@pytest.mark.parametrize("error", DEVICE_ERRORS, ids=lambda each: str(each)[:50])
def test_device_errors_are_redone_and_the_panel_hears_of_it(run, gpu_mock, fresh_bridge, error):
    want, gpu_mock.computing = run("x = a @ b").cpu(), error
    assert torch.equal(run("for _ in range(3): x = a @ b").cpu(), want)
    (call,) = last_report().calls
    (shown,) = linalg_bridge.status()["fallbacks"]
    assert (shown["function"], shown["count"], shown["reason"]) == ("torch.matmul", 3, call.reason)


@pytest.mark.parametrize("error", OTHER_ERRORS, ids=lambda each: repr(each)[:50])
def test_other_errors_pass_through_without_our_frames(run, gpu_mock, error):
    gpu_mock.computing = error
    with pytest.raises(type(error)) as caught:
        run("x = torch.linalg.inv(a)")
    assert (caught.value.args, caught.value.__context__) == (error.args, None)
    assert not any("/linalg_bridge/" in each.filename for each in traceback.extract_tb(caught.tb))


@pytest.mark.parametrize("flag", ["", "--strict"])
def test_a_handle_that_fails_after_a_sticky_error_is_not_redone(run, gpu_mock, flag):
    gpu_mock.computing, gpu_mock.reading = NO_HANDLE, STICKY
    with pytest.raises(RuntimeError) as caught:
        run("x = a @ b", f"%%linalg {flag}")
    assert caught.value.args == NO_HANDLE.args


def test_a_result_stays_on_the_cpu_only_for_lack_of_memory(run, gpu_mock):
    gpu_mock.computing = gpu_mock.writing = NO_MEMORY
    x = run("x = a @ b")
    assert (x.is_cpu, x.requires_grad) == (True, True)
    assert "which is on the CPU" in last_report().calls[0].reason
    gpu_mock.writing = STICKY
    with pytest.raises(RuntimeError, match="device-side assert"):
        run("x = a @ b")


@pytest.mark.parametrize(
    "source",
    [
        "x = torch.matmul(a.detach(), b.detach(), out=torch.empty_like(a))",
        "v = a[0, 0].expand(10**7, 1); x = v @ v.T",
        "x = torch.linalg.inv(0 * a)",
        "with torch.autocast('mock'): x = torch.linalg.inv(a)",
    ],
    ids=["out", "too large for the host", "fails on the CPU too", "autocast"],
)
def test_the_error_stands_where_no_redo_would_do(run, gpu_mock, source):
    gpu_mock.computing = NO_MEMORY
    with pytest.raises(torch.OutOfMemoryError):
        run(source)


def test_strict_raises_and_mode_kernel_does_not_redo(run, gpu_mock):
    gpu_mock.computing = NO_HANDLE
    with pytest.raises(linalg_bridge.FallbackError, match="cublasCreate"):
        run("x = a @ b", "%%linalg --strict")
    with pytest.raises(RuntimeError, match=r"^CUDA error"):
        run("x = a @ b", "%%linalg kernel")


def test_a_block_guards_the_operator_and_leaves_the_class_as_it_was(gpu_mock):
    a, before = torch.eye(2).to(DEVICE), {**vars(torch.Tensor)}
    gpu_mock.computing = NO_HANDLE
    with route():
        assert (a @ a).cpu().tolist() == [[1, 0], [0, 1]]
    assert vars(torch.Tensor) == before


def test_a_solve_with_factors_returns_to_the_device(gpu_mock):
    b = torch.ones(2).to(DEVICE).requires_grad_()
    x = linalg_bridge.factorize(4 * torch.eye(2).to(DEVICE)).solve(b)
    (slope,) = torch.autograd.grad(x.sum(), b)
    assert (x.device, slope.device) == (DEVICE, DEVICE)
    assert x.cpu().tolist() == slope.cpu().tolist() == [0.25, 0.25]


def test_the_report_the_panel_and_the_card_name_the_holder(simulator, tmp_path):
    with Kernel(tmp_path) as kernel, simulator.taken(leaving_mib=100) as holder:
        run = kernel.run(f"""
            %%linalg
            import linalg_bridge, torch, torch_device
            with torch_device.device() as mode:
                a = torch.eye(2).to(torch_device.DEVICE)
                mode.computing = {NO_HANDLE!r}
                x = (a @ a).cpu()
        """)
        (shown,) = kernel.value("linalg_bridge.status()['fallbacks']")
    assert run.status == "ok", run.traceback
    assert f"(process {holder}) holds 3.9 GiB" in run.card["summary"]
    for said in (run.reports[0]["calls"][0]["why"], shown["holders"]):
        assert f"(process {holder}) held 3.9 GiB" in said
