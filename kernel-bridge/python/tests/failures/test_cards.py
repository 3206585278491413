import json
import subprocess
import sys
import textwrap

import nbformat
import pytest
from nbconvert import HTMLExporter

import linalg_bridge
from real_kernel import Kernel
from support import without_own_node

SETUP = """
    import os, sys, warnings
    import numpy as np, pandas as pd, scipy.linalg, scipy.sparse as sp
    from scipy.sparse.linalg import spsolve
    A = np.array([[1.0, 2, 3], [4, 5, 7], [1, 2, 3]])
    b = np.ones(3)
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(30, 30)).tolil()
    line[0, 0] = line[-1, -1] = 1
    L, f = sp.csr_array(0.1 * sp.kronsum(line, line)), np.ones(900)
    K = sp.csr_array(L + sp.eye(900))
    def gpu_solve(*operands):
        raise RuntimeError("Singular matrix in linear solve.")
"""
NO_HANDLE = "E cuda_blas.cc:226] failed to create cublas handle: CUBLAS_STATUS_ALLOC_FAILED"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel"), LINALG_BRIDGE_DIAGNOSIS_SECONDS="100") as kernel:
        yield kernel


@pytest.fixture
def run(running):
    assert running.run(SETUP).status == "ok"
    return running.run


def words(card):
    return " ".join([card["summary"], *(each["text"] for each in card["evidence"])])


@pytest.mark.parametrize(
    ("heading", "is_offered"),
    [
        ("", True),
        ("%%linalg\ncpu = 1", True),
        ("%%linalg gpu  # not cpu", True),
        ("%%linalg --always cpu", False),
        ("\n%%linalg kernel", False),
    ],
)
def test_a_rerun_is_offered_unless_the_heading_keeps_to_the_cpu(run, heading, is_offered):
    card = run(f"{heading}\nraise RuntimeError('jaxlib: CUDA_ERROR_LAUNCH_TIMEOUT')").card
    assert any("rerun" in fix for fix in card["fixes"]) == is_offered


@pytest.mark.parametrize("heading", ["", "%%linalg --always\n", "%%time\n"])
def test_a_failed_solve_keeps_its_error_and_gets_a_card(run, heading):
    failed = run(heading + "x = np.linalg.solve(A, b)")
    assert failed.status == "error"
    assert failed.traceback.endswith("LinAlgError: Singular matrix")
    assert failed.card["cause"] == "singular-matrix"
    assert "is singular: rows 0 and 2 are equal" in failed.card["summary"]


@pytest.mark.parametrize(
    ("source", "cause", "said"),
    [
        ("scipy.linalg.inv(A)", "singular-matrix", "`A` is singular"),
        ("np.linalg.inv(A.tolist())", "singular-matrix", "rows 0 and 2"),
        ("sp.linalg.splu(sp.csc_array(A))", "singular-matrix", "rows 0 and 2"),
        ("np.linalg.cholesky(-np.eye(2))", "not-positive-definite", "rows 0 and 1"),
        ("scipy.linalg.eigh(np.eye(2), np.diag([1, -1]))", "not-positive-definite", "row 1"),
        ("A[1, 2] = np.nan; np.linalg.svd(A)", "non-finite-input", "at [1, 2]"),
        ("A[1, 2] = np.inf; scipy.linalg.solve(A, b)", "non-finite-input", "at [1, 2]"),
        ("scipy.linalg.solve(scipy.linalg.hilbert(13), np.ones(13))", "ill-conditioned", "above"),
        ("A @ f", "shape-mismatch", "`f`"),
        ("def fit(M):\n  return np.linalg.inv(M)\nfit(A)", "singular-matrix", "`A` is singular"),
        (
            "from scipy.stats import multivariate_normal as N\nC = np.ones((3, 3))\nN(b, C)",
            "not-positive-definite",
            "`C` is singular",
        ),
        (
            "try: np.linalg.inv(A)\nexcept Exception as e: raise KeyError('fit') from e",
            "singular-matrix",
            "rows 0 and 2",
        ),
        (
            "X = pd.DataFrame({'a': [1, 0, 1], 'b': [0, 1, 0], 'one': 1})\n"
            "np.linalg.inv(X.values.T @ X.values)",
            "singular-matrix",
            "`one` depends on others",
        ),
    ],
)
def test_finds_the_operand(run, source, cause, said):
    card = run(source).card
    assert card["cause"] == cause
    assert said in words(card)


def test_offers_no_code_that_needs_a_functions_own_variable(run):
    card = run("def fit():\n  M = 2 * A\n  np.linalg.inv(M)\nfit()").card
    assert card["summary"].startswith("`M` is singular")
    assert not any("code" in fix for fix in card["fixes"])


