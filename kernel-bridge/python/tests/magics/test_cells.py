"""``%%linalg`` in a real kernel: a routed cell behaves as any cell."""

import pytest

from real_kernel import Kernel

SPSOLVE = "scipy.sparse.linalg.spsolve"
SET_UP = """
import asyncio, numpy as np, linalg_bridge
from scipy.sparse.linalg import spsolve
from support import poisson, regular
A, b, D = poisson(20), np.ones(400), regular(200)
"""


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel")) as kernel:
        assert kernel.run(SET_UP).status == "ok"
        yield kernel


def test_starting_a_kernel_starts_no_bridge_and_imports_no_numpy(kernel):
    assert kernel.value("'linalg' in get_ipython().magics_manager.magics['cell']")
    assert kernel.value("import sys; {'numpy', 'scipy'} & set(sys.modules) or 0") == 0
    assert kernel.value("import psutil; len(psutil.Process().children())") == 0
    assert kernel.run("%who_ls").result == "['psutil', 'sys']"


def test_starting_a_kernel_runs_no_file_beside_the_notebook(tmp_path):
    (tmp_path / "linalg_bridge.py").write_text("open('was-run', 'w').close()")
    (tmp_path / "mine.py").write_text("answer = 42")
    with Kernel(tmp_path) as kernel:
        assert kernel.run("%%linalg\nimport mine\nmine.answer").result == "42"
    assert not (tmp_path / "was-run").exists()


def test_the_first_cell_may_do_its_own_imports(kernel):
    run = kernel.run("""
        %%linalg --always
        import numpy as np, scipy.linalg, scipy.sparse as sp
        from scipy.sparse.linalg import spsolve
        D = np.array([[4.0, 1, 2], [1, 5, 1], [0.5, 1, 6]])
        b = D @ np.ones(3)
        xs = np.linalg.solve(D, b), scipy.linalg.solve(D, b), spsolve(sp.csr_array(D), b)
        np.allclose(xs, 1), type(np.__loader__).__name__
    """)
    assert run.result == "(True, 'SourceFileLoader')"
    assert run.calls == [
        ("numpy.matmul", 5, "openblas"),
        ("numpy.linalg.solve", 6, "openblas"),
        ("scipy.linalg.solve", 6, "openblas"),
        (SPSOLVE, 6, "mkl"),
    ]


def test_a_cell_may_reset_the_namespace(kernel):
    run = kernel.run(
        "%%linalg\n%reset -f\nimport numpy as np\nint(np.dot(np.ones(2) @ np.eye(2), [1, 1]))"
    )
    assert run.result == "2"


def test_deeply_nested_code_runs_routed_or_not(ready):
    chain = "(D @ D)" + ".copy()" * 200 + ".size"
    assert ready.run(f"%%linalg --always\n{chain}").calls == [("numpy.matmul", 2, "openblas")]
    assert ready.value("get_ipython().ast_transformers") == []


def test_small_calls_start_no_bridge(kernel):
    run = kernel.run(
        "%%linalg\nimport numpy as np\nnp.linalg.solve(np.eye(3) @ np.eye(3), [1, 2, 3])"
    )
    assert run.calls == [("numpy.matmul", None, "kernel"), ("numpy.linalg.solve", None, "kernel")]
    assert kernel.value("import psutil; len(psutil.Process().children())") == 0


@pytest.mark.parametrize("loading", ["%load_ext linalg_bridge", "%reload_ext linalg_bridge"])
def test_loading_the_extension_again_is_quiet_and_harmless(ready, loading):
    run = ready.run(loading)
    assert (run.status, run.stdout, run.stderr) == ("ok", "", "")
    assert ready.run("%%linalg --always\nspsolve(A, b)").calls == [(SPSOLVE, 2, "mkl")]


def test_the_last_expression_displays_and_variables_persist(ready):
    run = ready.run("%%linalg --always\n\n\nx = spsolve(A, b)\nx.shape")
    assert (run.result, run.calls) == ("(400,)", [(SPSOLVE, 4, "mkl")])
    assert ready.value("bool(np.allclose(A @ x, b))")
    assert ready.value("linalg_bridge.last_report().calls[0].backend") == "mkl"
    assert ready.run("%%linalg\n1 + 1;").result is None


def test_the_report_has_three_forms_and_quiet_has_none(ready):
    (bundle,) = ready.run("%%linalg --always\nx = spsolve(A, b)").displays
    assert "ran in the bridge (mkl)" in bundle["text/plain"]
    assert "ran in the bridge (mkl)" in bundle["text/html"]
    assert ready.run("%%linalg --always --quiet\nx = spsolve(A, b)").displays == []


def test_top_level_await(ready):
    run = ready.run("%%linalg --always\nawait asyncio.sleep(0)\nspsolve(A, b).size")
    assert (run.result, run.calls) == ("400", [(SPSOLVE, 3, "mkl")])


