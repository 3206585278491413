import os
import subprocess
import sys
import textwrap
from pathlib import Path

import hypothesis
import pytest

import gpus
import linalg_bridge
from linalg_bridge.client import repeats
from linalg_bridge.client.session import session
from linalg_bridge.interception.plans import sites
from linalg_bridge.interception.plans.sites import Site
from linalg_bridge.libraries.scipy import weighed
from support import skip_without

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40
)
hypothesis.settings.register_profile(
    "quick", hypothesis.settings.get_profile("seeded"), max_examples=4
)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--real-gpu",
        action="store_true",
        help="test this machine's GPU, and skip the tests that need the simulated one",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.fixturenames:
            item.add_marker("gpu")


@pytest.fixture
def shared():
    """Real inputs, kept beside the checkout."""
    folder = Path(__file__).parents[4] / "shared"
    if not folder.is_dir():
        pytest.skip("The folder ../shared is absent.")
    return folder


@pytest.fixture
def fresh_bridge():
    """The next call starts a new bridge, with an empty cache and the present environment."""
    session.close()
    yield
    session.close()


@pytest.fixture
def original(monkeypatch):
    """Call it with how many seconds the original is to seem to take, by estimate and by measure."""
    skip_without("mkl")
    session.command({"type": "clear-cache"})
    sites.forget()
    repeats.forget()
    note = Site.note

    def seem(pace, seconds=None):
        paces = dict.fromkeys(("light", "heavy", "solve"), pace)
        monkeypatch.setattr(weighed, "superlu_pace", lambda: paces)
        monkeypatch.setattr(
            Site, "note", lambda *args: note(*args[:3], args[3] and (seconds or pace))
        )

    return seem


@pytest.fixture(scope="module", params=["mkl", "suitesparse"])
def library(request):
    """Each sparse back end in turn is the first choice, until the module's tests are over."""
    skip_without(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINALG_BRIDGE_SPARSE", request.param)
        session.close()
        yield request.param
    session.close()


@pytest.fixture
def gpu(pytestconfig, tmp_path, monkeypatch):
    """New processes see a GPU. It is the simulator's controls, or None with `--real-gpu`."""
    with gpus.chosen(pytestconfig, tmp_path, monkeypatch) as gpu:
        yield gpu


@pytest.fixture
def simulator(pytestconfig, tmp_path, monkeypatch):
    """For tests that inject faults, or need a GPU of a given kind."""
    if pytestconfig.getoption("real_gpu"):
        pytest.skip("It needs the simulated GPU.")
    with gpus.simulated(tmp_path, monkeypatch) as gpu:
        yield gpu


@pytest.fixture
def shell(tmp_path):
    """An IPython in this process, with the extension loaded."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main = sys.modules["__main__"]
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    linalg_bridge.load_ipython_extension(shell)
    yield shell
    linalg_bridge.unload_ipython_extension(shell)
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main


@pytest.fixture
def kernel(tmp_path):
    """A real kernel, started as Jupyter starts one."""
    from real_kernel import Kernel

    with Kernel(tmp_path) as kernel:
        yield kernel


@pytest.fixture
def python(tmp_path):
    """Run a script in a new process, and return what it printed."""

    def run(source, **environment):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(source))
        done = subprocess.run(
            [sys.executable, script],
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parent), **environment},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
