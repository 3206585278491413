import pytest

from real_kernel import Kernel
from simulation import SimulatedGpu

DEVICES = "application/vnd.linalg-bridge.devices.v1+json"
PANEL = "__import__('linalg_bridge.magics').magics.for_panel()"


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    gpu = SimulatedGpu(tmp_path, monkeypatch)
    gpu.set(COUNT=2)
    gpu.without("libcudss")
    with Kernel(tmp_path, "devices", JPY_SESSION_NAME="/work/<b>&.ipynb") as kernel:
        yield kernel


def test_devices_is_stored_with_html_and_text(kernel):
    pid = kernel.value("import os; os.environ['CUDA_VISIBLE_DEVICES'] = '1'; os.getpid()")
    [bundle] = kernel.run("%devices").displays
    record = bundle[DEVICES]
    [own] = [each for each in record["holdings"] if each["kernel"] == {"id": "devices", "pid": pid}]
    assert own["visibleDevices"] == [record["devices"][1]["id"]]
    assert [process["role"] for process in own["processes"]] == ["kernel"]
    assert "GPU 1, Simulated GPU: 0 MiB of 4,096 MiB" in bundle["text/plain"]
    assert "<b>&.ipynb" in bundle["text/plain"]
    assert "<b>" not in bundle["text/html"]
    assert "takes no arguments" in kernel.run("%devices now").stderr


def test_status_names_a_missing_library(kernel):
    libraries = kernel.value("import linalg_bridge; linalg_bridge.status()['libraries']")
    assert {each["name"]: each.get("cause") for each in libraries} == {
        "cublas": None,
        "cusolver": None,
        "cusparse": None,
        "cudss": "cuda-library-missing",
    }


def test_a_reconnecting_panel_does_not_undo_a_magic(kernel):
    assert kernel.value(f"{PANEL}.configure('kernel', -1)['mode']") == "kernel"
    kernel.run("%linalg on cpu")
    assert kernel.value(f"{PANEL}.configure('kernel', -1)['mode']") == "cpu"
    assert kernel.value(f"{PANEL}.configure('kernel', -1, True)['mode']") == "kernel"


@pytest.mark.parametrize("first", ["off", "cpu"])
def test_only_a_choice_changes_the_mode_that_a_kernel_has(kernel, first):
    assert kernel.value(f"{PANEL}.read()['mode']") == "off"
    assert kernel.value(f"{PANEL}.configure('{first}', -1)['mode']") == first
    assert kernel.value(f"{PANEL}.configure('gpu', -1)['mode']") == first
    assert kernel.value(f"{PANEL}.configure('gpu', -1, True)['mode']") == "gpu"
    assert kernel.value(f"{PANEL}.configure('off', -1)['mode']") == "gpu"


def test_choosing_the_mode_in_force_keeps_its_flags(kernel):
    kernel.run("%linalg on cpu --strict --quiet")
    kernel.run(f"{PANEL}.configure('cpu', -1, True)")
    assert kernel.value(
        "from linalg_bridge.interception import scope; scope.current_options().strict"
    )


def test_the_budget_reaches_a_running_bridge_unless_the_user_set_one(kernel):
    budget = "__import__('linalg_bridge').status()['cache']['budget']"
    default = kernel.value(budget)
    assert kernel.value(f"{PANEL}.configure('off', 3); {budget}") == 3 * 2**20
    assert kernel.value(f"{PANEL}.configure('off', -1); {budget}") == default
    kernel.run("%env LINALG_BRIDGE_CACHE_MB=9")
    assert kernel.value(f"{PANEL}.configure('off', 3); {budget}") == default
