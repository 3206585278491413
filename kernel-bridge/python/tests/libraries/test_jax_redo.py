"""No GPU is used: the errors that one raises are injected."""

import contextlib
import traceback

import numpy as np
import pytest

import linalg_bridge
from linalg_bridge import last_report, route
from support import regular

jax = pytest.importorskip("jax")
jnp = jax.numpy
JaxRuntimeError = jax.errors.JaxRuntimeError
ArrayImpl = type(jnp.zeros(1))

NO_BLAS = "INTERNAL: Failed to initialize BLAS support"
NO_KERNEL = (
    "INTERNAL: Autotuning failed for HLO: %gemm_fusion_dot = f32[4,4]{1,0} fusion(%a, %b) "
    "with error: NOT_FOUND: No valid config found!"
)
DEVICE_ERRORS = [
    JaxRuntimeError(NO_BLAS),
    JaxRuntimeError("INTERNAL: No BLAS support in stream"),
    JaxRuntimeError(
        "INTERNAL: jaxlib/gpu/solver_handle_pool.cc:37: operation gpusolverDnCreate(&handle) "
        "failed: cuSolver internal error"
    ),
    JaxRuntimeError("INTERNAL: cuSolver internal error"),
    JaxRuntimeError("INTERNAL: failed to create cublas handle: the library was not initialized"),
    JaxRuntimeError("INTERNAL: CUBLAS_STATUS_NOT_INITIALIZED"),
    JaxRuntimeError("RESOURCE_EXHAUSTED: Out of memory while trying to allocate 4096 bytes."),
    ValueError("RESOURCE_EXHAUSTED: Error allocating device buffer"),
    RuntimeError("cuSolver has not been initialized"),
    RuntimeError("cuBlas allocation failure"),
    JaxRuntimeError(NO_KERNEL),
    JaxRuntimeError("INTERNAL: Autotuner could not compile any configs for HLO: %dot"),
    JaxRuntimeError("INTERNAL: No supported configs found for HLO: %dot"),
    JaxRuntimeError("INTERNAL: All supported configs failed to compile for HLO."),
    ValueError("NOT_FOUND: Failed to get configs for: 2 out of 24 instructions."),
]
OTHER_ERRORS = [
    JaxRuntimeError("INTERNAL: cuSolver invalid value error"),
    JaxRuntimeError("INVALID_ARGUMENT: Buffer has been deleted or donated."),
    ValueError("my data is out of memory"),
    ValueError("No valid config found"),
    JaxRuntimeError("FAILED_PRECONDITION: Autotune results file does not exist: results.pb"),
    TypeError(NO_BLAS),
    KeyboardInterrupt(),
]


def failing(error):
    def fail(*args, **kwargs):
        raise type(error)(*error.args)

    return fail


@contextlib.contextmanager
def broken_device(error=DEVICE_ERRORS[0]):
    """Every product and dense solve fails, on any device."""
    with pytest.MonkeyPatch.context() as patch, jax.disable_jit():
        for primitive in (jax.lax.dot_general_p, jax.lax.linalg.lu_p):
            patch.setattr(primitive, "impl", failing(error))
        yield


@pytest.fixture
def run(shell):
    """Run a cell that sets `x`, and return that."""
    matrix = regular(4).astype(np.float32)
    shell.push({"jax": jax, "jnp": jnp, "np": np, "n": matrix})
    shell.push({"a": jnp.asarray(matrix), "b": jnp.asarray(matrix[::-1].T)})

    def run(source, magic="%%linalg --quiet"):
        shell.run_cell(f"{magic}\n{source}").raise_error()
        return shell.user_ns.pop("x")

    return run


