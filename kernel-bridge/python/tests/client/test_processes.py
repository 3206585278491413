"""The kernel outlives whatever happens to the bridge, and the bridge never outlives the kernel."""

import os
import shutil
import signal
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import scipy.sparse.linalg as spla

import linalg_bridge
from real_kernel import Kernel
from support import (
    IS_PLAIN,
    after_mkl,
    backends,
    is_running,
    poisson,
    regular,
    routed_like_plain,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("fresh_bridge")

A, B = poisson(30), np.ones(900)


def solve():
    return spla.spsolve(A, B)


def pids():
    status = linalg_bridge.status()
    return {"bridge": status["bridge"]["pid"], "worker": status["workers"][0]["pid"]}


@pytest.mark.parametrize("victim", ["worker", "bridge"])
def test_a_death_during_a_call_costs_only_that_calls_speed(victim):
    routed_like_plain(solve)
    before = pids()
    # Stopped, the worker cannot finish before the kill.
    os.kill(before["worker"], signal.SIGSTOP)
    threading.Timer(1, os.kill, (before[victim], signal.SIGKILL)).start()
    (call,) = routed_like_plain(solve).calls
    assert call.backend == (after_mkl() if victim == "worker" else "kernel")
    assert f"The {victim} was ended by" in call.reason
    assert backends(routed_like_plain(solve)) == {"mkl"}
    wait_until(lambda: not is_running(before["worker"]))


@pytest.mark.parametrize("victim", ["worker", "bridge"])
def test_an_object_factors_again_by_itself(victim):
    with linalg_bridge.route(always=True):
        objects = spla.splu(A), linalg_bridge.factorize(2 * A)
    pid = pids()[victim]
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_running(pid) and not linalg_bridge.status()["workers"])
    with linalg_bridge.route() as report:
        for scale, lu in [*enumerate(objects, 1)] * 2:
            assert np.allclose(scale * A @ lu.solve(B), B)
    assert [(call.backend, call.count, call.reused) for call in report.calls] == [("mkl", 2, 1)] * 2


@pytest.mark.parametrize("victim", ["worker", "bridge"])
@pytest.mark.parametrize("ending", [signal.SIGSTOP, signal.SIGABRT])
def test_a_stop_or_an_abort_costs_only_that_calls_speed(victim, ending):
    routed_like_plain(solve)
    before = pids()
    os.kill(before["worker"], signal.SIGSTOP)

    def strike():
        os.kill(before[victim], ending)
        if (victim, ending) == ("worker", signal.SIGABRT):
            os.kill(before["worker"], signal.SIGCONT)

    threading.Timer(0.5, strike).start()
    (call,) = routed_like_plain(solve).calls
    assert f"The {victim} was {'stopped' if ending == signal.SIGSTOP else 'ended'}" in call.reason
    assert backends(routed_like_plain(solve)) == {"mkl"}
    wait_until(lambda: not is_running(before[victim]) and not is_running(before["worker"]))


def test_a_kill_at_any_moment_leaves_the_answer_right_and_the_inputs_whole():
    a, b = regular(700), np.ones((700, 50))
    kept, expected, rng = a.copy(), np.linalg.solve(a, b), np.random.default_rng(0)
    for turn in range(16):
        linalg_bridge.retry()
        with linalg_bridge.route(always=True):
            solve()
            victim = pids()["bridge" if turn % 2 else "worker"]
            killing = threading.Timer(rng.random() * 0.03, os.kill, (victim, signal.SIGKILL))
            killing.start()
            while killing.is_alive():
                np.testing.assert_allclose(np.linalg.solve(a, b), expected, atol=1e-12)
        wait_until(lambda pid=victim: not is_running(pid))
    assert (a == kept).all()
    assert (b == 1).all()


def test_a_stopped_bridge_does_not_hold_up_blocks_that_never_call_it():
    routed_like_plain(solve)
    os.kill(pids()["bridge"], signal.SIGSTOP)
    # Each tells the bridge its mode, until the socket is full.
    for _ in range(5000):
        with linalg_bridge.route():
            pass
    assert backends(routed_like_plain(solve)) == {"mkl"}


