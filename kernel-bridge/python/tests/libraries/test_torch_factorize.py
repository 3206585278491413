"""``factorize`` with tensors."""

import gc
import pickle

import numpy as np
import pytest

from linalg_bridge import factorize
from support import poisson, random_array, regular

torch = pytest.importorskip("torch")
from torch.autograd import forward_ad, gradcheck, gradgradcheck  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:Sparse (CS. tensor support|invariant)")

RNG = np.random.default_rng(0)
DENSE = torch.tensor(regular(4))


def random(shape, dtype="float64"):
    return torch.from_numpy(random_array(RNG, shape, dtype))


@pytest.mark.parametrize("layout", ["strided", "sparse_coo", "sparse_csr", "sparse_csc"])
@pytest.mark.parametrize(
    ("of_a", "of_b"),
    [
        ("float32", "float32"),
        ("float32", "float64"),
        ("complex128", "int64"),
        ("float64", "complex64"),
    ],
)
def test_the_result_has_the_type_of_both(layout, of_a, of_b):
    a, b = DENSE.float() + random((4, 4), of_a), random((4, 2), of_b)
    lu = factorize(a if layout == "strided" else a.to_sparse(layout=getattr(torch, layout)))
    dtype = torch.promote_types(a.dtype, b.dtype)
    for trans, matrix in {"N": a, "T": a.T, "H": a.mH}.items():
        want = torch.linalg.solve(matrix.to(dtype), b.to(dtype))
        torch.testing.assert_close(lu.solve(b, trans), want)
    assert type(lu.solve(b.numpy())) is np.ndarray


def in_coo(a):
    return torch.sparse_coo_tensor(torch.ones(a.shape).nonzero().T, a.flatten())


@pytest.mark.parametrize("trans", "NTH")
@pytest.mark.parametrize("form", [torch.clone, in_coo], ids=["dense", "sparse"])
def test_derivatives_by_the_matrix_and_by_b(form, trans):
    inputs = (DENSE + random((4, 4), complex)).requires_grad_(), random(4, complex).requires_grad_()

    def solve(a, b):
        return factorize(form(a)).solve(b, trans)

    assert gradcheck(solve, inputs)
    assert gradgradcheck(solve, inputs)


def test_a_real_matrix_takes_a_real_gradient_from_a_complex_solve():
    assert gradcheck(lambda a: factorize(a).solve(1j + DENSE[0]), DENSE.clone().requires_grad_())


def test_forward_mode_and_transforms():
    lu, b = factorize(DENSE), random((3, 5, 4))
    inverse = DENSE.inverse()
    assert gradcheck(
        lu.solve, b[0, 0].requires_grad_(), check_forward_ad=True, check_batched_grad=True
    )
    torch.testing.assert_close(torch.vmap(torch.vmap(lu.solve))(b), b @ inverse.T)
    hessian = torch.func.hessian(lambda b: lu.solve(b).square().sum())(b[0, 0])
    torch.testing.assert_close(hessian, 2 * inverse.T @ inverse)
    with pytest.raises(TypeError, match="outside vmap"):
        torch.vmap(lambda a: factorize(a).solve(a[0]))(DENSE[None])


@pytest.mark.parametrize("backend", ["aot_eager", "inductor"])
def test_one_compiled_graph_serves_any_factorization(backend):
    torch.compiler.reset()
    march = torch.compile(lambda lu, u: lu.solve(lu.solve(u), "T"), fullgraph=True, backend=backend)
    u = random(900).requires_grad_()
    for scale in range(1, 12):
        a = scale * poisson(30)
        x = march(pickle.loads(pickle.dumps(factorize(a))) if scale == 3 else factorize(a), u)
        gc.collect()
        (slope,) = torch.autograd.grad(x, u, u.detach())
        for each in (x, slope):
            np.testing.assert_allclose(a @ (a @ each.detach().numpy()), u.detach(), atol=1e-9)


def test_a_compiled_module_may_change_its_factorization():
    class Step(torch.nn.Module):
        def forward(self, b):
            return self.lu.solve(b)

    step = Step()
    compiled = torch.compile(step, fullgraph=True, backend="aot_eager")
    for scale in range(1, 12):
        step.lu = factorize(scale * DENSE)
        torch.testing.assert_close(scale * DENSE @ compiled(DENSE[0]), DENSE[0])


def test_compiled_transforms_and_a_compiled_gradient_of_the_matrix():
    a, b = DENSE.clone().requires_grad_(), random((3, 4))
    lu = factorize(a)
    x = torch.compile(torch.vmap(lu.solve), fullgraph=True, backend="aot_eager")(b)
    want = torch.linalg.solve(a, b.T).T
    torch.testing.assert_close(*(torch.autograd.grad(each.square().sum(), a) for each in (x, want)))


def test_errors():
    for a in (torch.ones(3, 3), torch.ones(3, 3).to_sparse()):
        with pytest.raises(torch.linalg.LinAlgError, match="singular"):
            factorize(a)
    with pytest.raises(ValueError, match="square"):
        factorize(torch.ones(2, 3).to_sparse())
    with forward_ad.dual_level(), pytest.raises(TypeError, match="reverse mode"):
        factorize(forward_ad.make_dual(DENSE, DENSE))
    lu = factorize(DENSE)
    with pytest.raises(ValueError, match=r"shape \(4,\)"):
        lu.solve(torch.ones(3))
    with pytest.raises(TypeError, match="dense"):
        lu.solve(DENSE.to_sparse())
    x = lu.solve(torch.ones(4, requires_grad=True))
    lu.close()
    with pytest.raises(ValueError, match="closed"):
        x.sum().backward()
