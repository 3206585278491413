"""A Jupyter server on Windows. `npm run check:windows` runs these under Wine."""

import re

import psutil
import pytest
from live_server import LiveServer, next_snapshot, wait_for
from served_kernel import QUICK, ServedKernel, told

import windows_probes as probes
from linalg_bridge.server import origin
from support import only_on_windows

pytestmark = only_on_windows

ROUTED = """%%linalg cpu --always
import numpy as np
np.linalg.solve(np.eye(300) + 1, np.ones(300))"""
#: On a thread of Python's, ctypes would catch the exception.
ILLEGAL = """
import ctypes, time
kernel32, code = ctypes.WinDLL("kernel32"), bytes.fromhex("0f0b")
kernel32.VirtualAlloc.restype = ctypes.c_void_p
start = ctypes.c_void_p(kernel32.VirtualAlloc(None, 4096, 0x3000, 0x40))
ctypes.memmove(start, code, len(code))
kernel32.CreateThread(None, 0, start, None, 0, None); time.sleep(60)
"""
#: After a real one Wine ends only the thread, so its status is raised.
OVERFLOW = "import faulthandler\nfaulthandler._raise_exception(0xC00000FD)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server") / "папка a"
    folder.mkdir()
    # Otherwise an early death would change the ports under the next test.
    config = f"{QUICK}\nc.KernelRestarter.random_ports_until_alive = False"
    with LiveServer(folder, config, {"IPYTHONDIR": str(folder), "TMP": str(folder)}) as server:
        yield server


@pytest.fixture(scope="module")
def served(server):
    kernel = ServedKernel(server)
    kernel.run("pass")
    yield kernel
    kernel.shut_down()


def test_the_wheel_is_offered_to_a_kernel_that_lacks_it():
    assert re.fullmatch(r'"jupyterlab-linalg-bridge@file:///Z:/.*\.whl"', origin.requirement())


def test_a_snapshot_has_the_host_the_holder_and_its_bridge(served, server):
    def holding_in(snapshot):
        own = (each for each in snapshot["holdings"] if each["kernel"]["id"] == served.id)
        return next(own, {"processes": []})

    def roles(snapshot):
        return {each["role"]: each for each in holding_in(snapshot)["processes"]}

    with server.events() as stream:
        served.run("%linalg on cpu")
        served.run(ROUTED)
        snapshot = next_snapshot(
            stream,
            lambda each: (
                {"kernel", "bridge", "worker"} <= roles(each).keys()
                and any(kernel["status"]["workers"] for kernel in each["kernels"])
                and holding_in(each)["routing"]
            ),
        )
        (host,) = snapshot["devices"]
        assert host["memory"]["total"] == psutil.virtual_memory().total
        assert 0 < host["memory"]["used"] < host["memory"]["total"]
        (kernel,) = snapshot["kernels"]
        assert kernel["id"] == served.id
        assert holding_in(snapshot)["routing"]["mode"] == "cpu"
        assert roles(snapshot)["bridge"]["pid"] == kernel["status"]["bridge"]["pid"]
        assert roles(snapshot)["kernel"]["memory"]["host"] > 2**20
        reply = server.request("POST", f"linalg-bridge/v1/kernels/{served.id}/clear-cache")
        assert reply.json()["outcome"] == "done"


@pytest.mark.parametrize(
    ("source", "cause", "words"),
    [
        ("import faulthandler\nfaulthandler._read_null()", "native-crash", "not its own"),
        (OVERFLOW, "native-crash", "used up the stack"),
        ("import os\ndef end():\n  os.abort()\nend()", "native-crash", "line 3"),
        (ILLEGAL, "cpu-unsupported", "line 7"),
    ],
    ids=["access violation", "stack overflow", "abort", "illegal instruction"],
)
def test_a_crash(served, source, cause, words):
    explanation = served.die(source)
    assert explanation["cause"] == cause
    assert words in told(explanation)


def test_an_exception_that_was_survived_is_not_blamed(served):
    explanation = served.die(
        "import ctypes, os\ntry: ctypes.string_at(1, 9)\nexcept OSError: pass\nos._exit(7)"
    )
    for part in ("status 7", "line 4"):
        assert part in told(explanation)
    assert "string_at" not in told(explanation)


def test_last_words_reach_the_card_and_the_log(served, server):
    served.run("import ctypes, os; os.write(2, b'an earlier cell\\n')")
    explanation = served.die("""
        runtime = ctypes.PyDLL('ucrtbase')
        words = b'noise\\n' * 200_000 + b'OMP: Error #15: Initializing libiomp5md.dll, but found '
        words += b'libiomp5md.dll already initialized.'
        runtime._write(2, words, len(words)); runtime.abort()
    """)
    assert explanation["cause"] == "openmp-conflict"
    log = server.log.read_bytes()
    assert (log.count(b"an earlier cell"), log.count(b"but found libiomp5md.dll")) == (1, 1)


def test_nothing_is_left_of_a_killed_server(tmp_path):
    with LiveServer(tmp_path) as server, server.events() as stream:
        next_snapshot(stream)
        kernel = ServedKernel(server)
        kernel.run(ROUTED)
        family = psutil.Process(server.process.pid).children(recursive=True)
        # The monitor, the kernel, its bridge and a worker.
        assert len(family) >= 4
        server.process.kill()
        wait_for(lambda: not any(map(probes.is_alive, family)))
    assert all(path.exists() for path in kernel.files)
    with LiveServer(tmp_path):
        assert not any(path.exists() for path in kernel.files)
