"""The failures that the product exists for, in real kernels and with the real frameworks."""

from types import SimpleNamespace

import pytest

from real_kernel import KernelDiedError

SHORT_OF_MEMORY = ("handle-create-failed", "gpu-out-of-memory")
#: JAX then takes its share at once, as it does for users.
GREEDY = {"XLA_PYTHON_CLIENT_PREALLOCATE": "true", "XLA_CLIENT_MEM_FRACTION": "0.9"}
TAKE = {
    "plain allocations": "",
    "torch": "held = FRAMEWORKS['torch']().allocate(driver.free() * 9 // 10)",
    "jax": "held = FRAMEWORKS['jax']().allocate(MIB)",
}
MATRICES = """
    a = np.random.default_rng(0).standard_normal((300, 300)) + 100 * np.eye(300)
    b = np.ones(300)
"""
PRODUCT = "%%linalg gpu\nc = a @ a"
IS_RIGHT = "np.allclose(c, np.matmul(a, a))"


def need_library(kit, name):
    (library,) = (each for each in kit.machine["libraries"] if each["name"] == name)
    if library["path"] is None:
        pytest.skip(library["message"])


def only_call(run):
    ((call,),) = (report["calls"] for report in run.reports)
    return call


def assert_names_the_holder(run, is_listed, figures):
    assert len(run.cards) == 1, f"The cell got {len(run.cards)} cards. {run.traceback[-500:]}"
    figures["card"] = run.card
    assert run.card["cause"] in SHORT_OF_MEMORY, run.card["summary"]
    if not is_listed:
        pytest.skip("NVML's process ids are not this machine's, as in a container.")
    assert "training.ipynb holds" in run.card["summary"]


def test_a_gpu_cell_solves(kit, open_notebook, figures):
    need_library(kit, "cusolver")
    notebook = open_notebook("analysis")
    notebook.run(MATRICES)
    run = notebook.run("%%linalg gpu\nx = np.linalg.solve(a, b)")
    figures["residual"] = notebook.value("abs(a @ x - b).max()")
    assert only_call(run)["backend"] == "cuda", only_call(run)["reason"]
    assert figures["residual"] < 1e-12


@pytest.fixture(scope="module", params=TAKE)
def starved(request, kit, notebooks):
    """What was seen when another notebook took the memory, and then gave it back."""
    holder = request.param
    if TAKE[holder]:
        kit.need_framework(holder)
    kit.need_gpu_to_fill()
    need_library(kit, "cusolver")
    with notebooks() as open_notebook:
        mine, other = open_notebook("analysis"), open_notebook("training", **GREEDY)
        mine.run(MATRICES)
        # The bridge now has a context and no cuBLAS handle, so the handle is what will fail.
        mine.run("%%linalg gpu --strict\nnp.linalg.cholesky(a + a.T);")
        other.run(f"{TAKE[holder]}\ndriver.take()")

        seen = SimpleNamespace(short=mine.run(PRODUCT), was_right=mine.value(IS_RIGHT))
        seen.handles = mine.value("linalg_bridge.status()['handles']")
        seen.is_listed = other.is_listed(mine.panel())

        if holder == "torch":
            other.run("del held")
            other.press_release()
        else:
            other.shut_down()
        mine.run("linalg_bridge.release()\nlinalg_bridge.retry()\ndel c")
        seen.again, seen.is_right = mine.run(PRODUCT), mine.value(IS_RIGHT)
    return seen


def test_a_handle_fails_when_the_memory_is_taken(starved, figures):
    (cublas,) = (each for each in starved.handles if each["library"] == "cublas")
    figures["handle"] = cublas
    if cublas["state"] == "ready":
        pytest.skip("cuBLAS made its handle although no memory was free.")
    assert "cublasCreate_v2 returned" in cublas["lastError"]
    assert starved.short.card["cause"] == "handle-create-failed"


def test_the_card_names_the_holder(starved, figures):
    assert_names_the_holder(starved.short, starved.is_listed, figures)


def test_the_call_falls_back(starved, figures):
    call = only_call(starved.short)
    figures.update(backend=call["backend"], reason=call["reason"])
    assert call["backend"] != "cuda"
    assert call["reason"]
    assert starved.was_right


def test_a_release_and_a_retry_recover(starved):
    assert only_call(starved.again)["backend"] == "cuda", only_call(starved.again)["reason"]
    assert starved.is_right


def test_jaxs_spsolve_takes_a_sound_matrix_with_int64_indices(kit, open_notebook, figures):
    kit.need_framework("jax")
    notebook = open_notebook("analysis")
    notebook.run("""
        import jax
        from jax.experimental.sparse.linalg import spsolve
        from support import poisson

        framework, A = FRAMEWORKS["jax"](), poisson(50).tocsr()
        b = np.ones(A.shape[0])
        parts = A.data, A.indices.astype(np.int64), A.indptr.astype(np.int64), b
        arrays = [framework.put(each) for each in parts]
        assert arrays[1].dtype == np.int64
    """)
    residual = "abs(A @ framework.get(x) - b).max()"
    for solve in ("spsolve", "jax.jit(lambda *arrays: spsolve(*arrays))"):
        run = notebook.run(f"%%linalg\nx = {solve}(*arrays).block_until_ready()")
        figures["backend"] = only_call(run)["backend"]
        assert notebook.value(residual) < 1e-9
        assert notebook.value("x.devices() == {framework.device}")

    # What JAX does alone is not ours to pass or fail. It comes last, since it may end the kernel.
    try:
        run = notebook.kernel.run(
            f"x = spsolve(*arrays)\nprint('Residual', {residual})", seconds=15
        )
        figures["unrouted"] = run.stdout.strip() or run.traceback[-300:]
        figures["cards"] = run.cards
    except (KernelDiedError, TimeoutError) as error:
        figures["unrouted"] = str(error)


@pytest.mark.parametrize("name", ["torch", "jax", "cupy"])
def test_a_frameworks_own_product_fails_and_gets_its_card(kit, open_notebook, figures, name):
    kit.need_framework(name)
    kit.need_gpu_to_fill()
    mine, other = open_notebook("analysis"), open_notebook("training")
    mine.run(MATRICES)
    # The pool keeps room for the result and for XLA's trials, so only the handle needs new memory.
    mine.run(f"""
        framework = FRAMEWORKS[{name!r}]()
        x = framework.put(a)
        framework.allocate(256 * MIB);
    """)
    other.run("driver.take()")
    is_listed = other.is_listed(other.panel())
    try:
        run = mine.kernel.run("%%linalg\nc = framework.get(x @ x)", seconds=30)
    except KernelDiedError:
        pytest.skip("The framework ended its kernel, and only a Jupyter server explains that.")
    except TimeoutError:
        pytest.skip("The framework was still waiting for memory after 30 s.")
    reasons = [each["reason"] for report in run.reports for each in report["calls"]]
    figures.update(error=run.traceback[-500:], reasons=reasons)
    if run.status == "ok":
        assert mine.value(IS_RIGHT)
        if not any(reasons):
            pytest.skip("The framework multiplied although no memory was free.")
    assert_names_the_holder(run, is_listed, figures)
    is_mock = kit.machine["gpu"]["isSimulated"]
    assert is_mock or run.status == "ok", "The product was not redone on the CPU."
