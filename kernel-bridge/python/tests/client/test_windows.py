"""The bridge on Windows. `npm run check:windows` runs these under Wine."""

import gc
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import psutil
import pytest
import scipy.sparse.linalg as spla

import linalg_bridge
import windows_probes as probes
from linalg_bridge import node
from linalg_bridge.client.session import session
from linalg_bridge.platform import system
from real_kernel import Kernel
from support import (
    backends,
    only_on_windows,
    poisson,
    regular,
    routed_like_plain,
    wait_until,
)

pytestmark = [only_on_windows, pytest.mark.usefixtures("fresh_bridge")]

A, B = poisson(30), np.ones(900)
IN_KERNEL = """
%%linalg --always
import os, linalg_bridge, numpy as np
from scipy.sparse.linalg import spsolve
from support import poisson
A = poisson(20)
assert np.allclose(A @ spsolve(A, np.ones(400)), 1)
status = linalg_bridge.status()
status["bridge"]["pid"], status["workers"][0]["pid"]
"""


def solve():
    return spla.spsolve(A, B)


def processes():
    status = linalg_bridge.status()
    return {
        "bridge": psutil.Process(status["bridge"]["pid"]),
        "worker": psutil.Process(status["workers"][0]["pid"]),
    }


def present_section():
    return bytes(session._connection.memory._notice[8:]).rstrip(b"\0").decode()


def own_trustee():
    return {Path(system.private_folder(os.environ["TEMP"])).name.removeprefix("linalg-bridge-")}


@pytest.fixture(autouse=True)
def no_garbage():
    """A kernel's client warns as it is collected. So the tests that compare warnings come first."""
    gc.collect()


@pytest.fixture
def kernel(tmp_path):
    folder = tmp_path / "a földer, папка 文件夹"
    folder.mkdir()
    with Kernel(folder) as kernel:
        kernel.folder = folder
        yield kernel


def test_doctor_checks_each_back_end():
    command = [Path(sys.executable).with_name("linalg-bridge.exe"), "doctor", "--check"]
    done = subprocess.run([*command, "--json"], capture_output=True)
    assert done.returncode == 0, done.stderr
    checks = json.loads(done.stdout)["checks"]
    assert {each["backend"] for each in checks} == {"openblas", "mkl", "portable"}
    assert all(each["passed"] for each in checks)
    # Its table names paths that the output's code page may lack.
    assert b"mkl_rt" in subprocess.run(command[:2], capture_output=True, check=True).stdout


