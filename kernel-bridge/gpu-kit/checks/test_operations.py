"""Every operation on every back end, in four types, against NumPy and SciPy."""

import contextlib
import functools

import pytest

import linalg_bridge
from linalg_bridge.cli import check

#: The larger is past the sizes at which cuSOLVER turns to blocked algorithms.
ORDERS = (200, 700)

make_inputs = functools.cache(check.make_inputs)


@pytest.fixture(scope="module")
def absent():
    return check.absent(linalg_bridge.status())


@pytest.mark.parametrize(
    ("tests", "name", "dtype"),
    [
        pytest.param(tests, name, dtype, id=f"{tests.backend}, {name}, {dtype}")
        for tests in check.self_tests()
        for name in tests.expressions
        for dtype in tests.dtypes
    ],
)
def test_the_answer_is_numpys(kit, absent, figures, tests, name, dtype):
    backend, library, expressions, method, _ = tests
    if reason := absent.get(backend) or absent.get(library):
        pytest.skip(reason)
    for order in ORDERS if backend == "cuda" and not kit.is_quick else ORDERS[:1]:
        # A change of preference ends the GPU's worker, which takes seconds to start.
        is_plain = backend == "cuda" and method == "direct"
        with contextlib.nullcontext() if is_plain else check.preferring(backend, method):
            found = check.compare(backend, method, expressions[name], make_inputs(dtype, order))
        if not found["passed"]:
            # One routine's failures must not keep the next off the GPU.
            linalg_bridge.retry()
            pytest.fail(f"At order {order}: {found['problem']}")
        figures["difference"] = max(found["difference"], figures.get("difference", 0))
