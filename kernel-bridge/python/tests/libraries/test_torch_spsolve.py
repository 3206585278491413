"""PyTorch's sparse solves, against its dense one."""

import traceback

import numpy as np
import pytest
import scipy.sparse as sp

import linalg_bridge
from linalg_bridge import route
from support import poisson, random_array, skip_without

torch = pytest.importorskip("torch")
from torch.autograd import gradcheck, gradgradcheck  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:Sparse (CS. tensor support|invariant)")

LAYOUTS = [torch.sparse_csr, torch.sparse_csc, torch.sparse_coo]
SOLVERS = [torch.sparse.spsolve, torch.linalg.solve]
RNG = np.random.default_rng(0)


def random(shape, dtype="float64"):
    return torch.from_numpy(random_array(RNG, shape, dtype))


def unsymmetric(side, dtype="float64"):
    """In values and in pattern, so that a wrong transpose shows."""
    a = sp.csr_array(poisson(side) + sp.eye_array(side**2, k=3) / 2, dtype=dtype)
    a.data += random_array(RNG, a.nnz, dtype) / 10
    return a


def tensor(a, values=None):
    a = sp.csr_array(a)
    values = torch.tensor(a.data) if values is None else values
    return torch.sparse_csr_tensor(torch.tensor(a.indptr), torch.tensor(a.indices), values, a.shape)


def held():
    return sum(each["held"] for each in linalg_bridge.status()["cache"]["entries"])


@pytest.mark.parametrize("always", [False, True], ids=["kernel", "bridge"])
@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_a_solve_gives_what_the_dense_one_does(layout, dtype, always):
    dense = torch.tensor(unsymmetric(4, dtype).toarray())
    a = dense.to_sparse(layout=layout)
    for shape, left in [(16, True), ((16, 3), True), ((2, 16, 1), True), ((3, 16), False)]:
        b = random(shape, dtype)
        for solve in SOLVERS:
            with route(always=always, strict=True) as report:
                x = solve(a, b, left=left)
            torch.testing.assert_close(x, torch.linalg.solve(dense, b, left=left))
            assert [call.backend != "kernel" for call in report.calls] == [always]


#: Out of order, and with one place twice.
PLACES = torch.tensor([[2, 0, 0, 1, 2, 2], [2, 0, 1, 1, 0, 2]])
STARTS, MINOR = torch.tensor([0, 2, 3, 6]), torch.tensor([1, 0, 1, 2, 0, 2])


def coo(values):
    return torch.sparse_coo_tensor(PLACES, values, (3, 3))


def csr(values):
    return torch.sparse_csr_tensor(torch.tensor([0, 2, 3, 5]), PLACES[1, 1:], values[1:], (3, 3))


BUILDS = {
    "COO": coo,
    "coalesced": lambda v: coo(v).coalesce(),
    "a sum of COO": lambda v: 3 * coo(v) + v[0] * coo(v * v).t(),
    "CSR": csr,
    "CSC": lambda v: torch.sparse_csc_tensor(csr(v).crow_indices(), PLACES[1, 1:], v[1:], (3, 3)),
    "CSR from COO": lambda v: coo(v).to_sparse_csr(),
    "CSR, transposed": lambda v: csr(v).t(),
    "a sum of CSR": lambda v: 2 * csr(v) + torch.eye(3, dtype=v.dtype).flip(0).to_sparse_csr(),
    "from dense": lambda v: (v[:3].diag() + v[3:5].diag(1)).to_sparse_csc(),
}


@pytest.mark.parametrize(
    ("name", "dtype"),
    # PyTorch differentiates no complex CSR or CSC that is made from something else.
    [*((name, "float64") for name in BUILDS), *((name, "complex128") for name in [*BUILDS][:3])],
)
def test_derivatives_to_second_order(name, dtype):
    inputs = (random(6, dtype) / 9 + 2).requires_grad_(), random((3, 2), dtype).requires_grad_()

    def solve(values, b):
        return torch.linalg.solve(BUILDS[name](values), b, left=True)

    with route():
        assert gradcheck(solve, inputs)
        assert gradgradcheck(solve, inputs)


