"""PyTorch in a real kernel: what is not routed works as it did."""

import importlib.util

import pytest

from real_kernel import Kernel

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is absent.")

MODEL = """
class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.norm = torch.nn.Linear(4, 4), torch.nn.LayerNorm(4)

    def forward(self, x):
        y = self.norm(self.linear(x)) @ x
        return torch.linalg.solve(x, torch.matmul(y, x).mm(x)) + torch.linalg.eigvalsh(y).norm()
"""


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel")) as kernel:
        assert kernel.run("%%linalg\nimport sys\nprint('torch' in sys.modules)").stdout == "False\n"
        run = kernel.run(f"""%%linalg\nimport torch\n{MODEL}""")
        assert run.status == "ok", run.traceback
        kernel.run("torch.manual_seed(0); model, x = Model(), torch.randn(4, 4) + 3 * torch.eye(4)")
        kernel.run(f"{MODEL}\nplain = Model(); plain.load_state_dict(model.state_dict())")
        yield kernel


def test_dense_calls_are_counted_and_keep_their_bits(kernel):
    run = kernel.run("%%linalg\ny = model(x); y.sum().backward()")
    calls = run.reports[0]["calls"]
    assert {call["function"]: call["count"] for call in calls} == {
        "torch.matmul": 2,
        "torch.mm": 1,
        "torch.linalg.solve": 1,
        "torch.linalg.eigvalsh": 1,
    }
    assert all("stay with the library" in call["note"] for call in calls)
    kernel.run("want = plain(x); want.sum().backward()")
    assert kernel.value("torch.equal(y, want)")
    assert kernel.value("torch.equal(model.linear.weight.grad, plain.linear.weight.grad)")


@pytest.mark.parametrize(
    "made",
    [
        "torch.compile(model, fullgraph=True, backend='aot_eager')",
        "torch.export.export(model, (x,), strict=True).module()",
        "torch.export.export(model, (x,)).run_decompositions().module()",
        "torch.fx.symbolic_trace(model)",
        "torch.jit.script(model)",
        "lambda x: torch.vmap(model)(x[None])[0]",
    ],
)
def test_a_model_from_a_routed_cell_is_traced_whole(kernel, made):
    run = kernel.run(f"%%linalg\ntorch.testing.assert_close(({made})(x), plain(x))")
    assert run.status == "ok", run.traceback
    assert "linalg_bridge" not in run.stderr


def test_a_compiled_function_may_hold_a_sparse_solve(kernel):
    run = kernel.run("""
        %%linalg
        A, b = (2 * torch.eye(4)).to_sparse(), torch.ones(4, requires_grad=True)
        loss = torch.compile(lambda b: torch.linalg.solve(A, 3 * b).sum(), backend="aot_eager")
        torch.autograd.grad(loss(b), b)[0].tolist()
    """)
    assert run.result == "[1.5, 1.5, 1.5, 1.5]", run.traceback
    assert "linalg_bridge" not in run.stderr


def test_a_data_loaders_workers_run_a_routed_cells_code(kernel):
    run = kernel.run("""
        %%linalg
        def collate(rows):
            return torch.stack(rows) @ torch.linalg.inv(x)
        loader = torch.utils.data.DataLoader([*x], 2, num_workers=2, collate_fn=collate)
        torch.allclose(torch.cat([*loader]), torch.eye(4), atol=1e-5)
    """)
    assert run.result == "True", run.traceback


@pytest.mark.parametrize("call", ["torch.sparse.spsolve(S, x[0])", "linalg_bridge.factorize(S)"])
def test_a_singular_matrix_gets_its_card(kernel, call):
    kernel.run("import linalg_bridge; S = torch.ones(4, 4).to_sparse_csr()")
    card = kernel.run(f"%%linalg\n{call}").card
    assert (card["cause"], card["confidence"]) == ("singular-matrix", "confirmed")
    assert card["summary"] == "`S` is singular: rows 0, 1, 2 and 3 are equal."


def test_an_unrouted_sparse_solve_is_pointed_to_the_magic(kernel):
    card = kernel.run("torch.linalg.solve(x.to_sparse(), x[0])").card
    assert "under `%%linalg`" in card["fixes"][0]["title"]
