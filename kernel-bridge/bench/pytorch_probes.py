"""Prints PyTorch's timings as JSON."""

import contextlib
import io
import json
import statistics
import tempfile
import time
import warnings
from typing import Any

import torch
from matrices import grid
from probes import new_shell
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

import linalg_bridge

_MODELS = {
    "four `nn.Linear` layers of width 32": """
layers = [torch.nn.Linear(32, 32) for _ in range(4)]
parameters = [each for layer in layers for each in layer.parameters()]
def model(x):
    for layer in layers:
        x = layer(x).tanh()
    return x
""",
    "the same layers, written with `@`": """
layers = [(torch.eye(32).requires_grad_(), torch.zeros(32).requires_grad_()) for _ in range(4)]
parameters = [each for layer in layers for each in layer]
def model(x):
    for weight, bias in layers:
        x = (x @ weight + bias).tanh()
    return x
""",
}
_TRAINING = """
import time, torch
x, optimizer = torch.rand(32, 32), torch.optim.Adam(parameters, lr=0)
times = []
for _ in range(60):
    start = time.perf_counter()
    optimizer.zero_grad()
    model(x).square().mean().backward()
    optimizer.step()
    times.append(time.perf_counter() - start)
"""


def added_to_training(shell: Any, model: str) -> float:
    """Under ``%linalg on``: the median of 60 pairs of cells, each by its median step."""

    def step(switch: str) -> float:
        shell.run_cell(f"%linalg {switch}").raise_error()
        shell.run_cell(f"import torch{model}{_TRAINING}").raise_error()
        return float(statistics.median(shell.user_ns["times"]))

    return statistics.median(step("on") / step("off") for _ in range(60)) - 1


class _ByHand(torch.autograd.Function):  # type: ignore[misc]
    """It reuses its factors, and keeps the gradient sparse."""

    @staticmethod
    def forward(ctx: Any, values: Any, b: Any, a: Any) -> Any:
        matrix = csr_array((values.detach().numpy(), a.indices, a.indptr))
        ctx.lu, ctx.places = splu(matrix.tocsc()), matrix.tocoo().coords
        ctx.x = ctx.lu.solve(b.detach().numpy())
        return torch.from_numpy(ctx.x)

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> tuple[Any, Any, None]:
        of_b, (rows, columns) = ctx.lu.solve(gradient.numpy(), "T"), ctx.places
        return torch.from_numpy(-of_b[rows] * ctx.x[columns]), torch.from_numpy(of_b), None


def solve() -> tuple[float, float]:
    """The best of five routed runs on new values, and one by hand."""
    a = csr_array(grid(40, 3))
    indices = torch.tensor(a.indptr), torch.tensor(a.indices)
    b = torch.rand(a.shape[0], dtype=torch.float64, requires_grad=True)

    def routed(values: Any) -> Any:
        with linalg_bridge.route():
            return torch.sparse.spsolve(torch.sparse_csr_tensor(*indices, values, a.shape), b)

    def timed(solver: Any, scale: int) -> tuple[float, Any]:
        values, start = torch.tensor(scale * a.data, requires_grad=True), time.perf_counter()
        gradients = torch.autograd.grad(solver(values).square().sum(), (values, b))
        return time.perf_counter() - start, gradients

    ours = [timed(routed, scale) for scale in range(1, 6)]
    theirs, want = timed(lambda values: _ByHand.apply(values, b, a), 1)
    torch.testing.assert_close(ours[0][1], want)
    return min(elapsed for elapsed, _ in ours), theirs


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        shell = new_shell(folder)
        linalg_bridge.load_ipython_extension(shell)
        training = {name: added_to_training(shell, model) for name, model in _MODELS.items()}
    print(json.dumps({"training": training, "solve": solve()}))
