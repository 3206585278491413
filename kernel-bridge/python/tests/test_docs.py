"""The manual's Python examples run as written, and what it points to exists."""

import importlib.util
import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = sorted(
    str(page.relative_to(ROOT)) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
)

SYSTEM = """
import numpy as np, scipy.sparse.linalg
from scipy.sparse.linalg import spsolve
from support import poisson
A = poisson(100).tocsr()
b, c = np.ones(10_000), np.arange(10_000.0)
"""
IN_JAX = """
import jax, linalg_bridge
from jax.experimental.sparse.linalg import spsolve
jax.config.update("jax_enable_x64", True)
A = A + scipy.sparse.eye_array(10_000, format="csr")
data, indices, indptr, u0 = map(jax.numpy.asarray, (A.data, A.indices, A.indptr, c))
"""
SOLVED = "np.allclose(A @ np.asarray(x), b)"

#: For each page, the reader's own names that its examples use, and what is true after them.
CONTEXTS = {
    "README.md": (SYSTEM, SOLVED),
    "docs/deployment.md": ("", "len(workers) == 2 and peaks == sorted(peaks, reverse=True)"),
    "docs/jax.md": (SYSTEM + IN_JAX, f"{SOLVED} and slope.shape == data.shape"),
    "docs/pytorch.md": ("", "error < 0.02 and (2 * slopes == torch.eye(3)).all() and u[0] == 0.25"),
    "docs/routing.md": (SYSTEM, f"{SOLVED} and np.allclose(A.T @ y, c)"),
}


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted({*filter(examples, PAGES), *CONTEXTS}))
def test_the_examples_run(kernel, page):
    if "torch" in page and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is absent.")
    given, outcome = CONTEXTS.get(page, ("", None))
    for source in [given, *examples(page)]:
        run = kernel.run(source)
        assert run.status == "ok", f"{source}\n{run.traceback}"
    if outcome:
        assert kernel.value(f"bool({outcome})")


@pytest.mark.parametrize("page", PAGES)
def test_links_and_commands_exist(page):
    path = ROOT / page
    text = path.read_text()
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.S)
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / file if file else path
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    scripts = json.loads((ROOT / "package.json").read_text())["scripts"]
    assert set(re.findall(r"npm run (?:-s )?([\w:-]+\w)", text)) <= set(scripts)
