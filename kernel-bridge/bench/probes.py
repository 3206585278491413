"""Measurements that need a new process. ``probes.py NAME [ARGS]`` prints one number."""

import contextlib
import io
import os
import statistics
import sys
import tempfile
import time
import timeit
from typing import Any


def new_shell(folder: str) -> Any:
    """An IPython with what a kernel has imported by the time it loads extensions."""
    import ipykernel.kernelapp  # noqa: F401
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    return InteractiveShell.instance(config=config, ipython_dir=folder)


def _load(shell: Any) -> None:
    shell.extension_manager.load_extension("linalg_bridge")


def kernel_start() -> float:
    with tempfile.TemporaryDirectory() as folder:
        shell = new_shell(folder)
        return timeit.timeit(lambda: _load(shell), number=1)


def plain_cell() -> float:
    def per_cell() -> float:
        return min(timeit.repeat(lambda: shell.run_cell("x = 1 + 1"), number=200)) / 200

    with tempfile.TemporaryDirectory() as folder:
        shell = new_shell(folder)
        before = per_cell()
        _load(shell)
        return per_cell() - before


def followed_cell() -> float:
    """The share that finding where its time went adds to a routed cell of 1.2 s."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        shell = new_shell(folder)
        _load(shell)
        # It adds up its own pauses, which vary far less than a loop's speed.
        shell.run_cell(
            "import numpy, time\n"
            "def spin():\n"
            "    global lost\n"
            "    lost, last = 0.0, time.perf_counter()\n"
            "    end = last + 1.2\n"
            "    while last < end:\n"
            "        now = time.perf_counter()\n"
            "        lost += now - last if now - last > 2e-6 else 0\n"
            "        last = now"
        )

        def seconds_lost(heading: str) -> float:
            elapsed = timeit.timeit(lambda: shell.run_cell(f"{heading}\nspin()"), number=1)
            return float(elapsed - 1.2 + shell.user_ns["lost"])

        runs = [(seconds_lost("pass"), seconds_lost("%%linalg")) for _ in range(5)]
    plain, routed = map(statistics.median, zip(*runs, strict=True))
    return float(routed - plain) / 1.2


def first_call() -> float:
    import matrices
    from scipy.sparse.linalg import spsolve

    import linalg_bridge

    a = matrices.grid(30, 2)
    start = time.perf_counter()
    with linalg_bridge.route("cpu", strict=True):
        spsolve(a, a.diagonal())
    return time.perf_counter() - start


def idle_memory() -> float:
    """Pages that the two processes share, such as Node's code, count once."""
    import psutil

    first_call()
    time.sleep(1)
    children = [each.memory_full_info() for each in psutil.Process().children(recursive=True)]
    return float(sum(each.uss for each in children) + max(each.rss - each.uss for each in children))


def dense_peak(order: str, mode: str) -> float:
    """The peak of all processes, less the cache."""
    import matrices
    import numpy as np
    import psutil
    from watch import resident

    import linalg_bridge

    a = matrices.random(int(order), int(order))
    with linalg_bridge.route(mode):
        np.linalg.solve(a, a[0])
    children = [each.pid for each in psutil.Process().children(recursive=True)]
    peak = sum(resident(pid, "VmHWM") for pid in [os.getpid(), *children])
    if not children:
        return peak
    # The arrays are also in this process, and Node's code is in both children.
    twice = sum(resident(pid, "RssShmem") for pid in children)
    twice += min(resident(pid, "RssFile") for pid in children)
    return float(peak - twice - linalg_bridge.status()["cache"]["bytes"])


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
