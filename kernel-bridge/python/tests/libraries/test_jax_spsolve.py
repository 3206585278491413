from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp

import linalg_bridge
from linalg_bridge import route
from support import observe, poisson, random_array

jax = pytest.importorskip("jax")
jnp = jax.numpy
linalg = pytest.importorskip("jax.experimental.sparse.linalg")
spsolve = linalg.spsolve

NAME = "jax.experimental.sparse.linalg.spsolve"


@pytest.fixture(autouse=True)
def doubles():
    # Not the context manager, under which JAX's own callback fails on other threads.
    jax.config.update("jax_enable_x64", True)
    yield
    jax.config.update("jax_enable_x64", False)


def system(dtype=float, index_type=np.int32, side=5):
    """Unsymmetric in values and in pattern, so that a wrong transpose shows."""
    rng = np.random.default_rng(side)
    A = sp.csr_array(poisson(side) + sp.eye_array(side**2, k=3) / 2)
    data = A.data + random_array(rng, A.nnz, dtype) / 20
    b = random_array(rng, side**2, dtype)
    arrays = (data.astype(dtype), A.indices.astype(index_type), A.indptr.astype(index_type), b)
    return tuple(map(jnp.asarray, arrays))


def dense(data, indices, indptr):
    rows = np.repeat(np.arange(len(indptr) - 1), np.diff(indptr))
    return jnp.zeros((len(indptr) - 1,) * 2, data.dtype).at[rows, indices].add(data)


def assert_close(got, want):
    assert isinstance(got, jax.Array)
    assert jax.typeof(got) == jax.typeof(want)
    np.testing.assert_allclose(got, want, atol=1e3 * np.finfo(want.dtype).eps * abs(want).max())


def bridged(report):
    assert {call.function for call in report.calls} <= {NAME}
    return sum(call.count for call in report.calls if call.backend != "kernel")


def fresh_jit():
    """JAX keeps traces by function, so each test needs its own."""
    return jax.jit(lambda *arrays: spsolve(*arrays))


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("index_type", [np.int32, np.int64])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_solves_once_in_the_bridge(dtype, index_type, compiled):
    arrays = system(dtype, index_type)
    want = spsolve(*arrays).block_until_ready()
    with route("cpu", always=True, strict=True) as report:
        got = (fresh_jit() if compiled else spsolve)(*arrays).block_until_ready()
        assert linalg.spsolve is spsolve
    assert_close(got, want)
    assert [call.count for call in report.calls] == [1]
    assert bridged(report) == 1


@pytest.mark.parametrize(
    ("dtype", "compiled", "mode"),
    [(float, False, "cpu"), (complex, True, "cpu"), (complex, True, "kernel")],
)
def test_derivatives_match_those_of_a_dense_solve(dtype, compiled, mode):
    data, indices, indptr, b = system(dtype)

    def derivatives(solve, compiled=True):
        gradient = jax.grad(lambda *args: jnp.sum(abs(solve(*args)) ** 2), (0, 1))

        def everything(*point):
            direction = tuple(each[::-1] for each in point)
            curvature = jax.grad(lambda *args: jnp.sum(abs(gradient(*args)[0]) ** 2), (0, 1))
            return (
                jax.jvp(solve, point, direction),
                jax.jvp(lambda data: solve(data, point[1]), point[:1], direction[:1]),
                jax.jvp(gradient, point, direction),
                curvature(*point),
            )

        return jax.block_until_ready((jax.jit(everything) if compiled else everything)(data, b))

    want = derivatives(lambda data, b: jnp.linalg.solve(dense(data, indices, indptr), b))
    with route(mode, always=True, strict=True) as report:
        got = derivatives(lambda data, b: spsolve(data, indices, indptr, b), compiled)
    jax.tree.map(assert_close, got, want)
    assert bool(bridged(report)) == (mode == "cpu")


def test_a_gradient_reuses_the_forward_factorization(fresh_bridge):
    data, indices, indptr, b = system()
    with route("cpu", always=True) as report:
        gradient = jax.grad(lambda data, b: spsolve(data, indices, indptr, b).sum(), (0, 1))
        jax.block_until_ready(jax.jit(gradient)(data, b))
    assert [(call.count, call.reused) for call in report.calls] == [(2, 1)]


def test_differentiates_through_a_checkpointed_loop():
    data, indices, indptr, b = system()

    def gradient(solve):
        def march(data):
            step = jax.checkpoint(lambda x, _: (solve(data, x), None))
            return jax.lax.scan(step, b, length=3)[0].sum()

        return jax.grad(march)(data).block_until_ready()

    want = gradient(lambda data, b: jnp.linalg.solve(dense(data, indices, indptr), b))
    with route("cpu", always=True, strict=True):
        assert_close(gradient(lambda data, b: spsolve(data, indices, indptr, b)), want)