def test_an_incomplete_factorization_that_drops_its_pivot_is_not_the_matrixs_fault(run):
    card = run("""
        import skfem
        from skfem.models import general, poisson
        flow = skfem.Basis(skfem.MeshTri().refined(3), skfem.ElementVector(skfem.ElementTriP2()))
        D = general.divergence.assemble(flow, flow.with_element(skfem.ElementTriP1()))
        S = sp.bmat([[poisson.vector_laplace.assemble(flow), -D.T], [-D, None]], format="csr")
        S = skfem.condense(S, D=np.append(flow.get_dofs(), flow.N), expand=False).tocsc()
        sp.linalg.spilu(S, drop_tol=0.1)
    """).card
    assert card["cause"] == "solver-failed"
    assert "drop_tol" in card["fixes"][0]["title"]
    assert "rows 0 and 2 are equal" in run("sp.linalg.spilu(sp.csc_array(A))").card["summary"]


def test_a_warning_is_about_the_matrix_as_it_then_was(run):
    warned = run("M = sp.csr_array(A); x = spsolve(M, b); M.data[0] = 9")
    assert warned.status == "ok"
    assert "MatrixRankWarning" in warned.stderr
    assert "rows 0 and 2 are equal" in warned.card["summary"]


@pytest.mark.parametrize("operands", ["K, f", "K.data, K.indices, K.indptr, f"])
def test_a_sound_matrix_that_a_solver_called_singular(run, operands):
    card = run(f"K.indices = K.indices.astype('int64')\ngpu_solve({operands})").card
    assert card["cause"] == "solver-failed"
    assert "condition number is about 1." in words(card)
    assert "int64" in words(card)


def test_a_matrix_that_the_solver_never_saw_is_not_vouched_for(run):
    assert run("gpu_solve(K - sp.eye(900), f)").card["cause"] == "singular-matrix"
    assert run("train = gpu_solve\ntrain(K)").card["cause"] == "singular-matrix"


@pytest.mark.parametrize("flags", ["", "--always"])
@pytest.mark.parametrize(
    "solve", ["spsolve(L, f)", "np.linalg.solve(L.toarray(), f)", "np.linalg.solve(S, f[:9])"]
)
def test_a_routed_solve_that_returns_nonsense_in_silence(run, flags, solve):
    run("G = np.random.default_rng(1).random((9, 9)); G += G.T; S = np.diag(G.sum(0)) - G")
    # A few roundings, so that no processor meets a pivot of exactly zero.
    run("S[range(9), range(9)] *= 1 + 1e-15")
    silent = run(f"%%linalg {flags}\nx = {solve}")
    assert (silent.status, silent.stderr) == ("ok", "")
    assert "boundary condition" in silent.card["summary"]
    assert "raised no error" in words(silent.card)


@pytest.mark.parametrize(
    "source",
    [
        "1 / 0",
        "raise KeyboardInterrupt",
        "'singular matrix' +",
        "import linalg_bridge; linalg_bridge.diagnose(b)",
        "print('LinAlgError: Singular matrix')",
        "try: np.linalg.inv(A)\nexcept Exception: pass",
        "warnings.warn('This is deprecated')",
        "%%capture\nspsolve(sp.csr_array(A), b)",
        "%%linalg\nx = spsolve(K, f)",
        "%%linalg\nf[0] -= 900; x = spsolve(L, f)",
        "%%linalg\nA[0, 0] = 5; x = np.linalg.solve(A, b); A[1] = 0",
        "%%linalg\nA[0, 0] = 5; x = np.linalg.solve(A, b); b[0] = np.nan",
        "%%linalg\nA[0, 0] = 5; x = np.linalg.solve(A, b); A[:] = np.inf",
        "%%linalg\nA[0] = 1e-12, 0, 0; x = np.linalg.solve(A, b); x[0] = np.nan",
    ],
)
def test_no_card(run, source):
    assert run(source).cards == []


def test_a_routed_solve_that_passes_nan_on(run):
    card = run("%%linalg\nb[1] = np.nan; x = np.linalg.solve(np.eye(3), b)").card
    assert card["summary"] == "`b` holds 1 NaN, at [1]."


def test_a_matrix_mended_after_its_error_does_not_convict_the_solver(run):
    card = run("""
        try:
            np.linalg.inv(A)
        except np.linalg.LinAlgError:
            A += np.eye(3)
            raise RuntimeError("The step failed.")
    """).card
    assert (card["cause"], card["confidence"]) == ("singular-matrix", "likely")
    assert "probably been changed" in card["summary"]


def test_a_matrix_edited_in_a_later_cell_does_not_convict_the_solver(run):
    run("%explain off")
    run("np.linalg.inv(A)")
    run("%explain on\nA[0, 0] = 9")
    assert "probably been changed" in run("%explain").card["summary"]


