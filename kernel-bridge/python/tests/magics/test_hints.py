"""Rewrites that are much faster. Each cell is made slow by a margin that no machine closes."""

import pytest

SET_UP = """
import time, numpy as np, scipy.sparse as sp
from scipy.sparse.linalg import cg, eigsh
from support import regular
from threadpoolctl import threadpool_limits
threadpool_limits(1)
chain = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(30_000, 30_000), format="csr")
b = np.cos(np.arange(30_000) ** 2)
"""


@pytest.fixture
def ready(kernel):
    assert kernel.run(SET_UP).status == "ok"
    return kernel


def hints_of(kernel, body, heading="%%linalg"):
    run = kernel.run(f"{heading}\n{body}")
    assert run.status == "ok", run.traceback
    return run.reports[0].get("hints", [])


@pytest.mark.parametrize(
    ("set_up", "slow", "word"),
    [
        ("", "x, info = cg(chain, b, rtol=1e-12)", "spsolve"),
        ("A = chain[:2500, :2500]", 'x, vectors = eigsh(A, k=4, which="SM")', "sigma=0"),
        ("A = chain[:7000, :7000]", "x = np.linalg.solve(A.toarray(), b[:7000])", "spsolve"),
    ],
)
def test_a_hint_is_tried_gives_the_same_answer_and_is_said_once(ready, set_up, slow, word):
    ready.run(set_up)
    (hint,) = hints_of(ready, f"{slow}\ntime.sleep(0.5)")
    assert word in hint["code"]
    assert "It took" in hint["tried"]
    assert ready.run(f"want = x.copy(); del x\n{hint['code']}").status == "ok"
    assert ready.value("float(abs(np.sort(x) - np.sort(want)).max() / abs(want).max())") < 1e-6
    assert hints_of(ready, f"{slow}\ntime.sleep(0.5)") == []


def test_in_a_function_it_is_said_in_words_and_promises_no_time(ready):
    ready.run("def step(A, b):\n    return np.linalg.inv(A) @ b\nD = regular(900)")
    loop = "end = time.time() + 1.1\nwhile time.time() < end:\n    x = step(D, b[:900])"
    (hint,) = hints_of(ready, loop)
    assert "usually" in hint["title"]
    assert not {"code", "tried"} & hint.keys()


@pytest.mark.parametrize(
    "body",
    [
        "x = np.linalg.inv(D) @ v; D = D.T",
        "x = np.linalg.inv(D) @ D.T @ v",
        "x = v @ np.linalg.inv(D) @ v",
        "inverse = np.linalg.inv(D); x = inverse @ v",
    ],
)
def test_changed_operands_and_longer_products_get_words(ready, body):
    ready.run("D, v = regular(1200), b[:1200]")
    (hint,) = hints_of(ready, f"end = time.time() + 1.1\nwhile time.time() < end:\n    {body}")
    assert not {"code", "tried"} & hint.keys()


def test_a_singular_system_keeps_its_own_solution(ready):
    ready.run("""
        links = 1.5 + np.sin(np.arange(15_000))
        L = sp.csgraph.laplacian(sp.diags_array([links, links], offsets=[-1, 1])).tocsr()
        f = b[:15_001] - b[:15_001].mean()
    """)
    assert hints_of(ready, "x, info = cg(L, f)\ntime.sleep(0.5)") == []


@pytest.mark.parametrize(
    "body",
    [
        "inverse = np.linalg.inv(D)",
        "sp.eye_array(2).toarray(); x = np.linalg.solve(D, b[:900])",
        "x, info = cg(chain + 9 * sp.eye_array(30_000), b)",
    ],
)
def test_there_is_none_where_no_rewrite_gains(ready, body):
    ready.run("D = regular(900)")
    loop = f"end = time.time() + 1.1\nwhile time.time() < end:\n    {body}"
    assert hints_of(ready, loop) == []