@pytest.mark.parametrize("left", [True, False])
def test_derivatives_through_the_bridge(left):
    inputs = (random(6, complex) / 9 + 2).requires_grad_(), random((3, 3), complex).requires_grad_()
    with route(always=True, strict=True):
        assert gradgradcheck(lambda v, b: torch.linalg.solve(coo(v), b, left=left), inputs)


def test_unsorted_and_repeated_columns_are_summed():
    values = (random(6) / 9 + 2).requires_grad_()
    b = random(3)

    def solve(values):
        return torch.sparse.spsolve(torch.sparse_csr_tensor(STARTS, MINOR, values, (3, 3)), b)

    dense = sp.csr_array((values.detach(), MINOR, STARTS)).toarray()
    with route():
        np.testing.assert_allclose(dense @ solve(values).detach().numpy(), b)
        assert gradcheck(solve, values)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_a_sparse_leaf_gathers_its_gradient_on_its_pattern(layout, dtype):
    dense = torch.tensor(unsymmetric(3, dtype).toarray(), requires_grad=True)
    a, b = dense.detach().to_sparse(layout=layout).requires_grad_(), random(9, dtype)
    with route():
        for matrix in (a, dense, a, dense):
            torch.linalg.solve(matrix, b).abs().sum().backward()
    assert a.grad.layout == layout
    torch.testing.assert_close(a.grad.to_dense(), dense.grad * (dense != 0))


def test_other_uses_of_the_matrix_keep_their_share_of_the_gradient():
    values, b = (random(6) / 9 + 2).requires_grad_(), random((3, 1))

    def loss(a):
        return (a @ torch.linalg.solve(a, b).square()).sum() + a.to_dense().square().sum()

    with route():
        assert gradcheck(lambda v: loss(csr(v)), values)
        a = csr(values)
        (of_a,) = torch.autograd.grad(torch.linalg.solve(a, b).sum(), a)
    assert of_a.layout == torch.sparse_csr


FORMS = {
    "compliance": lambda v, b: (u := SOLVERS[1](a := coo(v), b)).T @ (a @ u),
    "a mass matrix": lambda v, b: SOLVERS[1](coo(1 + v), coo(v * v) @ b),
    "rebuilt": lambda v, b: SOLVERS[1](
        torch.sparse_coo_tensor((a := coo(v).coalesce()).indices(), a.values() ** 2), b
    ),
    "the values of CSR": lambda v, b: SOLVERS[1](csr(torch.cat([v[:1], csr(v).values() ** 2])), b),
}


@pytest.mark.parametrize("name", FORMS)
def test_second_derivatives_pass_the_other_sparse_steps_that_lead_to_a_solve(name):
    inputs = (random(6) / 9 + 2).requires_grad_(), random((3, 1)).requires_grad_()
    with route():
        assert gradcheck(FORMS[name], inputs)
        assert gradgradcheck(FORMS[name], inputs)


def test_what_cannot_follow_the_matrix_says_so():
    from torch.fx.experimental.proxy_tensor import make_fx

    values, b = random(6) / 9 + 2, random(3)
    matrix = coo(values)
    with route():
        with pytest.raises(NotImplementedError, match="can vary b"):
            torch.func.grad(lambda v: torch.linalg.solve(coo(v), v[:3]).sum())(values)
        with pytest.raises(NotImplementedError, match="cannot be traced"):
            make_fx(lambda b: torch.linalg.solve(matrix, b))(b)
        inverse = torch.func.jacrev(lambda b: torch.linalg.solve(coo(values), b))(b)
    torch.testing.assert_close(inverse, matrix.to_dense().inverse())