@pytest.mark.parametrize("label", ["'x' * 39 + '😀?'", "'\\ud83d'"])
def test_a_label_with_an_emoji_or_half_of_one(run, label):
    failed = run(f"np.linalg.inv(pd.DataFrame(np.ones((2, 2)), columns=[{label}, 'b']))")
    assert failed.traceback.endswith("Singular matrix")
    assert failed.card["cause"] == "singular-matrix"


@pytest.mark.parametrize("broken", ["publish_display_data", "Cell"])
def test_a_fault_in_a_hook_shows_no_second_traceback(run, broken):
    run(f"import linalg_bridge.failures.watcher as w; kept = w.{broken}; w.{broken} = None")
    failed = run("np.linalg.inv(A)")
    run(f"w.{broken} = kept")
    assert (failed.stdout, failed.stderr) == ("", "")
    assert failed.traceback.endswith("Singular matrix")


@pytest.mark.parametrize("words", ["A[::2, ::2]", "A[[0, 2]][:, [0, 2]], b[:2]  # both, please"])
def test_explain_takes_a_part_of_a_matrix(run, words):
    assert "rows 0 and 1 are equal" in run(f"%explain {words}").card["summary"]


def test_an_unrelated_error_starts_no_process(run):
    run(
        "started = []\nsys.addaudithook(lambda e, a: e == 'subprocess.Popen' and started.append(a))"
    )
    run("singular_matrix  # Singular matrix")
    run("{}['dimension']")
    assert run("len(started)").result == "0"
    run("np.linalg.inv(A)")
    assert run("len(started)").result != "0"


@pytest.mark.parametrize(
    "source",
    [
        f"os.write(2, b'{NO_HANDLE}\\n')",
        f"print('{NO_HANDLE}', file=sys.stderr)",
        f"!echo '{NO_HANDLE}'; false",
    ],
)
def test_reads_log_lines_of_this_cell_only(run, source):
    logged = run(source)
    assert NO_HANDLE in logged.stderr + logged.stdout
    assert len(logged.cards) == 1
    assert NO_HANDLE in json.dumps(logged.card)
    assert run("1 / 0").cards == []


def test_native_stderr_reaches_its_own_cell_whole(run):
    for number in range(10):
        assert run(f"os.write(2, b'{number}')").stderr == str(number)
    assert run("os.system('echo a >/dev/stderr; echo b >/dev/stderr')").stderr == "a\nb\n"
    assert run("os.write(2, 'é€'.encode() * 200_000)").stderr == "é€" * 200_000


def test_counts_what_the_last_traceback_pinned(run):
    run("def leak():\n  big = np.empty(2**27)\n  1 / 0\nleak()")
    card = run("np.empty(2**45)").card
    assert card["cause"] == "host-out-of-memory"
    assert "traceback" in words(card)
    assert "1.0 GiB" in words(card)


def test_collects_evidence_without_importing_a_framework(run):
    assert run(f"raise RuntimeError('{NO_HANDLE}')").cards
    assert run("{'jax', 'torch', 'tensorflow', 'cupy'} & set(sys.modules)").result == "set()"


def test_the_magic(run):
    assert "`A` is singular" in run("%explain A").card["summary"]
    assert "has no solution" in words(run("%explain L f").card)
    assert run("%explain K").stdout.startswith("`K` is sound.")
    assert run(f"%%explain\n{NO_HANDLE}").card["cause"] == "handle-create-failed"
    assert "cannot read 'nothing'" in run("%explain nothing").stderr
    assert "not an array of shape (3,)" in run("%explain b").stderr
    run("1 / 0")
    assert run("%explain").stdout == "No known cause fits this error.\n"


def test_cards_can_be_switched_off_and_still_asked_for(run):
    run("%explain off")
    assert run("np.linalg.inv(A)").cards == []
    assert "`A` is singular" in run("%explain").card["summary"]
    run("%explain on")
    assert run("np.linalg.inv(A)").cards
    assert run("os.write(2, b'back')").stderr == "back"


def test_an_export_shows_the_card_with_labels_as_text(run):
    failed = run("X = pd.DataFrame(A.T, columns=['<script>x', 'b', 'c']); np.linalg.inv(X)")
    output = nbformat.v4.new_output("display_data", failed.displays[0])
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    assert "<code>&lt;script&gt;x</code> and <code>c</code> are equal" in page.replace(
        "&#60;", "&lt;"
    ).replace("&#62;", "&gt;")
    assert "data:image/svg+xml" in page


def test_a_kernel_ends_cleanly(tmp_path):
    with Kernel(tmp_path) as kernel:
        kernel.run("import os; os.write(2, b'x')")
        process = kernel.manager.provisioner.process
        kernel.client.shutdown()
        assert process.wait(60) == 0


