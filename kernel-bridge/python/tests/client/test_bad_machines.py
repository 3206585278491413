"""With a part missing, the answer is still right and the report says what to install."""

import json
import shutil
import subprocess
import sys

import pytest

import linalg_bridge
from support import after_mkl

CELL = """
import json, sys
{before}
import linalg_bridge
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell = InteractiveShell.instance()
shell.run_line_magic("load_ext", "linalg_bridge")
with capture_output() as captured:
    shell.run_cell('''%%linalg {words}
import numpy as np
from scipy.sparse.linalg import spsolve
from support import poisson
A = poisson({side})
assert np.allclose(A @ spsolve(A, np.ones(A.shape[0])), 1)
''').raise_error()
(call,) = linalg_bridge.last_report().calls
shown = captured.outputs[0].data["text/plain"]
print(json.dumps([call.backend, call.reason, shown, linalg_bridge.status()]))
"""


@pytest.fixture
def cell(python, tmp_path):
    def run(words="--always", before="", side=20, **environment):
        source = CELL.format(words=words, before=before, side=side)
        backend, reason, shown, status = json.loads(
            python(source, IPYTHONDIR=str(tmp_path), **environment)
        )
        return backend, reason, shown, {each["name"]: each for each in status["backends"]}

    return run


def elsewhere(prefix):
    """Make Python seem installed in a folder that holds only what a test put there."""
    return (
        f"import sysconfig; sysconfig.get_paths(); sys.prefix = sys.base_prefix = {str(prefix)!r}"
    )


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(("words", "side"), [("--always --strict", 20), ("", 80), ("", 3)])
def test_no_node(cell, tmp_path, words, side):
    backend, _, shown, backends = cell(words, elsewhere(tmp_path), side, PATH=str(tmp_path))
    assert backend == "kernel"
    assert shown.count("Node.js was not found. Install Node.js 20") == 1
    assert backends["mkl"]["cause"] == "node-missing"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo v18.19.0", "is Node.js v18.19.0"),
        ("exit 1", "does not print a Node.js version"),
        ('[ "$1" = --version ] && echo v22.0.0 && exit; echo "Error: no" >&2; exit 3', "code 3"),
    ],
)
def test_a_node_that_cannot_serve(cell, tmp_path, script, words):
    program(tmp_path / "node", script)
    backend, reason, _, _ = cell(before=elsewhere(tmp_path), PATH=str(tmp_path))
    assert backend == "kernel"
    assert words in reason


def test_node_is_also_found_beside_the_server(cell, tmp_path):
    program(tmp_path / "node", "echo v18.19.0")
    program(tmp_path / "server" / "node", f'exec "{shutil.which("node")}" "$@"')
    environment = {"PATH": str(tmp_path), "LINALG_BRIDGE_SERVER_BIN": str(tmp_path / "server")}
    assert cell(**environment, NODE_OPTIONS="--require /absent.js")[0] == "mkl"


def test_no_mkl(cell, tmp_path):
    backend, reason, shown, backends = cell("cpu --always", elsewhere(tmp_path), MKLROOT="")
    if backend == "mkl":
        pytest.skip("MKL is installed system-wide.")
    assert backend == after_mkl()
    if backend == "kernel":
        assert "pip install mkl" in reason
        assert reason in shown
    else:
        assert reason is None
    assert (backends["mkl"]["state"], backends["openblas"]["state"]) == ("unavailable", "idle")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("int unrelated;", "MKL_Set_Interface_Layer"),
        (
            "#include <stdio.h>\n#include <stdlib.h>\n"
            '__attribute__((constructor)) void start() { fputs("unknown CPU", stderr); abort(); }',
            "libmkl_rt.so.2. It last printed: unknown CPU",
        ),
    ],
    ids=["wrong library", "aborts on load"],
)
def test_an_mkl_that_does_not_load(cell, tmp_path, source, words):
    (tmp_path / "lib").mkdir()
    build = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", tmp_path / "lib" / "libmkl_rt.so.2"]
    subprocess.run(build, input=source, text=True, check=True)
    backend, reason, _, backends = cell(before=elsewhere(tmp_path))
    assert (backend, backends["mkl"]["state"]) == (after_mkl(), "failed")
    assert words in reason


def test_no_driver(cell, shell):
    (cuda,) = [each for each in linalg_bridge.status()["backends"] if each["name"] == "cuda"]
    if cuda.get("cause") != "driver-missing":
        pytest.skip("This machine has an NVIDIA driver.")
    backend, reason, _, _ = cell("gpu --always")
    assert backend == "mkl"
    assert "No NVIDIA driver was found" in reason

    backend, reason, shown, _ = cell("--always --strict --device 0")
    assert (backend, reason) == ("mkl", None)
    assert "install NVIDIA's driver" in shown

    shell.run_cell("import numpy as np; a = 2 * np.eye(3)")
    failed = shell.run_cell("%%linalg gpu --always --strict\na @= a")
    assert isinstance(failed.error_in_exec, linalg_bridge.FallbackError)
    assert shell.user_ns["a"][0, 0] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="It pretends to be another system.")
def test_another_operating_system(cell):
    before = "import IPython, scipy.sparse.linalg, psutil; sys.platform = 'sunos5'"
    backend, reason, _, _ = cell(before=before)
    assert backend == "kernel"
    assert reason.startswith("The bridge runs only on Linux, macOS")