def test_a_large_gradient_is_never_dense():
    """It would take 8 TB."""
    a = poisson(10**6, 1) + sp.eye_array(10**6)
    values = torch.tensor(a.data, requires_grad=True)
    with route("kernel"):
        x = torch.sparse.spsolve(2 * tensor(a, values), torch.ones(10**6).double())
    (first,) = torch.autograd.grad(x.sum(), values, create_graph=True)
    (second,) = torch.autograd.grad(first @ values.detach(), values)
    # The solution is homogeneous in the values, of degree -1.
    torch.testing.assert_close(first @ values, -x.sum())
    torch.testing.assert_close(second, -2 * first)


def test_each_backward_solve_reuses_its_factors_after_the_block_and_frees_them(fresh_bridge):
    skip_without("mkl")
    a = unsymmetric(30)
    values, x = torch.tensor(a.data, requires_grad=True), random(900)
    with route(always=True) as report:
        for step in range(1, 6):
            x = torch.sparse.spsolve(tensor(a, step * values), x)
    linalg_bridge.client.session.session.command({"type": "clear-cache"})
    assert held() == 5
    x.sum().backward()
    assert [(call.backend, call.count, call.reused) for call in report.calls] == [("mkl", 10, 5)]
    assert held() == 0
    torch.testing.assert_close(values.grad @ values, -5 * x.sum())


def test_a_gradient_outlives_the_bridge_a_changed_matrix_and_copied_tensors():
    a = tensor(unsymmetric(5))
    b = random(25).requires_grad_()
    want = torch.linalg.solve(a.to_dense().T, torch.ones(25).double())
    with route(always=True):
        first = torch.sparse.spsolve(a, b)
        with torch.autograd.graph.saved_tensors_hooks(torch.clone, torch.clone):
            second = torch.sparse.spsolve(a, b)
    a.values().mul_(3)
    linalg_bridge.client.session.session.close()
    for x in (first, second):
        torch.testing.assert_close(torch.autograd.grad(x.sum(), b)[0], want)


def test_checkpoints_transforms_and_inference_mode():
    from torch.utils.checkpoint import checkpoint

    a, b = unsymmetric(3), random((4, 9))
    values, inverse = torch.tensor(a.data, requires_grad=True), torch.tensor(a.toarray()).inverse()
    matrix = tensor(a)
    with route() as report:
        torch.testing.assert_close(
            torch.vmap(torch.linalg.solve, (None, 0))(matrix, b), b @ inverse.T
        )
        assert report.calls[0].count == 1
        torch.testing.assert_close(
            torch.func.jacrev(lambda b: SOLVERS[0](matrix, b))(b[0]), inverse
        )
        with torch.inference_mode():
            for layout in LAYOUTS:
                x = torch.linalg.solve(inverse.inverse().to_sparse(layout=layout), b[0].clone())
                torch.testing.assert_close(x, inverse @ b[0])
        x = checkpoint(lambda v: SOLVERS[1](tensor(a, v), b[0]), values, use_reentrant=False)
        x.sum().backward()
    torch.testing.assert_close(values.grad @ values, -x.sum())


def floating(side):
    links = sp.triu(poisson(side), 1)
    links.data *= RNG.lognormal(size=links.nnz)
    return links + links.T - sp.diags_array((links + links.T).sum(axis=1))


SINGULAR = {
    "an empty row": sp.diags_array([1.0, 0, 1]).tocsr(),
    "equal rows": np.ones((3, 3)),
    "up to rounding": np.arange(1, 10).reshape(3, 3) / 10,
    "no boundary": floating(40),
    "no boundary, in single": floating(30).astype(np.float32),
    "a floating part": sp.block_diag([poisson(9), (1 + 2j) * floating(9)]),
}
REGULAR = {
    "growth": sp.diags_array([np.ones(200), -2 * np.ones(199)], offsets=[0, -1]),
    "scaled rows": sp.diags_array(10 ** RNG.uniform(-30, 30, 400)) @ poisson(20),
    "scaled columns": poisson(20) @ sp.diags_array(10 ** RNG.uniform(-30, 30, 400)),
    "a weak spring": floating(20) + 1e-10 * sp.eye_array(400),
}