def test_a_bridge_that_keeps_crashing_rests_until_a_retry(tmp_path, monkeypatch):
    starts, fake = tmp_path / "starts", tmp_path / "node"
    fake.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo v22 && exit\necho >> {starts}\n')
    fake.chmod(0o755)
    monkeypatch.setattr("linalg_bridge.client.liveness.time", SimpleNamespace(monotonic=lambda: 1))
    with monkeypatch.context() as broken:
        broken.setenv("PATH", str(tmp_path))
        reasons = [routed_like_plain(solve).calls[0].reason for _ in range(6)]
    assert len(starts.read_text()) == 3
    assert ["resting" in each for each in reasons] == [False] * 3 + [True] * 3
    linalg_bridge.retry()
    assert backends(routed_like_plain(solve)) == {"mkl"}


IN_KERNEL = """
%%linalg --always
import os, signal, linalg_bridge, numpy as np
from scipy.sparse.linalg import spsolve
from support import poisson
A = poisson(20)
spsolve(A, np.ones(400))
status = linalg_bridge.status()
status["bridge"]["pid"], status["workers"][0]["pid"]
"""


def test_an_interrupt_ends_the_call_and_the_next_cell_works(kernel):
    _, worker = kernel.value(IN_KERNEL)
    os.kill(worker, signal.SIGSTOP)
    interrupt = threading.Timer(1, kernel.manager.interrupt_kernel)
    cell = "%%linalg --always\nprint(end='.', flush=True)\nspsolve(A, np.ones(400))"
    run = kernel.run(cell, on_stdout=lambda text: interrupt.start())
    assert "KeyboardInterrupt" in run.traceback
    assert "linalg_bridge" not in run.traceback
    wait_until(lambda: not is_running(worker))
    assert kernel.run(IN_KERNEL).calls[0][2] == "mkl"


def test_nothing_outlives_a_killed_kernel_even_with_a_forked_child(kernel, tmp_path):
    processes = kernel.value(IN_KERNEL)
    child = kernel.value("import time\nos.fork() or (time.sleep(60), os._exit(0))")
    try:
        assert list(tmp_path.glob("*/*.sock"))
        os.kill(kernel.value("os.getpid()"), signal.SIGKILL)
        wait_until(lambda: not any(map(is_running, processes)))
        assert not list(tmp_path.glob("*/*.sock"))
    finally:
        os.kill(child, signal.SIGKILL)


def test_not_even_a_stopped_bridge_outlives_its_kernel(kernel):
    processes = kernel.value(IN_KERNEL)
    for pid in processes:
        os.kill(pid, signal.SIGSTOP)
    os.kill(kernel.value("os.getpid()"), signal.SIGKILL)
    wait_until(lambda: not any(map(is_running, processes)))


def test_the_next_bridge_sweeps_the_socket_of_a_killed_one(kernel, tmp_path):
    bridge, _ = kernel.value(IN_KERNEL)
    (left,) = tmp_path.glob("*/*.sock")
    os.kill(bridge, signal.SIGKILL)
    wait_until(lambda: not is_running(bridge))
    assert left.exists()
    kernel.value(IN_KERNEL)
    wait_until(lambda: not left.exists())


def test_nothing_listens_on_the_network_or_uses_dev_shm_or_is_open_to_others(kernel, tmp_path):
    for process in map(psutil.Process, kernel.value(IN_KERNEL)):
        assert {each.family for each in process.net_connections("all")} == {socket.AF_UNIX}
        paths = [each.path for each in process.memory_maps()]
        paths += map(os.readlink, Path(f"/proc/{process.pid}/fd").iterdir())
        assert any("memfd:linalg-bridge" in path for path in paths) != IS_PLAIN
        # Intel's OpenMP registers itself there, in a kibibyte.
        assert not [path for path in paths if path.startswith("/dev/shm") and "KMP" not in path]
    (folder,) = tmp_path.glob("linalg-bridge-*")
    assert folder.stat().st_mode & 0o777 == 0o700