def test_the_cases_that_have_broken_other_accelerators(shared):
    done = subprocess.run([sys.executable, shared / "cases" / "compare.py"], capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_answers_stay_right_while_the_memory_grows_shrinks_and_is_given_back():
    for order in (50, 900, 60, 1500, 50):
        a = regular(order, seed=order)
        report = routed_like_plain(lambda a=a: np.linalg.solve(a, a[0]))
        assert backends(report) == {"openblas"}
        if order == 60:
            session._release_memory()
    name = present_section()
    wait_until(lambda: not probes.has_section(name))


def test_a_loop_with_held_factors():
    with linalg_bridge.route(always=True) as report:
        lu = spla.splu(A)
        for k in range(1, 30):
            np.testing.assert_allclose(A @ lu.solve(k * B), k)
    assert backends(report) == {"mkl"}


@pytest.mark.parametrize("victim", ["worker", "bridge"])
def test_a_death_during_a_call_costs_only_that_calls_speed(victim):
    routed_like_plain(solve)
    before = processes()
    before["worker"].suspend()
    threading.Timer(2, before[victim].kill).start()
    (call,) = routed_like_plain(solve).calls
    assert f"The {victim} exited with code" in call.reason
    assert backends(routed_like_plain(solve)) == {"mkl"}
    wait_until(lambda: not probes.is_alive(before["worker"]))


def test_a_kill_at_any_moment_leaves_the_answer_right():
    a, b = regular(500), np.ones((500, 50))
    expected, rng = np.linalg.solve(a, b), np.random.default_rng(0)
    for turn in range(6):
        linalg_bridge.retry()
        with linalg_bridge.route(always=True):
            np.linalg.solve(a, b)
            victim = processes()["bridge" if turn % 2 else "worker"]
            killing = threading.Timer(rng.random() * 0.03, victim.kill)
            killing.start()
            while killing.is_alive():
                np.testing.assert_allclose(np.linalg.solve(a, b), expected, atol=1e-12)
        wait_until(lambda victim=victim: not probes.is_alive(victim))


def test_messages_longer_than_the_pipe_arrive_whole():
    routed_like_plain(solve)
    for _ in range(5000):
        session.notify({"type": "mode", "mode": "cpu"})
    assert backends(routed_like_plain(solve)) == {"mkl"}


def test_pipes_and_mappings_are_open_only_to_their_user():
    routed_like_plain(solve)
    child = session._connection._child
    assert probes.access_of_section(child.memory.name) == own_trustee()
    assert probes.access_of_section(present_section()) == own_trustee()
    assert probes.access_of(child._channel._pipe) == own_trustee()


def test_no_child_gets_a_console_window(monkeypatch):
    import _winapi

    flags, create = [], _winapi.CreateProcess
    monkeypatch.setattr(_winapi, "CreateProcess", lambda *a: flags.append(a[5]) or create(*a))
    node._checked.cache_clear()
    routed_like_plain(solve)
    linalg_bridge.diagnose(np.zeros((2, 2)))
    assert len(flags) >= 3
    assert all(each & subprocess.CREATE_NO_WINDOW for each in flags)


def test_a_node_beside_the_notebook_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "node.exe").write_bytes(b"")
    (tmp_path / "node.bat").write_text("echo v99.0.0")
    monkeypatch.chdir(tmp_path)
    assert not Path(node.command("bridge")[0]).is_relative_to(tmp_path)


def test_an_interrupt_ends_the_call_and_the_next_cell_works(kernel):
    worker = psutil.Process(kernel.value(IN_KERNEL)[1])
    worker.suspend()
    interrupt = threading.Timer(2, kernel.manager.interrupt_kernel)
    cell = "%%linalg --always\nprint(end='.', flush=True)\nspsolve(A, np.ones(400))"
    run = kernel.run(cell, on_stdout=lambda text: interrupt.start())
    assert "KeyboardInterrupt" in run.traceback
    wait_until(lambda: not probes.is_alive(worker))
    assert kernel.run(IN_KERNEL).calls[0][2] == "mkl"


def test_not_even_a_suspended_bridge_outlives_its_kernel(kernel):
    family = list(map(psutil.Process, kernel.value(IN_KERNEL)))
    assert list(kernel.folder.glob("*/*.sock"))
    for each in family:
        each.suspend()
    psutil.Process(kernel.value("os.getpid()")).kill()
    wait_until(lambda: not any(map(probes.is_alive, family)))
    wait_until(lambda: not list(kernel.folder.glob("*/*.sock")))


def test_a_card_examines_the_matrix_and_tries_its_fix(kernel):
    kernel.run("import os; os.environ['LINALG_BRIDGE_DIAGNOSIS_SECONDS'] = '60'")
    card = kernel.run("""
        import numpy as np
        матрица, b = np.array([[1.0, 2.0], [1.0, 2.0]]), np.ones(2)
        np.linalg.solve(матрица, b)
    """).card
    assert "rows 0 and 1 are equal" in card["summary"]
    assert any(fix.get("tried") and "матрица" in fix["code"] for fix in card["fixes"])


def test_the_monitors_pipe_is_open_only_to_its_user(kernel):
    kernel.run(IN_KERNEL)
    (mark,) = kernel.folder.glob("*/*.sock")
    assert probes.access_of_pipe(rf"\\.\pipe\linalg-bridge-{mark.name}") == own_trustee()
