import subprocess
from pathlib import Path

import pytest
from live_server import LiveServer, wait_for
from served_kernel import QUICK, ServedKernel, next_death, told

from linalg_bridge.failures.deaths.crash_files import ending
from real_kernel import CARD
from support import only_on_linux

ABORTING = """
#include <stdexcept>
namespace Xbyak { struct Error : std::runtime_error { using runtime_error::runtime_error; }; }
extern "C" void *PyInit__native() { throw Xbyak::Error("x2APIC is not supported"); }
"""
TRAP = 'extern "C" void trap() { asm volatile(".long 0x00000b0f"); }'


def compile_library(source, path):
    path.parent.mkdir(exist_ok=True)
    command = ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)


def serve(folder, config=""):
    # ipykernel leaves descriptor 2 alone under pytest.
    config = f"{QUICK}\n{config}\nimport os; os.environ.pop('PYTEST_CURRENT_TEST', None)"
    # A test cannot safely have the system run out of memory, so it keeps the count itself.
    config += "\nfrom linalg_bridge.platform import linux\nlinux.COUNTERS = 'vmstat'"
    (folder / "vmstat").write_text("pgfault 7\noom_kill 2\n")
    return LiveServer(folder, config, {"IPYTHONDIR": str(folder)})


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def served(server):
    kernel = ServedKernel(server)
    # A kernel that dies in its first ten seconds would get new ports.
    kernel.run("import ctypes, os, signal")
    yield kernel
    kernel.shut_down()


def test_an_import_that_aborts(served, server):
    package = server.log.parent / "fastmath"
    compile_library(ABORTING, package / "_native.so")
    (package / "__init__.py").write_text("from . import _native")
    explanation = served.die("\nx = 1\nimport fastmath")
    assert explanation["cause"] == "cpu-unsupported"
    cpu = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if "name" in line)
    for part in ("SIGABRT", "`fastmath`", "Xbyak::Error", "line 3", cpu.split(": ")[1]):
        assert part in told(explanation)


def test_an_illegal_instruction(served, server):
    compile_library(TRAP, server.log.parent / "trap.so")
    explanation = served.die("ctypes.CDLL('./trap.so').trap()")
    assert "SIGILL" in told(explanation)
    assert explanation["cause"] == "cpu-unsupported"


def test_a_segfault_is_not_blamed_on_an_earlier_cell(served):
    served.run("os.write(2, b'OMP: Error #15: Initializing libiomp5.so, but found libomp.so')")
    explanation = served.die("def read():\n    ctypes.string_at(0)\nread()")
    assert explanation["cause"] == "native-crash"
    for part in ("SIGSEGV", "line 2", "ctypes.string_at(0)"):
        assert part in told(explanation)


def test_last_words_survive_a_flood_and_a_held_interpreter(served):
    served.run("os.write(2, b'noise\\n' * 50_000)")
    explanation = served.die("""
        os.write(2, b'noise\\n' * 100_000)
        libc = ctypes.PyDLL(None)
        words = b'OMP: Error #15: Initializing libiomp5.so, but found libomp.so already loaded.'
        libc.write(2, words, len(words)); libc.abort()
    """)
    assert explanation["cause"] == "openmp-conflict"


def test_last_words_survive_where_ipykernel_does_not_capture_them(tmp_path):
    profile = tmp_path / "profile_default"
    profile.mkdir()
    (profile / "ipython_kernel_config.py").write_text("c.IPKernelApp.capture_fd_output = False")
    with serve(tmp_path) as server:
        kernel = ServedKernel(server)
        kernel.run("import ctypes")
        explanation = kernel.die("""
            libc = ctypes.PyDLL(None)
            words = b'noise\\n' * 200_000 + b'OMP: Error #15: Initializing libiomp5.so, but found '
            words += b'libomp.so already loaded.'
            libc.write(2, words, len(words)); libc.abort()
        """)
        assert explanation["cause"] == "openmp-conflict"
        assert "noise\nOMP: Error #15" in server.log.read_text()


def test_the_files_stay_small_and_private(served):
    served.run(f"""
        for _ in range(100):
            os.write(2, b'noise\\n' * 10_000)
            assert os.path.getsize({str(served.files[1])!r}) < 2**18
        open('is-small', 'w').close()
    """)
    assert (served.server.log.parent / "is-small").exists()
    assert [path.stat().st_mode & 0o777 for path in served.files] == [0o600] * 3


