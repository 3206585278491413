"""The libraries that are too large for `.venv`. `npm run check:frameworks` installs them."""

import importlib.util

import pytest

from fixing import card_with_sound_fixes, words
from real_kernel import Kernel

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is absent.")

SETUP = """
    import numpy as np, pandas as pd, statsmodels.api as sm, torch
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(60, 2)), columns=["age", "dose"])
    y = 2 * X.age
"""
PROCESS = """
import gpytorch
class Process(gpytorch.models.ExactGP):
    def __init__(self, *data):
        super().__init__(*data)
        self.kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.RBFKernel())
    def forward(self, x):
        return gpytorch.distributions.MultivariateNormal(0 * x[:, 0], self.kernel(x))
t = torch.linspace(0, 1, 300)
model = Process(t, t.sin(), gpytorch.likelihoods.GaussianLikelihood())
model.kernel.outputscale = 1e8
evidence = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
"""

#: The cell, its cause, what the card says, and what holds after the first fix.
MISTAKES = {
    "a singular view with a graph": (
        "W = torch.ones(3, 3, requires_grad=True) * 2\nu = torch.linalg.solve(W.T, W[0])",
        *("singular-matrix", "`W.T` is singular", "torch.allclose(W @ u, W[0]) and u.grad_fn"),
    ),
    "a kernel matrix": (
        "t = torch.linspace(0, 1, 200); K = torch.exp(-(t[:, None] - t) ** 2)\n"
        "C = torch.linalg.cholesky(K)",
        *("not-positive-definite", "Add jitter", "torch.allclose(C @ C.T, K, atol=1e-3)"),
    ),
    "a stack": (
        "M = torch.stack([torch.eye(3), torch.ones(3, 3)])\nN = torch.linalg.inv(M)",
        *("singular-matrix", "Matrix [1] of `M`", "torch.allclose(N[0], M[0])"),
    ),
    "doubles into a layer": (
        "layer = torch.nn.Linear(2, 1); batch = torch.tensor(X.values)\nout = layer(batch)",
        *("dtype-mismatch", "`batch` is float64", "out.shape == (60, 1)"),
    ),
    "a layer of the wrong width": (
        "net = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Linear(6, 2))\n"
        "out = net(torch.randn(5, 4))",
        *("shape-mismatch", "`in_features=8`", None),
    ),
    "integers": (
        "N = torch.linalg.inv(torch.tensor([[2, 0], [0, 4]]))",
        *("dtype-mismatch", "is int64", "N[1, 1] == 0.25"),
    ),
    "an array into PyTorch": (
        "out = torch.matmul(torch.eye(2), X.values.T.copy())",
        *("mixed-array-libraries", "takes tensors", "np.allclose(out, X.T, atol=1e-6)"),
    ),
    "a graph into NumPy": (
        "W = torch.eye(2, requires_grad=True)\nvalues = np.linalg.eigvals(W)",
        *("mixed-array-libraries", "records gradients", "values.tolist() == [1, 1]"),
    ),
    "collinear columns": (
        "X['total'] = X.age + X.dose\nfit = sm.OLS(y, sm.add_constant(X)).fit()",
        *("singular-matrix", "column `total` depends", "np.allclose(fit.params, [0, 2, 0])"),
    ),
    "a text column": (
        "X['site'] = ['a', 'b'] * 30\nfit = sm.OLS(y, X).fit()",
        *("dtype-mismatch", "in column `site`", "np.allclose(fit.params, [2, 0, 0])"),
    ),
    "missing data": (
        "X.loc[3, 'dose'] = np.nan\nfit = sm.OLS(y, X).fit()",
        *("non-finite-input", "at [3, `dose`]", "fit.nobs == 59"),
    ),
    "separation": (
        "model = sm.Logit(1.0 * (X.dose > 0), X)\nfit = model.fit(disp=0)",
        *("perfect-separation", "column `dose` separates", "abs(fit.params).max() < 50"),
    ),
    "a Gaussian process": (
        PROCESS + "loss = -evidence(model(t), t.sin())",
        *("not-positive-definite", "GPyTorch built that matrix", None),
    ),
    "an indefinite quadratic form": (
        "import cvxpy as cp\nrisk = np.array([[1.0, 2], [2, 1]])\n"
        "best = cp.Problem(cp.Minimize(cp.quad_form(cp.Variable(2), risk))).solve()",
        *("not-positive-definite", "`risk` is symmetric with a positive diagonal", None),
    ),
    "a variable of the wrong length": (
        "import cvxpy as cp\nw = cp.Variable(60); A = X.to_numpy()\nout = A @ w",
        *("shape-mismatch", "`w` has shape (60,)", "out.shape == (2,)"),
    ),
}


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel"), LINALG_BRIDGE_DIAGNOSIS_SECONDS="100") as kernel:
        yield kernel


@pytest.mark.parametrize("name", MISTAKES)
def test_the_fix_suits_the_call(kernel, name):
    cell, cause, said, check = MISTAKES[name]
    card = card_with_sound_fixes(kernel, SETUP, cell, check)
    assert (card["cause"], card["confidence"]) == (cause, "confirmed")
    assert said in words(card)
    assert all("tried" in fix for fix in card["fixes"] if "code" in fix)
    assert check or not any("code" in fix for fix in card["fixes"])


def test_the_gradient_of_equal_eigenvalues(kernel):
    card = kernel.run("""
        import torch
        with torch.autograd.set_detect_anomaly(True):
            vectors = torch.linalg.eigh(torch.eye(3, requires_grad=True))[1]
            (vectors * torch.rand(3, 3)).sum().backward()
    """).card
    assert card["cause"] == "degenerate-eigen-gradient"


@pytest.mark.parametrize("flags", ["", "--profile"])
@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("torch.linalg.eigh(T)", "`torch.linalg.eigh`, which is not routed"),
        ("T @ T", "matrix products, which are not routed"),
        ("layer(T)", "`Linear.forward`'s matrix products, which are not routed"),
    ],
)
def test_the_report_names_pytorchs_linear_algebra(kernel, call, named, flags):
    kernel.run("import time, torch; T = torch.rand(900, 900); layer = torch.nn.Linear(900, 900)")
    loop = f"end = time.time() + 1.1\nwhile time.time() < end:\n    y = {call}"
    assert kernel.run(f"%%linalg {flags}\n{loop}").reports[0]["summary"].endswith(named)