def test_terminal_ipython_prints_the_card(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "IPython", "--simple-prompt", f"--ipython-dir={tmp_path}"],
        input="import numpy as np\nZ = np.diag([1, 0])\nnp.linalg.inv(Z)\n",
        capture_output=True,
        text=True,
    )
    assert "`Z` is singular: row 1 and column 1 are empty." in done.stdout


def test_explain_takes_an_exception_or_text():
    import numpy as np

    ones = np.ones((2, 2))
    with pytest.raises(np.linalg.LinAlgError) as raised:
        np.linalg.inv(ones)
    assert "`ones` is singular" in linalg_bridge.explain(raised.value)["summary"]
    assert linalg_bridge.explain(NO_HANDLE)["cause"] == "handle-create-failed"
    assert linalg_bridge.explain(KeyError("a")) is None
    assert linalg_bridge.explain("") is None
    with pytest.raises(TypeError, match="diagnose"):
        linalg_bridge.explain(ones)


@without_own_node
def test_without_node_the_error_is_left_alone(tmp_path):
    with Kernel(tmp_path, PATH="", LINALG_BRIDGE_SERVER_BIN="") as kernel:
        failed = kernel.run("import numpy as np; np.linalg.inv([[0]])")
        assert (failed.cards, failed.stderr, failed.stdout) == ([], "", "")
        assert "Node.js was not found" in kernel.run("%explain").stderr


def test_names_who_starved_a_handle(simulator, tmp_path):
    simulator.set(MEMORY_MB=4096)
    source = textwrap.dedent("""
        %%linalg gpu --always
        import numpy as np
        np.ones((9, 9)) @ np.ones((9, 9))
    """)
    with Kernel(tmp_path) as kernel:
        with simulator.taken(leaving_mib=100) as holder:
            fell_back = kernel.run(source)
            assert fell_back.status == "ok"
            assert f"(process {holder}) holds 3.9 GiB" in words(fell_back.card)
            assert kernel.run(source).cards == []
            card = kernel.run(f"raise RuntimeError('{NO_HANDLE}')").card
            assert (card["cause"], card["confidence"]) == ("handle-create-failed", "confirmed")

        later = kernel.run("%explain").card
        assert f"(process {holder}) held 3.9 GiB" in later["summary"]
        assert f"(process {holder}) has given back 3.9 GiB" in words(later)
        assert [fix["title"] for fix in later["fixes"]] == [
            "The GPU has room now, so run the cell again."
        ]
        named = kernel.run("import sys\n%explain sys.last_value").card
        assert "What it had at the failure is unknown." in words(named)


@pytest.mark.parametrize(
    ("driver", "command"),
    [
        (13000, 'pip install "cupy-cuda13x[ctk]==14.2.0"'),
        (12040, 'pip uninstall -y cupy-cuda13x && pip install "cupy-cuda12x[ctk]==14.2.0"'),
        (11040, None),
    ],
)
def test_install_advice_follows_the_packages_and_the_driver(simulator, tmp_path, driver, command):
    simulator.set(DRIVER_VERSION=driver)
    site = tmp_path / "site"
    (site / "cupy_cuda13x-14.2.0.dist-info").mkdir(parents=True)
    (site / "cupy_cuda13x-14.2.0.dist-info" / "INSTALLER").write_text("pip\n")
    (site / "cupy.py").write_text("import ctypes\nctypes.CDLL('libcufft.so.12')")
    with Kernel(tmp_path, PYTHONPATH=str(site)) as kernel:
        fix = kernel.run("import cupy").card["fixes"][0]
    assert fix.get("command") == command
    assert fix["link"] == "https://docs.cupy.dev/en/stable/install.html"
    assert "compute capability 8.0" in fix["title"]
    assert simulator.events("violation") == []


def test_a_product_that_autotuning_failed_is_redone_and_explained(simulator, tmp_path):
    pytest.importorskip("jax")
    setup = """
        import jax, jax.numpy as jnp
        a = jnp.eye(2)
        def fail(*operands):
            raise jax.errors.JaxRuntimeError(
                "INTERNAL: Autotuning failed for HLO: %dot with error: No valid config found!"
            )
        type(a).__matmul__ = fail
    """
    with Kernel(tmp_path, JAX_PLATFORMS="cpu") as kernel:
        assert kernel.run(setup).status == "ok"
        card = kernel.run("a @ a").card
        assert card["cause"] == "autotuning-failed"
        assert "has memory free" in card["summary"]
        with simulator.taken(leaving_mib=100) as holder:
            redone = kernel.run("%%linalg\n(a @ a).tolist()")
        assert redone.result == "[[1.0, 0.0], [0.0, 1.0]]"
        assert f"(process {holder}) holds 3.9 GiB" in redone.card["summary"]
