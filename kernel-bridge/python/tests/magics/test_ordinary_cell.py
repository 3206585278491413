"""A routed cell's outputs, line numbers and namespace, under any stack of magics."""

import itertools

import pytest

from real_kernel import REPORT, Kernel

SET_UP = """
import numpy as np, linalg_bridge
from IPython.display import clear_output
from support import regular
D = regular(200)
"""
STACKED = ["%%time", "%%timeit -n2 -r2", "%%prun -q", "%%capture captured --no-display"]


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("kernel")) as kernel:
        assert kernel.run(SET_UP).status == "ok"
        yield kernel


def headings():
    for count in (1, 2):
        for others in itertools.permutations(STACKED, count):
            for at in range(count + 1):
                yield [*others[:at], "%%linalg --always", *others[at:]]


@pytest.mark.parametrize("stack", [*headings()], ids=" ".join)
def test_one_report_with_the_editors_lines(ready, stack):
    cell = "\n \n" + "\n\n".join(stack) + "\n\npass\nx = D @ D\n\ny = np.linalg.inv(D)\n"
    line = cell.splitlines().index("x = D @ D") + 1
    run = ready.run(cell, verbatim=True)
    assert run.status == "ok", run.traceback
    assert run.calls == [
        ("numpy.matmul", line, "openblas"),
        ("numpy.linalg.inv", line + 2, "openblas"),
    ]
    runs = 4 if any("timeit" in each for each in stack) else 1
    assert [call["count"] for call in run.reports[0]["calls"]] == [runs, runs]


@pytest.mark.parametrize(
    "heading", ["\n\n", "%%time\n\n", "\n%%capture --no-display\n", "%%prun -q\n"]
)
def test_lines_under_on(ready, heading):
    ready.run("%linalg on --always")
    run = ready.run(f"{heading}pass\nx = D @ D", verbatim=True)
    ready.run("%linalg off")
    assert run.calls == [("numpy.matmul", heading.count("\n") + 2, "openblas")]


def test_a_function_from_an_earlier_timed_cell_gives_no_line_of_its_own(ready):
    ready.run("%%time\n\npass\npass\npass\npass\ndef inverse():\n    return np.linalg.inv(D)")
    run = ready.run("%%linalg --always\n%%time\nx = inverse()")
    assert run.calls == [("numpy.linalg.inv", 3, "openblas")]


def test_products_after_on_in_the_same_cell(ready):
    run = ready.run("before = D @ D\n%linalg on --always\nx = D @ D\n%linalg off\nafter = D @ D")
    assert run.calls == [("numpy.matmul", 3, "openblas")]
    assert "FallbackError" in ready.run("%linalg on gpu --strict\nD @ D").traceback
    ready.run("%linalg off")
    assert ready.value("get_ipython().ast_transformers") == []


@pytest.mark.parametrize(
    "failing", ["D @= D[1:]", "D[:5] @= D[1:]", "D[1 / 0] @= D", "D.absent @= D", "D @= undefined"]
)
def test_a_failed_update_leaves_no_name(ready, failing):
    ready.run("names = set(globals())")
    assert ready.run(f"%%linalg\n{failing}").status == "error"
    assert ready.value("[each for each in set(globals()) - names if 'linalg' in each]") == []


@pytest.mark.parametrize("heading", ["%%linalg", "%%time\n%%linalg", "%%linalg --profile"])
def test_no_output_of_ours_sets_off_a_pending_clear(ready, heading):
    run = ready.run(f"""{heading}
for i in range(3):
    display(i)
    clear_output(wait=True)
""")
    shown = [each for each in run.sequence if each != "stream"]
    ours = ["display_data"]
    if "time" in heading:
        # Its own printing sets the clear off, as in any cell.
        assert shown == ["display_data", "clear_output"] * 3 + ours
    else:
        assert shown == ["display_data", "clear_output"] * 2 + [
            "display_data",
            *ours,
            "clear_output",
        ]
    assert REPORT in run.displays[-1]
    assert ready.value("'send' in vars(get_ipython().display_pub.session)") is False


@pytest.mark.parametrize(
    ("typed", "offered", "left_out"),
    [
        ("%%linalg ", {"auto", "gpu", "cpu", "kernel", "--profile"}, {"abs"}),
        ("%%linalg g", {"gpu"}, {"cpu"}),
        ("%%linalg gpu --al", {"--always"}, {"--strict", "--all"}),
        ("%linalg on cpu --", {"--always"}, {"--abs"}),
        ("%%linalg gpu --always ", {"--strict", "--device"}, {"cpu", "--always"}),
        ("%linalg o", {"on", "off"}, set()),
        ("%linalg on k", {"kernel"}, set()),
        ("%%linalg\nnp.linalg.sol", {"solve"}, {"gpu"}),
    ],
)
def test_tab_completes(ready, typed, offered, left_out):
    reply = ready.client.complete(typed, reply=True, timeout=60)["content"]
    before = typed[: reply["cursor_start"]].rpartition(" ")[2]
    found = {(before + each).rpartition(".")[2] for each in reply["matches"]}
    assert offered <= found
    assert not left_out & found


def test_an_interrupted_call_is_counted(ready):
    ready.run("big = regular(2500)")
    for mode, backend in (("cpu", "bridge"), ("kernel", "kernel")):
        run = ready.run(
            f"""
            %%linalg {mode}
            import signal, threading
            threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), 2]).start()
            np.linalg.eigvalsh(big) if "{mode}" == "kernel" else np.linalg.eig(big)
            """
        )
        assert "KeyboardInterrupt" in run.traceback
        (call,) = run.reports[0]["calls"]
        assert (call["backend"], call["count"], call["interrupted"]) == (backend, 1, 1)


def test_each_call_that_is_only_counted_has_its_own_reason(ready):
    run = ready.run("""
        %%linalg
        v = np.ones(200)
        np.eye(2) @ np.eye(2), D @ v, v @ D, D @ np.asmatrix(D), np.linalg.inv(np.eye(2));
    """)
    counts = {
        (call["function"], call["note"].split()[1]): call["count"]
        for call in run.reports[0]["calls"]
    }
    assert counts == {
        ("numpy.matmul", "small"): 1,
        ("numpy.linalg.inv", "small"): 1,
        ("numpy.matmul", "thin"): 2,
        ("numpy.matmul", "operand"): 1,
    }
    assert len(run.displays[0]["text/plain"].splitlines()) == 2


def test_a_lack_is_said_once_and_a_driver_only_where_a_gpu_is_asked_for(kernel):
    kernel.run(SET_UP)

    def notes(flags):
        return kernel.run(f"%%linalg --always {flags}\nx = D @ D").reports[0]["notes"]

    if kernel.value("linalg_bridge.status()['backends'][0].get('cause')") != "driver-missing":
        pytest.skip("This machine has NVIDIA's driver.")
    assert notes("") == []
    assert ["No NVIDIA driver" in each for each in notes("--device 0")] == [True]
    assert notes("--device 0") == []
