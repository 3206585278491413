"""Multigrid inside SciPy's sparse solves, on MKL's kernels and on the portable ones."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
from hypothesis import given
from hypothesis import strategies as st

import linalg_bridge
from meshes import FACE, ORDER, SIDE, SUITED, along, bridge_with, elastic, flow, sealed
from support import poisson, random_array, rngs, routed_like_plain, skip_without

A = poisson(SIDE, 3)
#: More, and the hierarchy is not doing its work.
MOST_ITERATIONS = 70


@pytest.fixture(scope="module", params=["mkl", "portable"], autouse=True)
def backend(request):
    skip_without(request.param)
    with bridge_with(SPARSE=request.param, METHOD="multigrid"):
        yield request.param


def backward_error(a, x, b):
    return (abs(b - a @ x) / (abs(a) @ abs(x) + abs(b) + 1e-300)).max()


def solved(a, b):
    with linalg_bridge.route() as report:
        x = spla.spsolve(sp.csr_array(a), b)
    (call,) = report.calls
    return x, call


@pytest.mark.parametrize("name", SUITED)
def test_it_solves_what_it_is_for_to_the_last_digits(backend, name):
    rng = np.random.default_rng(0)
    a = sp.csr_array(SUITED[name](rng))
    b = a @ rng.uniform(1, 2, a.shape[0]) * rng.uniform(1, 2, a.shape[0])
    x, call = solved(a, b)
    assert (call.backend, call.method) == (backend, "multigrid"), call.reason
    assert 0 < call.iterations < MOST_ITERATIONS
    assert backward_error(a, x, b) <= 32 * np.finfo(float).eps
    want = spla.spsolve(a, b)
    np.testing.assert_allclose(x, want, rtol=0, atol=1e-9 * abs(want).max())


@given(rngs, st.sampled_from(list(SUITED)), st.sampled_from(["float32", "float64"]), st.data())
def test_any_call_gives_what_the_original_gives(rng, name, dtype, data):
    a = sp.csr_array(SUITED[name](rng))
    if dtype == "float32":
        # Its own answers would differ by more than rounding.
        a = sp.csr_array(flow(rng.uniform(0, 3)))
    order = rng.permutation(a.shape[0]) if data.draw(st.booleans()) else slice(None)
    a = a[order][:, order].astype(dtype)
    b = random_array(rng, (a.shape[0], data.draw(st.integers(1, 3))), dtype)
    call = data.draw(
        st.sampled_from(
            [
                lambda: spla.spsolve(a, b),
                lambda: spla.spsolve(a.T, b),
                lambda: spla.splu(a.tocsc()).solve(b, "T"),
                lambda: spla.factorized(a.tocsc())(b[:, 0]),
            ]
        )
    )
    routed_like_plain(call, digits_lost=3 if dtype == "float32" else 7)


def test_iterations_hardly_grow_with_the_mesh():
    small, large = (solved(poisson(side, 3), np.ones(side**3))[1].iterations for side in (12, 36))
    assert large <= small + 8


def test_a_nodes_unknowns_are_found_in_either_numbering():
    counts = [solved(elastic(each, 14), np.ones(3 * 14**3))[1].iterations for each in (True, False)]
    assert max(counts) < 45


def test_entries_far_below_the_largest_are_right_too():
    a = sp.csr_array(sp.eye_array(ORDER) + 0.02 * sealed(np.random.default_rng(0)))
    b = 1.0 * (np.arange(ORDER) == 0)
    x, call = solved(a, b)
    want = spla.spsolve(a, b)
    assert (call.method, want.min() < 1e-40) == ("multigrid", True)
    np.testing.assert_allclose(x, want, rtol=1e-11)


@pytest.mark.parametrize("step", [3e-6, 9e-7, 1e-9])
@pytest.mark.parametrize("load", [np.cos(np.arange(ORDER)), np.eye(1, ORDER, ORDER - 1)[0]])
def test_a_tiny_time_step_is_iterated(step, load):
    a = sp.csr_array(sp.eye_array(ORDER) + step * A)
    x, call = solved(a, load)
    assert call.method == "multigrid"
    np.testing.assert_allclose(x, spla.spsolve(a, load), rtol=1e-10, atol=1e-290)


@pytest.mark.parametrize("speed", [1e2, 1e4, 1e6, 1e9])
def test_a_point_source_in_a_fast_flow_is_iterated_down_to_underflow(speed):
    a, b = sp.csr_array(flow(speed, 20)), np.eye(1, 8000, 4210)[0]
    x, call = solved(a, b)
    assert call.method == "multigrid"
    np.testing.assert_allclose(x, spla.spsolve(a, b), rtol=1e-9, atol=1e-280)


def test_an_ill_conditioned_answer_is_as_accurate_as_scipys():
    grid = poisson(24, 3)
    a = sp.lil_array(grid - sp.diags_array(np.ravel(grid.sum(axis=1))))
    a[0, 0] += 2.0**-10
    b = a @ np.ones(24**3)
    x, call = solved(a, b)
    assert call.method == "multigrid"
    assert abs(x - 1).max() <= 10 * abs(spla.spsolve(a.tocsr(), b) - 1).max()


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("shape", [(ORDER,), (ORDER, 3)])
def test_a_real_matrix_with_a_complex_right_hand_side_is_iterated(dtype, shape):
    b = random_array(np.random.default_rng(0), shape, dtype)
    a = sp.csr_array(A, dtype=b.real.dtype)
    (call,) = routed_like_plain(lambda: spla.spsolve(a, b), digits_lost=3).calls
    assert call.method == "multigrid"


def test_held_values_are_exact_and_an_unloaded_part_stays_zero():
    held = SUITED["identity rows"](np.random.default_rng(0))
    b = np.r_[np.where(FACE, np.arange(ORDER) % 3, 0.1), np.zeros(ORDER)]
    x, call = solved(sp.block_diag([held, A]), b)
    assert call.method == "multigrid"
    np.testing.assert_array_equal(x[:ORDER][FACE], b[:ORDER][FACE])
    assert not x[ORDER:].any()


def test_right_hand_sides_of_any_size():
    sizes = np.array([0, 1e-280, 1, 1e280])
    x, call = solved(A, np.outer(np.ones(ORDER), sizes))
    assert call.method == "multigrid"
    np.testing.assert_allclose(x, np.outer(spla.spsolve(A, np.ones(ORDER)), sizes), rtol=1e-12)


def hidden(a, rng):
    """Under new signs and scales no row sums to zero, so only a solve can find the null space."""
    scales = sp.diags_array(rng.choice([-1, 1], a.shape[0]) * 2.0 ** rng.integers(0, 3, a.shape[0]))
    return scales @ a @ scales


SINGULAR = {
    "sealed": sealed,
    "sealed and hidden": lambda rng: hidden(sealed(rng), rng),
    "a pair that floats": lambda _: sp.block_diag([A, [[1, 1], [1, 1]]]),
    "a scaled pair that floats": lambda _: sp.block_diag([A, [[1, -2], [-2, 4]]]),
    "a row that is there twice": lambda _: sp.vstack([A.tocsr()[[1]], A.tocsr()[1:]]),
    "at an eigenvalue": lambda _: A - 6 * (1 - np.cos(np.pi / (SIDE + 1))) * sp.eye_array(ORDER),
    "nearly sealed": lambda rng: sealed(rng) + 1e-13 * sp.eye_array(ORDER),
}


@pytest.mark.parametrize("name", SINGULAR)
def test_a_singular_matrix_is_left_to_scipy_though_its_system_has_solutions(name):
    rng = np.random.default_rng(0)
    a = sp.csr_array(SINGULAR[name](rng))
    b = a @ rng.standard_normal(a.shape[0])
    (call,) = routed_like_plain(lambda: spla.spsolve(a, b)).calls
    assert (call.backend, call.method) == ("kernel", None)


CENTRAL = sp.diags_array([-1.0, 1.0], offsets=[-1, 1], shape=(SIDE, SIDE))
UNSUITED = {
    "short waves": A - 2.5 * sp.eye_array(ORDER),
    "a weak diagonal": A + 300 * along(CENTRAL, 0),
    "a zero on the diagonal": sp.block_array([[A, A[:, :9]], [A[:9], None]]),
    "complex": A + 1j * sp.eye_array(ORDER),
}


@pytest.mark.parametrize("name", UNSUITED)
def test_what_it_cannot_solve_is_factored(name):
    a = sp.csr_array(UNSUITED[name])
    (call,) = routed_like_plain(lambda: spla.spsolve(a, np.ones(a.shape[0])), 6).calls
    assert call.method != "multigrid"
    assert call.iterations is None


def test_even_the_smallest_call_tries_it():
    x, call = solved([[2.0, -1], [-1, 2]], np.ones(2))
    assert (call.method, list(x)) == ("multigrid", [pytest.approx(1), pytest.approx(1)])


def test_factorize_and_jax_iterate_both_ways():
    import jax
    from jax.experimental.sparse.linalg import spsolve

    a, b = sp.csr_array(flow(1), dtype="float32"), np.ones(ORDER, "float32")
    with linalg_bridge.route() as report:
        x = linalg_bridge.factorize(a).solve(b)
        gradient = jax.grad(lambda b: spsolve(a.data, a.indices, a.indptr, b).sum())(b)
        gradient.block_until_ready()
    assert {call.method for call in report.calls} == {"multigrid"}
    np.testing.assert_allclose(x, spla.spsolve(a, b), rtol=1e-4)
    np.testing.assert_allclose(gradient, spla.spsolve(a.T, b), rtol=1e-4)


def test_new_values_reuse_the_aggregates_while_the_same_links_are_strong():
    stretched = A + 50 * along(poisson(SIDE, 1), 0)
    reuses = []
    for a in (5 * A, 5 * A + 0.01 * sp.eye_array(ORDER), stretched):
        solved(a, np.ones(ORDER))
        reuses.append(linalg_bridge.status()["cache"]["entries"][0]["reusedAnalysis"])
    assert reuses[1:] == [True, False]


def test_the_report_and_the_status_give_the_method_and_the_iterations():
    with linalg_bridge.route() as report:
        for _ in range(2):
            spla.spsolve(3 * A, np.ones(ORDER))
    (call,) = report.calls
    status = linalg_bridge.status()
    each = {"method": "multigrid", "iterations": call.iterations // 2}
    assert (call.count, call.reused) == (2, 1)
    assert f"multigrid, {call.iterations} iterations" in repr(report)
    assert each.items() <= status["lastCall"]["solved"].items()
    assert each.items() <= status["cache"]["entries"][0].items()