CELLS = [
    "x = a @ b",
    "x = n @ b",
    "x = a @ n.astype(float)",
    "x = np.ones((200, 200)) @ jnp.ones(200)",
    "x = a; x @= b",
    "x = n.copy(); x @= b",
    "x = a[0] @ b[1]",
    "x = jnp.stack([a, b])[:, None] @ jnp.stack([a, b, a])",
    "x = a.astype(int) @ b",
    "x = (a > 0) @ (b > 1)",
    "x = (9 * a).astype('int8') @ (9 * b).astype('int8')",
    "x = a.astype('bfloat16') @ b.astype('bfloat16')",
    "x = jnp.full((4, 4), 2.0) @ jnp.full(4, 3)",
    "x = (1j * a) @ b",
    "x = a[:0] @ b",
    "x = jnp.matmul(n, n)",
    "x = jnp.matmul(b=b, a=a, precision='highest')",
    "x = jnp.matmul(a.astype('int8') * 9, b.astype('int8') * 9, preferred_element_type='int32')",
    "x = jnp.dot(jnp.stack([a, b]), jnp.stack([b, a, a]))",
    "x = jnp.dot(2, a.astype('float16'))",
    "x = a.dot(b)",
    "x = jnp.linalg.solve(a, b)",
    "x = jnp.linalg.solve(jnp.stack([a, b]), b[0])",
    "x = jnp.linalg.solve(a.astype(int), np.arange(4))",
    "x = jnp.linalg.solve(jnp.full((1, 1), 2), jnp.full(1, 3.0))",
    "x = jnp.linalg.solve(jnp.stack([jnp.ones((2, 2)), a[:2, :2]]), b[0, :2])",
    "from jax.numpy.linalg import solve; x = solve(1j * a, b)",
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("x64", [False, True])
def test_a_redone_call_gives_what_jax_gives(run, x64):
    for source in CELLS:
        with jax.enable_x64(x64):
            want = run(source, magic="")
            with broken_device():
                got = run(source)
            assert type(got) is type(want), source
            assert jax.typeof(got) == jax.typeof(want), source
        got, want = np.asarray(got, complex), np.asarray(want, complex)
        np.testing.assert_allclose(got, want, rtol=1e-5, atol=1e-5, err_msg=source)
        (call,) = [call for call in last_report().calls if not call.is_small]
        assert (call.line, call.count, call.backend) == (2, 1, "kernel"), source
        assert NO_BLAS in call.reason


@pytest.mark.parametrize("error", DEVICE_ERRORS, ids=str)
def test_device_errors_are_redone(run, error):
    with broken_device(error):
        x = run("x = jnp.linalg.solve(a, a @ b)")
    np.testing.assert_allclose(x, run("x = b"), atol=1e-5)


@pytest.mark.parametrize("between", ["\n", ", %operand" * 100], ids=["next line", "long line"])
def test_the_report_keeps_why_autotuning_failed(run, between):
    why = " RESOURCE_EXHAUSTED: Out of memory while trying to allocate 4.15GiB."
    with broken_device(JaxRuntimeError(NO_KERNEL + between + why)):
        run("x = a @ b")
    reason = last_report().calls[0].reason
    assert reason.endswith(why)
    assert len(reason) < 400


@pytest.mark.parametrize("error", OTHER_ERRORS, ids=repr)
@pytest.mark.parametrize("source", ["x = a @ b", "x = jnp.dot(a, b)"])
def test_other_errors_pass_through_without_our_frames(run, source, error):
    with broken_device(error), pytest.raises(type(error)) as caught:
        run(source)
    assert caught.value.args == error.args
    assert caught.value.__context__ is None
    assert not any("/linalg_bridge/" in each.filename for each in traceback.extract_tb(caught.tb))


@pytest.mark.parametrize(
    ("owner", "name", "source"),
    [
        (jnp, "matmul", "x = jnp.matmul(a, b)"),
        (jnp, "dot", "x = jnp.dot(a, b)"),
        (jnp.linalg, "solve", "x = jnp.linalg.solve(a, b)"),
        (ArrayImpl, "__matmul__", "x = a @ b"),
        (ArrayImpl, "__rmatmul__", "x = n @ b"),
    ],
)
def test_a_replaced_function_is_guarded_and_left_in_place(run, monkeypatch, owner, name, source):
    want, fail = run(source), failing(DEVICE_ERRORS[0])
    monkeypatch.setattr(owner, name, fail)
    np.testing.assert_allclose(run(source), want, rtol=1e-5, atol=1e-5)
    assert getattr(owner, name) is fail


def test_an_operator_replaced_in_the_cell_is_guarded(run, shell):
    original = ArrayImpl.__matmul__
    shell.push({"fail": failing(DEVICE_ERRORS[0])})
    x = run(
        "saved, type(a).__matmul__ = type(a).__matmul__, fail\n"
        "try: x = a @ b\n"
        "finally: type(a).__matmul__ = saved"
    )
    assert ArrayImpl.__matmul__ is original
    np.testing.assert_allclose(x, run("x = a @ b"), atol=1e-5)


def test_a_block_guards_the_operators():
    a = jnp.arange(4.0).reshape(2, 2)
    with broken_device():
        with route() as report:
            assert (a @ a).tolist() == [[2, 3], [6, 11]]
        with pytest.raises(JaxRuntimeError):
            a @ a
    assert [call.function for call in report.calls] == ["jax.numpy.matmul"]


def test_strict_raises_and_mode_kernel_does_not_redo(run):
    with broken_device():
        with pytest.raises(linalg_bridge.FallbackError, match=NO_BLAS) as caught:
            run("x = a @ b", "%%linalg --strict")
        assert isinstance(caught.value.__cause__, JaxRuntimeError)
        with pytest.raises(JaxRuntimeError):
            run("x = a @ b", "%%linalg kernel")


def test_tracers_pass_through(run):
    source = "x = jax.jit(jax.grad(lambda b: jnp.linalg.solve(a, jnp.dot(n @ b, a @ b)).sum()))(b)"
    np.testing.assert_array_equal(run(source), run(source, magic=""))
    with broken_device(), pytest.raises(JaxRuntimeError):
        run("x = jax.vmap(lambda v: a @ v)(b)")


def test_the_device_error_stands_if_numpy_fails_too(run):
    with broken_device(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.linalg, "solve", failing(MemoryError()))
        with pytest.raises(JaxRuntimeError, match=NO_BLAS):
            run("x = jnp.linalg.solve(a, b)")


def test_a_result_that_the_device_cannot_take_stays_on_the_cpu(run, monkeypatch):
    want, put = run("x = a @ b"), jax.device_put
    full = failing(JaxRuntimeError("RESOURCE_EXHAUSTED: Out of memory"))
    monkeypatch.setattr(jax, "device_put", lambda x, place: put(x, place) if place else full())
    with broken_device():
        np.testing.assert_allclose(run("x = a @ b"), want, atol=1e-5)
    assert "which is on the CPU" in last_report().calls[0].reason


def test_a_failure_that_shows_only_in_the_queued_result_is_redone(run, shell, monkeypatch):
    """As an H100 with no free memory gave it."""
    late = "RESOURCE_EXHAUSTED: : CUDA_ERROR_OUT_OF_MEMORY: out of memory"
    waits, wait = [], ArrayImpl.block_until_ready

    def fail_once(self):
        waits.append(self.shape)
        if len(waits) == 1:
            raise JaxRuntimeError(late)
        return wait(self)

    shell.push({"c": jnp.ones((37, 37))})
    monkeypatch.setattr(ArrayImpl, "block_until_ready", fail_once)
    np.testing.assert_array_equal(run("x = c @ c"), np.full((37, 37), 37))
    assert late in last_report().calls[0].reason
    run("x = c @ c")
    waits[1:] = []
    run("x = c @ c")
    assert len(waits) == 1