def test_padding_has_no_gradient():
    data, indices, indptr, b = system()
    want = jax.grad(lambda data: spsolve(data, indices, indptr, b).sum())(data)
    padded = jnp.append(indices, jnp.array([0, b.size], indices.dtype))
    with route("cpu", always=True):
        got = jax.grad(lambda data: spsolve(data, padded, indptr, b).sum())(jnp.pad(data, (0, 2)))
    assert_close(got, jnp.pad(want, (0, 2)))


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_the_program_for_cuda_calls_the_host(index_type):
    def program():
        gradient = jax.jit(jax.value_and_grad(lambda *arrays: spsolve(*arrays).sum()))
        traced = gradient.trace(*system(index_type=index_type))
        return traced.lower(lowering_platforms=("cuda",)).as_text()

    with route("cpu"):
        routed = program()
    with route("kernel") as report:
        original = program()
    assert "csrlsvqr" not in routed
    assert "python_gpu_callback" in routed
    for text in (original, program()):
        assert "csrlsvqr" in text
        assert "callback" not in text
    assert "not counted" in report.notes[0]


@pytest.mark.parametrize(
    ("platform", "always", "is_said"),
    [("gpu", False, True), ("gpu", True, False), ("cpu", False, False)],
)
def test_the_report_says_when_scipy_stands_in_for_a_gpu(monkeypatch, platform, always, is_said):
    arrays = system()
    monkeypatch.setattr(jax, "default_backend", lambda: platform)
    with route("cpu", always=always) as report:
        spsolve(*arrays)
    assert any("SciPy on the host" in note for note in report.notes) == is_said


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("axes", [(None, 0), (None, 1), (0, None), (1, 0)], ids=str)
def test_vmap_and_its_gradient_agree_with_a_dense_solve(axes, compiled):
    data, indices, indptr, b = system(complex)
    stacked = [
        each if axis is None else jnp.stack([each, 2 * each + 0.1, each**3], axis)
        for each, axis in zip((data, b), axes, strict=True)
    ]

    def outcome(solve):
        many = jax.vmap(solve, axes)
        run = jax.jit if compiled else lambda function: function
        slopes = jax.grad(lambda *args: abs(many(*args)).sum(), (0, 1))
        return run(many)(*stacked), *run(slopes)(*stacked)

    want = outcome(lambda data, b: jnp.linalg.solve(dense(data, indices, indptr), b))
    with route(always=True, strict=True) as report:
        got = jax.block_until_ready(outcome(lambda data, b: spsolve(data, indices, indptr, b)))
    for pair in zip(got, want, strict=True):
        assert_close(*pair)
    assert bridged(report) == (3 if axes[0] is None else 9)


@pytest.mark.parametrize("always", [False, True])
def test_nested_and_odd_batches_and_jacobians(always):
    data, indices, indptr, b = system()
    inverse = jnp.linalg.inv(dense(data, indices, indptr))

    def solve(b):
        return spsolve(data, indices, indptr, b)

    with route(always=always):
        for shape in [(2, 3), (1, 1), (0, 2)]:
            loads = b * jnp.arange(1.0, np.prod(shape) + 1).reshape(*shape, 1)
            np.testing.assert_allclose(jax.vmap(jax.vmap(solve))(loads), loads @ inverse.T)
        assert_close(jax.jacfwd(solve)(b), inverse)
        assert_close(jax.jacrev(solve)(b), inverse)
        by_data = jax.jacfwd(lambda data: spsolve(data, indices, indptr, b))(data)
    assert_close(
        by_data, jax.jacfwd(lambda d: jnp.linalg.solve(dense(d, indices, indptr), b))(data)
    )