@pytest.mark.parametrize("always", [False, True], ids=["kernel", "bridge"])
@pytest.mark.parametrize("name", SINGULAR)
def test_a_singular_matrix_raises(name, always):
    a = tensor(SINGULAR[name])
    with route(always=always), pytest.raises(torch.linalg.LinAlgError, match="singular") as caught:
        torch.sparse.spsolve(a, torch.ones(len(a), dtype=a.dtype))
    assert not any("/linalg_bridge/" in each.filename for each in traceback.extract_tb(caught.tb))


@pytest.mark.parametrize("name", REGULAR)
def test_a_sound_matrix_is_not_called_singular(name):
    a = REGULAR[name]
    b = a @ RNG.uniform(1, 2, a.shape[0])
    with route():
        x = torch.sparse.spsolve(tensor(a), torch.tensor(b)).numpy()
    assert (abs(a @ x - b) <= 1e-9 * (abs(a) @ abs(x))).all()


def test_a_long_chain_in_single_precision_is_sound():
    with route("kernel"):
        x = torch.sparse.spsolve(tensor(poisson(99_999, 1).astype(np.float32)), torch.ones(99_999))
    assert float(x[0]) == pytest.approx(99_999 / 2, rel=1e-6)


def test_nan_goes_through_and_nothing_is_solved_for_nothing():
    a, b = tensor(2 * sp.eye_array(2)), torch.tensor([[2, np.nan], [4, 1]]).double()
    with route(always=True, strict=True):
        np.testing.assert_allclose(torch.linalg.solve(a, b).numpy(), [[1, np.nan], [2, np.nan]])
        assert torch.linalg.solve(a * np.nan, b[:, 0]).isnan().all()
        assert torch.linalg.solve(a, b[:, :0]).shape == (2, 0)
        assert torch.linalg.solve(torch.eye(0).to_sparse_csr(), torch.ones(0)).shape == (0,)


EYE, ONES = torch.eye(2), torch.ones(2)
WRONG = {
    "must be a square": lambda: (torch.ones(2, 3).to_sparse_csr(), ONES),
    "Incompatible shapes": lambda: (EYE.to_sparse_csr(), torch.ones(3)),
    "same dtype": lambda: (EYE.to_sparse_csr(), ONES.double()),
    "but got torch.int64": lambda: (EYE.long().to_sparse_csr(), ONES.long()),
    "one sparse matrix": lambda: (torch.ones(2, 2, 2).to_sparse_csr(), ONES),
    "CSR, CSC or COO": lambda: (EYE.to_sparse_bsr((1, 1)), ONES),
    "B must be a dense": lambda: (EYE.to_sparse(), EYE.to_sparse()),
    "same device": lambda: (EYE.to_sparse_csr(), ONES.to("meta")),
    "index outside": lambda: (torch.sparse_csr_tensor([0, 1, 2], [0, 7], ONES, (2, 2)), ONES),
    "rise from 0": lambda: (torch.sparse_csr_tensor([0, 3, 2], [0, 1], ONES, (2, 2)), ONES),
}


@pytest.mark.parametrize("words", WRONG)
def test_wrong_arguments_are_named(words):
    for solve in SOLVERS:
        with route(), pytest.raises(RuntimeError, match=words):
            solve(*WRONG[words]())


def test_outside_routing_pytorch_is_as_it_was():
    solve = torch.linalg.solve
    with route():
        assert torch.linalg.solve is solve
    for each in SOLVERS:
        with pytest.raises(NotImplementedError, match="aten::_spsolve"):
            each(EYE.to_sparse_csr(), ONES)
