"""``linalg-bridge doctor --check``: every operation on every back end, against NumPy and SciPy."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg

from .. import node
from ..client.operands import Array
from ..client.session import session
from ..errors import FallbackError
from ..interception.marks import MARKS, OPERAND
from ..interception.scope import route
from ..policy import backends

if TYPE_CHECKING:
    from .. import _protocol as protocol


DTYPES = ("float32", "float64", "complex64", "complex128")
#: A difference may be this many times the type's epsilon, relative to the largest entry.
_TOLERANCE = 1000


class Inputs(NamedTuple):
    general: Array
    positive: Array
    tall: Array
    b: Array


def _multiplied(u: Array, values: Array, vh: Array) -> Array:
    """Vectors agree only up to sign or phase, so decompositions are compared by their products."""
    product: Array = (u * values) @ vh
    return product


def _banded(a: Array) -> Any:
    return scipy.sparse.csc_array(np.triu(np.tril(a, 9), -9))


def _mesh(general: Array) -> Any:
    """Diffusion with a drift, on enough points for several levels."""
    line = scipy.sparse.diags_array([-1.2, 2.5, -1], offsets=[-1, 0, 1], shape=(len(general),) * 2)
    return scipy.sparse.kronsum(line, line.tocsr()[:20, :20], "csc").astype(general.dtype)


class SelfTests(NamedTuple):
    """Those that run on one library of a back end."""

    backend: str
    library: str
    #: By title.
    expressions: dict[str, str]
    method: str = "direct"
    dtypes: tuple[str, ...] = DTYPES


_MULTIGRID = {
    "sparse solve (multigrid)": "scipy.sparse.linalg.spsolve(mesh(general), np.tile(b, (20, 1)))"
}


def self_tests() -> Iterator[SelfTests]:
    for backend, manifest in backends().items():
        for library, expressions in manifest.self_tests.items():
            yield SelfTests(backend, library, expressions)
        if manifest.iterates_on:
            yield SelfTests(backend, manifest.iterates_on, _MULTIGRID, "multigrid", DTYPES[:2])


#: What a self-test may name, beside the fields of `Inputs`.
_NAMES = {
    "np": np,
    "scipy": scipy,
    "routed": MARKS[OPERAND],
    "multiplied": _multiplied,
    "banded": _banded,
    "mesh": _mesh,
}


def absent(status: protocol.ReportedStatus) -> dict[str, str]:
    """The back ends and libraries that this machine lacks, with the reason for each."""
    backends = [each for each in status["backends"] if each["state"] == "unavailable"]
    libraries = [each for each in status["libraries"] if each["path"] is None]
    return {each["name"]: each["message"] for group in (backends, libraries) for each in group}


def check(status: protocol.ReportedStatus) -> dict[str, list[dict[str, Any]]]:
    """``checks`` has a record for each back end, operation and type; ``skipped`` has the rest."""
    inputs = {dtype: make_inputs(dtype) for dtype in DTYPES}
    lacking = absent(status)
    checks, skipped = [], []
    for backend, library, expressions, method, dtypes in self_tests():
        if reason := lacking.get(backend) or lacking.get(library):
            skipped += [
                {"backend": backend, "operation": name, "reason": reason} for name in expressions
            ]
            continue
        with preferring(backend, method):
            checks += [
                {"backend": backend, "operation": name, "dtype": dtype}
                | compare(backend, method, expression, inputs[dtype])
                for name, expression in expressions.items()
                for dtype in dtypes
            ]
    return {"checks": checks, "skipped": skipped}


@contextlib.contextmanager
def preferring(backend: str, method: str) -> Iterator[None]:
    """Several back ends may serve one kind of call, and each must be checked."""
    variables = node.environment()
    preferred = {"LINALG_BRIDGE_SPARSE": backend, "LINALG_BRIDGE_METHOD": method}
    session.command({"type": "retry", "variables": variables | preferred})
    try:
        yield
    finally:
        session.command({"type": "retry", "variables": variables})


def make_inputs(dtype: str, order: int = 200) -> Inputs:
    rng = np.random.default_rng(0)

    def random(columns: int) -> Array:
        real, imaginary = rng.standard_normal((2, order, columns))
        return np.asarray(real + 1j * imaginary if "complex" in dtype else real).astype(dtype)

    # The shift outweighs the random part's norm, so the matrix is well conditioned at any order.
    general = random(order) + 7 * order**0.5 * np.eye(order, dtype=dtype)
    return Inputs(general, general + general.conj().T, random(order // 2), random(3))


def compare(backend: str, method: str, expression: str, inputs: Inputs) -> dict[str, Any]:
    """Run a self-test, which comes from this package's own bundle, as it is and then routed."""
    names = _NAMES | inputs._asdict()
    expected = eval(expression, names)
    try:
        with route(backends()[backend].device, always=True, strict=True) as report:
            result = eval(expression, names)
    except FallbackError as error:
        return {"passed": False, "difference": None, "problem": str(error)}
    difference = float(np.abs(result - expected).max() / np.abs(expected).max())
    problem = None
    if {call.backend for call in report.calls} != {backend}:
        problem = f"It did not run on {backend}."
    elif method == "multigrid" and {call.method for call in report.calls} != {method}:
        problem = "It did not run by multigrid."
    elif not difference <= _TOLERANCE * np.finfo(expected.dtype).eps:
        problem = "The answers differ."
    return {"passed": problem is None, "difference": difference, "problem": problem}
