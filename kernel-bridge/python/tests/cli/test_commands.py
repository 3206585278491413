"""``linalg-bridge`` and the pytest plugin."""

import json
import subprocess
import sys

import pytest

from support import COMMAND, without_own_node


@pytest.fixture
def run(tmp_path):
    def run(*command, **options):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run


def test_doctor_loads_every_back_end(run):
    status = json.loads(run(COMMAND, "doctor", "--json", check=True).stdout)
    loaded = {each["name"]: each for each in status["backends"] if each["state"] == "ready"}
    assert loaded.keys() - {"suitesparse"} == {"openblas", "mkl", "portable"}
    assert "numpy" in loaded["openblas"]["library"]
    rows = [line.split()[:2] for line in run(COMMAND, "doctor").stdout.splitlines()]
    assert all([each["name"], each["state"]] in rows for each in status["backends"])
    assert loaded["mkl"]["version"] in run(sys.executable, "-m", "linalg_bridge", "doctor").stdout


@without_own_node
def test_doctor_with_no_node(run, tmp_path):
    printed = run(COMMAND, "doctor", env={"PATH": str(tmp_path)}, check=True).stdout
    assert "Node.js was not found." in printed
    assert "Install Node.js" in printed


SCRIPT = """\
'''Doc, é.'''
import pickle, sys, numpy as np
import neighbour
class Own: ...
print([globals().get(name, "absent") for name in ("__annotations__", "__cached__")])
print(__builtins__.type(__loader__))
a = np.eye(3) @ np.eye(3)
print(__name__, __doc__, sys.argv, type(pickle.loads(pickle.dumps(Own()))), __file__)
"""


@pytest.mark.parametrize(
    "saved",
    [
        SCRIPT.encode(),
        SCRIPT.replace("\n", "\r\n").encode("utf-8-sig"),
        SCRIPT.replace("import neighbour\n", "")
        .join(["# coding: latin-1\n", ""])
        .encode("latin-1"),
    ],
    ids=["plain", "Windows", "latin-1"],
)
@pytest.mark.parametrize("ending", [b"", b"sys.exit(7)", b"a @ a[1:]", b"x = = 1"])
def test_run_does_what_python_does(run, tmp_path, saved, ending):
    (tmp_path / "a folder").mkdir()
    (tmp_path / "a folder" / "neighbour.py").touch()
    (tmp_path / "a folder" / "script.py").write_bytes(saved + ending)
    command = ["a folder/script.py", "cpu", "--help"]
    plain, routed = (
        run(sys.executable, *command),
        run(COMMAND, "run", "--always", "--quiet", *command),
    )
    assert (routed.returncode, routed.stdout) == (plain.returncode, plain.stdout)
    assert routed.stderr == plain.stderr


def test_run_reports_to_standard_error(run, tmp_path):
    (tmp_path / "script.py").write_text("import numpy as np\nnp.eye(200) @ np.eye(200)")
    done = run(COMMAND, "run", "cpu", "script.py", check=True)
    assert done.stdout == ""
    assert "numpy.matmul, line 2: 1 call on openblas" in done.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "doctor"),
        (["run"], "Name a script"),
        (["run", "--fast", "script.py"], "--always"),
        (["run", "fast", "script.py"], "auto, gpu, cpu, kernel"),
        (["run", "absent.py"], "cannot read 'absent.py'"),
    ],
)
def test_wrong_words(run, words, complaint):
    done = run(COMMAND, *words)
    assert done.returncode == 2
    assert complaint in done.stderr


@pytest.mark.parametrize(("mode", "bridged"), [("auto", 1), ("gpu", 0), ("kernel", 0)])
def test_the_pytest_plugin_ends_with_its_count(run, tmp_path, mode, bridged):
    (tmp_path / "test_it.py").write_text(
        "import numpy as np, pytest\n"
        "def test_it():\n"
        "    assert np.linalg.inv([[2.0]]) == 0.5\n"
        "    pytest.raises(np.linalg.LinAlgError, np.linalg.inv, [[0.0]])\n"
    )
    plugin = ["-p", "linalg_bridge.pytest_plugin", "--linalg-mode", mode]
    done = run(sys.executable, "-m", "pytest", *plugin, check=True)
    assert done.stdout.endswith(f"\nlinalg-bridge: {bridged} of 2 calls ran in the bridge\n")
