"""Closed descriptors, relative paths, and a kernel that inherits orphans."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from linalg_bridge import node


@pytest.mark.parametrize("closed", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2), (0, 1, 2)])
def test_closed_standard_descriptors_stay_closed_and_calls_are_routed(python, closed):
    printed = python(f"""
        import os, numpy as np, linalg_bridge
        out = os.dup(1)
        for each in {closed}:
            os.close(each)
        with linalg_bridge.route("cpu", always=True) as report:
            is_right = np.allclose(np.linalg.inv(2 * np.eye(200)), np.eye(200) / 2)
        taken = [each for each in {closed} if os.path.exists(f"/proc/self/fd/{{each}}")]
        card = linalg_bridge.explain("numpy.linalg.LinAlgError: Singular matrix")
        os.write(out, repr((is_right, report.calls[0].backend, taken, bool(card))).encode())
    """)
    assert printed == "(True, 'openblas', [], True)"


def test_a_relative_path_entry_serves_before_and_after_chdir(python, tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools" / "node").symlink_to(shutil.which("node"))
    printed = python(
        f"""
        import os
        os.chdir({str(tmp_path)!r})
        import numpy as np, psutil, linalg_bridge
        from linalg_bridge.client.session import session
        for folder in (".", "/usr"):
            os.chdir(folder)
            with linalg_bridge.route("cpu", always=True) as report:
                np.linalg.inv(np.eye(200))
            print(report.calls[0].backend, psutil.Process().children()[0].cmdline()[0])
            session.close()
        """,
        PATH="tools",
    )
    assert printed == f"openblas {tmp_path}/tools/node\n" * 2


def test_libraries_are_named_to_the_bridge_by_absolute_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MKLROOT", "mkl")
    monkeypatch.setenv("LD_LIBRARY_PATH", "lib:/opt/lib")
    monkeypatch.setenv("LD_PRELOAD", "libm.so.6 lib/own.so")
    variables = node.environment()
    assert variables["MKLROOT"] == f"{tmp_path}/mkl"
    assert variables["LD_PRELOAD"] == f"libm.so.6:{tmp_path}/lib/own.so"
    folders = variables["LD_LIBRARY_PATH"].split(os.pathsep)
    assert (folders[0], folders[-1]) == (f"{tmp_path}/lib", "/opt/lib")


SUBREAPER = """
        import ctypes, os, signal, threading, time, numpy as np, psutil, linalg_bridge
        ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)
        me = psutil.Process()
"""


@pytest.mark.parametrize("victim", ["kernel", "bridge"])
def test_an_interrupt_or_a_killed_bridge_leaves_no_zombie(python, victim):
    printed = python(f"""{SUBREAPER}
        with linalg_bridge.route("cpu", always=True):
            np.linalg.inv(np.eye(200))
            bridge, worker = me.children(recursive=True)
            worker.suspend()
            strike = bridge.kill if {victim == "bridge"} else lambda: me.send_signal(signal.SIGINT)
            threading.Timer(0.3, strike).start()
            try:
                np.linalg.inv(np.eye(200))
            except KeyboardInterrupt:
                pass
        print(me.children(recursive=True))
    """)
    assert printed == "[]\n"


@pytest.mark.parametrize("program", ["explainer", "examiner", "trials"])
def test_an_interrupted_explanation_leaves_no_zombie(python, program, tmp_path):
    printed = python(
        f"""{SUBREAPER}
        from IPython.core.interactiveshell import InteractiveShell

        def interrupt():
            while True:
                for child in me.children(recursive=True):
                    try:
                        if {program!r} in " ".join(child.cmdline()):
                            print("interrupted")
                            return me.send_signal(signal.SIGINT)
                    except psutil.Error:
                        pass
                time.sleep(0.005)

        shell = InteractiveShell.instance()
        shell.run_line_magic("load_ext", "linalg_bridge")
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            shell.run_cell("import numpy as np\\nA = np.ones((3, 3))\\nnp.linalg.solve(A, A[0])")
        except KeyboardInterrupt:
            pass
        print(me.children(recursive=True))
        """,
        IPYTHONDIR=str(tmp_path),
    )
    assert "interrupted" in printed
    assert printed.endswith("[]\n")


def test_a_script_that_ends_while_the_bridge_starts_prints_nothing():
    script = (
        "import numpy, linalg_bridge, scipy.sparse.linalg as spla, support\n"
        "with linalg_bridge.route():\n"
        "    spla.spsolve(support.poisson(100), numpy.ones(10_000))"
    )
    folder = Path(__file__).parents[1]
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