@pytest.mark.parametrize("heading", ["%%linalg --always\n%%time", "%%time\n%%linalg --always"])
def test_a_stacked_time(ready, heading):
    run = ready.run(f"{heading}\ntimed = 7\n(D @ spsolve(A, b)[:200]).size")
    assert "Wall time" in run.stdout
    assert run.result == "200"
    assert run.calls == [(SPSOLVE, 4, "mkl"), ("numpy.matmul", 4, "openblas")]
    assert ready.value("timed") == 7


def test_line_magics_and_shell_escapes(ready):
    run = ready.run("%%linalg --always  # a remark\n!echo shell\n%time y = D @ D")
    assert "shell" in run.stdout
    assert run.calls == [("numpy.matmul", 3, "openblas")]


def test_a_silent_request_is_routed_and_then_ends(ready):
    assert ready.run("%%linalg cpu --always\nspsolve(A, b)", silent=True).displays == []
    assert ready.value("linalg_bridge.last_report().mode") == "cpu"
    assert ready.value("linalg_bridge.status()['mode']") == "auto"


@pytest.mark.parametrize(
    "failing",
    [
        "np.linalg.solve(0 * D, D)",
        "D @ D[1:]",
        "D @= D[:, 1:]",
        "np.dot(D, D[1:])",
        "D @ 'text'",
        "spsolve(A, b[1:])",
        "1 / 0",
        "import scipy.absent",
    ],
)
def test_an_error_fails_the_cell_with_the_plain_traceback(ready, failing):
    def frames(run):
        lines = run.traceback.splitlines()
        return [
            each.partition("]")[2] or each for each in lines if each.startswith(("Cell", "File"))
        ]

    body = f"\npass\n{failing}\nreached = True"
    plain, routed = ready.run("# plain" + body), ready.run("%%linalg --always" + body)
    assert routed.status == "error"
    assert frames(routed) == frames(plain)
    assert f"----> 3 {failing}" in routed.traceback
    assert routed.traceback.splitlines()[-1] == plain.traceback.splitlines()[-1]
    assert "linalg_bridge" not in routed.traceback
    assert ready.value("'reached' in globals(), linalg_bridge.status()['mode']") == (False, "auto")


@pytest.mark.parametrize("flags", ["", "--always"])
@pytest.mark.parametrize(
    "warning", ["spsolve(0 * A, b)", "(1e200 * D) @ (1e200 * D)", "(1e200 * b) @ (1e200 * b)"]
)
def test_a_warning_names_the_users_line(ready, warning, flags):
    run = ready.run(f"%%linalg {flags}\npass\n_ = {warning}")
    assert ".py:3: " in run.stderr
    assert warning in run.stderr
    assert "linalg_bridge" not in run.stderr


def test_a_syntax_error_has_its_own_line(ready):
    run = ready.run("%%linalg\npass\nx = = 1")
    assert run.status == "error"
    assert "line 3" in run.traceback


def test_strict_raises_from_the_users_line(ready):
    run = ready.run("%%linalg cpu --always --strict\nspsolve(0 * A, b)")
    assert "FallbackError" in run.traceback
    assert "Row 0 of the matrix is empty" in run.traceback
    assert "dispatch" not in run.traceback
    assert run.reports == []


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        ("%%linalg fast\nran = 1", "no mode 'fast'"),
        ("%%linalg --alway\nran = 1", "no flag '--alway'"),
        ("%%linalg cpu gpu\nran = 1", "one mode"),
        ("%%linalg gpu --device first\nran = 1", "not 'first'"),
        ("%%linalg --device\nran = 1", "A device is a number"),
        ("%linalg on tpu", "no mode 'tpu'"),
        ("%linalg", "`on`"),
        ("%linalg off --quiet", "`off`"),
    ],
)
def test_wrong_words_get_the_usage(ready, cell, complaint):
    run = ready.run(cell)
    assert run.status == "error"
    assert complaint in run.stderr
    for word in ["auto", "gpu", "cpu", "kernel", "--always", "--strict", "--compare", "--quiet"]:
        assert word in run.stderr
    assert ready.value("'ran' in globals()") is False


def test_on_routes_every_later_cell_until_off(ready):
    assert ready.run("%linalg on cpu --always\nx = spsolve(A, b)").calls == [(SPSOLVE, 2, "mkl")]
    assert ready.run("pass\nD @ D").calls == [("numpy.matmul", 2, "openblas")]
    assert ready.run("1 / 0").displays == []
    assert ready.run("%%time\nD @ D").calls == [("numpy.matmul", 2, "openblas")]
    assert ready.run("%%linalg kernel\nD @ D").calls == [("numpy.matmul", 2, "kernel")]
    assert ready.run("await asyncio.sleep(0); spsolve(A, b)").calls == [(SPSOLVE, 1, "mkl")]
    assert ready.run("%linalg off").displays == []
    assert ready.run("spsolve(A, b)").displays == []
    assert ready.value("linalg_bridge.last_report().calls[0].backend") == "mkl"


def test_a_factorization_is_reused_across_cells(ready):
    cell = "%%linalg --always\nspsolve(1.25 * A, b)"
    assert [ready.run(cell).reports[0]["calls"][0]["reused"] for _ in range(2)] == [0, 1]