ODD = {
    "mixed types": lambda d, i, p, b: spsolve(d.astype(np.float32), i, p, b),
    "float indices": lambda d, i, p, b: spsolve(d, i.astype(float), p, b),
    "a matrix b": lambda d, i, p, b: spsolve(d, i, p, b[:, None]),
    "a short b": lambda d, i, p, b: spsolve(d, i, p, b[1:]),
    "a list": lambda d, i, p, b: spsolve(d, i, p, b.tolist()),
    "reorder": lambda *arrays: spsolve(*arrays, reorder=7),
    "NumPy arrays": lambda *arrays: spsolve(*map(np.asarray, arrays), tol=1e-3, reorder=0),
    "a weak b": lambda d, i, p, b: spsolve(d, i, p, jnp.full(b.shape, 1.0)),
    "half": lambda d, i, p, b: spsolve(d.astype(np.float16), i, p, b.astype(np.float16)),
    "integers": lambda d, i, p, b: spsolve((9 * d).astype(int), i, p, (99 * b).astype(int)),
    "singular": lambda d, i, p, b: spsolve(d.at[: p[1]].set(0), i, p, b),
    "NaN": lambda d, i, p, b: spsolve(d, i, p, b.at[0].set(np.nan)),
    "empty": lambda d, i, p, b: spsolve(d[:0], i[:0], p[:1], b[:0]),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_input_gets_what_jax_gives(name):
    def call():
        return ODD[name](*system()).block_until_ready()

    want, want_warnings = observe(call)
    with route("cpu", always=True):
        got, got_warnings = observe(call)
    assert type(got) is type(want)
    assert [each[:2] for each in got_warnings] == [each[:2] for each in want_warnings]
    if isinstance(want, Exception):
        assert str(got) == str(want)
    else:
        assert jax.typeof(got) == jax.typeof(want)
        np.testing.assert_allclose(got, want, atol=1e-12)


@pytest.mark.parametrize("mode", ["cpu", "kernel"])
def test_unsorted_and_duplicate_entries_are_summed(mode):
    arrays = [jnp.array(each) for each in ([1.0, 3, 1, 2], [1, 0, 0, 1], [0, 3, 4], [6.0, 4])]
    with route(mode, always=True):
        for solve in (spsolve, fresh_jit()):
            np.testing.assert_allclose(solve(*arrays), [1, 2])
    assert arrays[1].tolist() == [1, 0, 0, 1]


def test_an_index_out_of_range_raises():
    data, indices, indptr, b = system()
    with route("cpu", always=True), pytest.raises(jax.errors.JaxRuntimeError, match="indices"):
        spsolve(data, indices.at[0].set(10**9), indptr, b)


def test_a_traced_function_follows_the_running_scope_and_outlives_its_own():
    arrays, solve = system(), fresh_jit()
    want = spsolve(*arrays).block_until_ready()
    with route("gpu", always=True, strict=True) as first:
        solve.lower(*arrays)
    with route("cpu", always=True) as second:
        solve(*arrays).block_until_ready()
    assert (bridged(first), bridged(second)) == (0, 1)
    assert_close(solve(*arrays), want)
    assert bridged(second) == 1
    assert "site" not in str(jax.make_jaxpr(lambda: spsolve(*arrays))())


def test_a_late_solve_reports_to_the_block_that_traced_it():
    arrays = system()
    with route("cpu", always=True) as report:
        compiled = fresh_jit().lower(*arrays).compile()
    with ThreadPoolExecutor(1) as pool:
        x = pool.submit(compiled, *arrays).result().block_until_ready()
    assert_close(x, spsolve(*arrays))
    assert bridged(report) == 1
    assert report.calls[0].line == fresh_jit().__wrapped__.__code__.co_firstlineno


def test_a_block_waits_for_the_solves_that_it_compiled():
    *matrix, b = system(side=40)

    def march(b):
        return jax.lax.fori_loop(0, 20, lambda _, x: spsolve(*matrix, jnp.sin(x)), b)

    with route("cpu") as report:
        x = jax.jit(march)(b)
    assert bridged(report) == 20
    assert x.is_ready()


def test_a_function_compiled_before_routing_stays_as_it_is():
    arrays, solve = system(), fresh_jit()
    solve(*arrays).block_until_ready()
    with route("cpu", always=True) as report:
        solve(*arrays).block_until_ready()
    assert [call.function for call in report.calls] == ["scipy.sparse.linalg.spsolve"]


def test_strict_names_the_fallback():
    data, indices, indptr, b = system()
    singular = (data.at[: indptr[1]].set(0), indices, indptr, b)
    with route("cpu", always=True, strict=True):
        with pytest.raises(linalg_bridge.FallbackError, match=NAME):
            spsolve(*singular)
        with pytest.raises(jax.errors.JaxRuntimeError, match=f"FallbackError: {NAME}"):
            fresh_jit()(*singular).block_until_ready()


def test_results_are_on_the_device_of_the_input(python):
    source = """
        import linalg_bridge, numpy as np, pytest
        with linalg_bridge.route("cpu", always=True) as report:
            import jax
            from jax.experimental.sparse.linalg import spsolve
            first, second = jax.devices()
            data, indices, indptr = np.float32([2, 4]), np.arange(2), np.arange(3)
            lu = linalg_bridge.factorize(np.diag(data))
            mesh = jax.sharding.Mesh([first, second], "x")
            spread = jax.NamedSharding(mesh, jax.P("x"))
            for solve in (lambda b: spsolve(data, indices, indptr, b), lu.solve):
                for run in (solve, jax.jit(solve)):
                    for place in (second, spread):
                        b = jax.device_put(data, place)
                        x = run(b)
                        assert x.tolist() == [1, 1] and x.devices() == b.devices() and x.committed
                    assert not run(jax.numpy.asarray(data)).committed
            with pytest.raises(ValueError, match="incompatible devices"):
                spsolve(jax.device_put(data, first), indices, indptr, jax.device_put(data, second))
        print(*sorted({call.function for call in report.calls if call.backend != "kernel"}))
    """
    printed = python(source, JAX_NUM_CPU_DEVICES="2", JAX_PLATFORMS="cpu")
    assert printed.split() == [NAME, "linalg_bridge.Factorization.solve", "linalg_bridge.factorize"]


def test_an_unknown_jax_is_left_alone_and_named(python):
    source = """
        import linalg_bridge
        from jax.experimental.sparse import linalg
        linalg.spsolve = lambda matrix, b: None
        original = linalg.spsolve_p
        with linalg_bridge.route() as report:
            assert linalg.spsolve_p is original
        print(report.notes)
    """
    assert "is not as expected" in python(source)