def test_odd_paths_and_a_home_that_cannot_be_written(tmp_path):
    folder = tmp_path / ("a pâth with 'quotes' " + "x" * 120)
    package = Path(linalg_bridge.__file__).parent
    copy = folder / "site" / package.name
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns("labextension"))
    path = os.pathsep.join(map(str, [copy.parent, Path(__file__).parents[1]]))
    # Not even root can write there.
    with Kernel(folder, PYTHONPATH=path, HOME="/proc/none", XDG_CACHE_HOME="") as kernel:
        assert kernel.run(IN_KERNEL).calls[0][2] == "mkl"
        assert kernel.value("linalg_bridge.__file__").startswith(str(folder))
        assert list(folder.glob("*/*.sock"))
        assert "are empty" in kernel.run("np.linalg.inv(np.diag([1, 0]))").card["summary"]


def test_pools_get_their_own_answers_and_start_no_bridge(python):
    printed = python("""
        import multiprocessing, joblib, numpy as np, psutil, linalg_bridge
        from scipy.sparse.linalg import spsolve
        from support import poisson

        def work(A, lu, k):
            b = np.full(900, k)
            right = np.allclose(A @ spsolve(A, b), b) and np.allclose(A @ lu.solve(b), b)
            return right, len(psutil.Process().children())

        if __name__ == "__main__":
            with linalg_bridge.route(always=True):
                A = poisson(30)
                tasks = [(A, linalg_bridge.factorize(A), k) for k in range(12)]
                for method in ("fork", "spawn", "forkserver"):
                    with multiprocessing.get_context(method).Pool(2) as pool:
                        print(set(pool.starmap(work, tasks)))
                print(set(joblib.Parallel(2)(joblib.delayed(work)(*each) for each in tasks)))
                threads = joblib.Parallel(4, backend="threading")
                print({ok for ok, _ in threads(joblib.delayed(work)(*each) for each in tasks)})
    """)
    assert printed == "{(True, 0)}\n" * 4 + "{True}\n"


def test_a_fork_in_the_middle_of_another_threads_call(python):
    printed = python("""
        import os, threading, numpy as np, linalg_bridge
        from scipy.sparse.linalg import spsolve
        from support import poisson

        A, is_done = poisson(30), threading.Event()

        def is_right(k):
            return np.allclose(A @ spsolve(A, np.full(900, k)), k)

        def keep_solving():
            while not is_done.is_set():
                answers.add(is_right(1))

        answers = set()
        with linalg_bridge.route(always=True):
            assert is_right(1)
            thread = threading.Thread(target=keep_solving)
            thread.start()
            for k in range(20):
                if (child := os.fork()) == 0:
                    os._exit(not is_right(k))
                answers.add(os.waitpid(child, 0)[1] == 0)
            is_done.set()
            thread.join()
        print(answers)
    """)
    assert printed == "{True}\n"


def test_forked_children_start_no_bridge_unless_they_ask(python):
    printed = python("""
        import multiprocessing, numpy as np, psutil, linalg_bridge
        from scipy.sparse.linalg import spsolve
        from support import poisson

        def work(k):
            b = np.full(900, k)
            right = np.allclose(A @ spsolve(A, b), b) and np.allclose(A @ lu.solve(b), b)
            return right, len(psutil.Process().children())

        def asking(k):
            with linalg_bridge.route(always=True) as report:
                return work(k)[0], report.calls[0].backend

        A = poisson(30)
        with linalg_bridge.route(always=True):
            lu = linalg_bridge.factorize(A)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(set(pool.map(work, range(6))), pool.apply(asking, (7,)), work(8)[0])
    """)
    assert printed == "{(True, 0)} (True, 'mkl') True\n"


def test_a_script_ends_cleanly_with_every_warning_on(python):
    printed = python(
        """
        import os, socket, numpy as np, linalg_bridge
        os.dup2(1, 2)
        socket.setdefaulttimeout(1e-6)
        lu = linalg_bridge.factorize(np.eye(200) + 1)
        print(lu)
        """,
        PYTHONDEVMODE="1",
    )
    assert printed == "<Factorization 200×200 float64, bridge>\n"