def test_a_kill_is_not_blamed_on_memory_without_evidence(served):
    explanation = served.die("x = 1\nos.kill(os.getpid(), signal.SIGKILL)\nx = 2")
    assert explanation["cause"] == "native-crash"
    for part in ("SIGKILL", "line 2"):
        assert part in told(explanation)


def test_explain_shows_a_death_until_a_restart_is_asked_for(served, server):
    explanation = served.die("%%time\nx = 1\nos.abort()")
    assert "line 3" in told(explanation)
    (shown,) = served.outputs("%explain")
    assert told(shown["data"][CARD]) == told(explanation)
    assert server.request("POST", f"api/kernels/{served.id}/restart").ok
    assert served.outputs("%explain")[0]["text"].startswith("There has been no error.")


def test_no_death_is_announced_while_cards_are_off(served, server):
    with server.events() as stream:
        stream.recv()
        restarts = server.log.read_text().count("restarting kernel")
        client = served.start("%explain off\nos._exit(4)")
        wait_for(lambda: server.log.read_text().count("restarting kernel") > restarts)
        client.stop_channels()
        client = served.start("%explain off\n%explain on\nimport os\nos._exit(5)")
        event = next_death(stream)
        client.stop_channels()
    assert "status 5" in told(event["explanation"])
    assert "line 4" in told(event["explanation"])


def test_the_death_at_which_jupyter_gives_up(tmp_path):
    with serve(tmp_path, "c.KernelRestarter.restart_limit = 0") as server:
        kernel = ServedKernel(server)
        explanation = kernel.die("import os\nos.kill(os.getpid(), 15)")
        assert not list(kernel.folder.glob(f"{kernel.id}.*"))
    for part in ("SIGTERM", "line 2", "stopped restarting"):
        assert part in told(explanation)


@only_on_linux
def test_a_kill_for_memory(served):
    explanation = served.die("""
        import time; time.sleep(0.5)
        with open('vmstat', 'w') as counters: counters.write('oom_kill 3')
        os.kill(os.getpid(), signal.SIGKILL)
    """)
    assert (explanation["cause"], explanation["confidence"]) == ("host-out-of-memory", "confirmed")


def test_a_restart_that_was_asked_for_is_no_death(served, server):
    with server.events() as stream:
        assert server.request("POST", f"api/kernels/{served.id}/restart").ok
        client = served.start("import os; os._exit(3)")
        death = next_death(stream)["death"]
        client.stop_channels()
    assert (death["exitCode"], death["cell"]["source"]) == (3, "import os; os._exit(3)")


def test_a_cell_that_a_restart_cut_short_is_not_blamed(served, server):
    client = served.start(
        "signal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        "open('began', 'w').close()\n"
        "while True: signal.pause()"
    )
    wait_for((server.log.parent / "began").exists)
    assert server.request("POST", f"api/kernels/{served.id}/restart").ok
    client.stop_channels()
    with server.events() as stream:
        client = served.start("import os; os._exit(3)", silent=True)
        death = next_death(stream)["death"]
        client.stop_channels()
    assert (death["exitCode"], death["cell"]) == (3, None)


def test_a_browser_that_comes_back_hears_of_it(served, server):
    client = served.start("os.abort()")
    wait_for(lambda: f"Kernel {served.id} died" in server.log.read_text())
    client.stop_channels()
    with server.events() as stream:
        assert next_death(stream)["death"]["signal"] == "SIGABRT"


def test_the_files_of_a_killed_server_are_swept(tmp_path):
    with serve(tmp_path) as server:
        files = ServedKernel(server).files
        wait_for(files[-1].exists)
        server.process.kill()
    assert all(path.exists() for path in files)
    with serve(tmp_path):
        assert not any(path.exists() for path in files)


@pytest.mark.parametrize(
    ("code", "signal", "status"), [(-9, "SIGKILL", None), (139, "SIGSEGV", None), (255, None, 255)]
)
def test_a_wrapper_passes_the_signal_on(code, signal, status):
    assert ending(code) == {"signal": signal, "exitCode": status}
