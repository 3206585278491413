"""Timings, for the runner to judge. A wrong answer fails here; a slow one does not."""

import functools
import json
import math
import time
from unittest import mock

import numpy as np
import pytest
import scipy.sparse
from array_libraries import FRAMEWORKS
from kit_plugin import SETTINGS
from scipy.sparse.linalg import spsolve
from timed_calls import CALLS, on_peer

import linalg_bridge
from gpus import needs
from linalg_bridge.cli.check import preferring
from linalg_bridge.client.operands import Operand
from linalg_bridge.client.session import session
from linalg_bridge.libraries import pools
from real_kernel import KernelDiedError
from support import backend_status, backends, poisson, product, wait_until

#: A call goes through a round before the next one does, so the cheap ones reach the aim's size.
ROUNDS = ((1000, 2000, 4000), (8000,))
QUICK_ORDER = 520
#: A call is repeated, up to three times, until it has had this long.
REPEAT_SECONDS = 0.75
#: Twice the order is eight times the work.
GROWTH = 8

#: How long each call's last size took, all sides together.
spent = {}


def pytest_generate_tests(metafunc):
    if "order" in metafunc.fixturenames:
        rounds = [[QUICK_ORDER]] if metafunc.config.stash[SETTINGS].is_quick else ROUNDS
        cases = [
            pytest.param(call, order, id=f"{call.name}, {call.dtype}, {order}")
            for orders in rounds
            for call in CALLS
            for order in orders
        ]
        metafunc.parametrize(("call", "order"), cases)


def best_of(run, inputs):
    """The shortest time, and what that run returned. No run finds its matrix cached."""
    first = inputs[0].data if scipy.sparse.issparse(inputs[0]) else inputs[0].reshape(-1)
    runs = []
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < REPEAT_SECONDS:
        first[0] = np.nextafter(first[0], np.inf)
        session.command({"type": "clear-cache"})
        start = time.perf_counter()
        found = run(*inputs)
        runs.append((time.perf_counter() - start, found))
    return min(runs, key=lambda each: each[0])


def routed(run, mode, **options):
    """Returns the result and the report, with each operation that was sent and its outcome."""

    def call(*inputs):
        sent, send = [], session.call

        def watched(request):
            outcome = send(request)
            sent.append(
                (json.loads(json.dumps(request.operation, default=Operand.record)), outcome)
            )
            return outcome

        with (
            mock.patch.object(session, "call", watched),
            linalg_bridge.route(mode, **options) as report,
        ):
            return run(*inputs), report, sent

    return call


@functools.cache
def started(name):
    return FRAMEWORKS[name]()


def test_jaxs_spsolve_against_its_own_solver(kit, open_notebook, figures):
    kit.need_framework("jax")
    side = 50 if kit.is_quick else 150
    notebook = open_notebook("analysis")
    notebook.run(f"""
        import time
        from jax.experimental.sparse.linalg import spsolve
        from support import poisson

        framework = FRAMEWORKS["jax"]()

        def seconds(A):
            arrays = [framework.put(each) for each in (A.data, A.indices, A.indptr, A.diagonal())]
            start = time.perf_counter()
            x = spsolve(*arrays).block_until_ready()
            seconds = time.perf_counter() - start
            assert np.allclose(A @ framework.get(x), A.diagonal())
            return seconds

        def best():
            return min(seconds(scale * poisson({side}).tocsr()) for scale in (1, 2, 3))
    """)
    (report,) = notebook.run("%%linalg\nrouted = best()").reports
    timing = {"unknowns": side**2, "backend": report["calls"][-1]["backend"], "own": None}
    figures["jaxTiming"] = timing | {"routed": notebook.value("routed")}
    try:
        own = notebook.kernel.run("own = best()", seconds=15)
    except (KernelDiedError, TimeoutError) as error:
        pytest.skip(f"JAX's own solver could not be timed. {error}")
    if own.status != "ok":
        pytest.skip(f"JAX's own solver failed. {own.traceback.strip().splitlines()[-1]}")
    figures["jaxTiming"]["own"] = notebook.value("own")


def test_auto_measures_both_sides(figures):
    a = np.random.default_rng(0).standard_normal((1000, 1000))

    def has_measured():
        _, report, _ = routed(product, "auto")(a, a)
        cuda = backend_status("cuda")
        assert cuda["state"] != "failed", cuda["message"]
        if report.notes and "rates" not in cuda:
            pytest.skip(" ".join(report.notes))
        return "rates" in cuda

    wait_until(has_measured)
    # The CPU is measured by the first call that finds the GPU's rates, and only on OpenBLAS.
    has_measured()
    gpu, cpu = (backend_status(name).get("rates") for name in ("cuda", "openblas"))
    cpu = cpu or {"transfer": None} | {
        name: 2 * len(a) ** 3 / best_of(np.matmul, (a.astype(dtype), a.astype(dtype)))[0]
        for name, dtype in (("single", "float32"), ("double", "float64"))
    }
    small = a[:8, :8].copy()
    latency, _ = best_of(routed(product, "gpu", always=True, strict=True), (small, small))
    figures["rates"] = {"gpu": gpu, "cpu": cpu, "latency": latency}


@pytest.mark.parametrize(
    ("backend", "method", "library", "sides"),
    [
        pytest.param("cuda", "multigrid", "cusparse", (40, 64, 100), id="multigrid on the GPU"),
        pytest.param("portable", "multigrid", "portable", (40, 64, 100), id="multigrid in Node"),
        pytest.param("cuda", "direct", "cudss", (40, 64), id="factors on the GPU"),
    ],
)
def test_a_mesh_is_timed(kit, figures, backend, method, library, sides):
    needs(library)
    solve = routed(spsolve, "gpu" if backend == "cuda" else "cpu", strict=True)
    figures["meshTimings"] = []
    with preferring(backend, method):
        solve(poisson(14, 3), np.ones(14**3))
        for side in (12,) if kit.is_quick else sides:
            a, b = poisson(side, 3), np.random.default_rng(0).standard_normal(side**3)
            seconds, (x, report, sent) = best_of(solve, (a, b))
            (call,) = report.calls
            assert call.backend == backend, report
            assert (abs(b - a @ x) <= 1e-13 * (abs(a) @ abs(x) + abs(b))).all()
            figures["meshTimings"].append(
                {"unknowns": side**3, "backend": backend, "seconds": seconds}
                | {"method": call.method, "iterations": call.iterations}
                | {"librarySeconds": sum(outcome.native for _, outcome in sent)}
            )


def test_a_call_is_timed(kit, figures, call, order):
    needs(call.library)
    key = (call.name, call.dtype)
    if GROWTH * spent.get(key, 0) > kit.seconds_left:
        pytest.skip("It would not end in the time that is left.")
    # Whatever ends this size early would end a larger one too.
    is_first, spent[key] = key not in spent, math.inf
    sides = {"numpy": call.run, "gpu": routed(call.run, "gpu", strict=True)}
    for name in ("cupy", "torch"):
        if "version" in kit.machine.get(name, {}) and (peer := on_peer(name, started(name), call)):
            sides[name] = peer
    sides["auto"] = routed(call.run, "auto")

    start, inputs = time.monotonic(), call.make(order, call.dtype)
    seconds, found, errors = {}, {}, {}
    for name, run in sides.items():
        try:
            if is_first:
                # Libraries load, and CuPy compiles, on first use.
                run(*call.make(QUICK_ORDER, call.dtype))
                start = time.monotonic() - sum(seconds.values())
            seconds[name], found[name] = best_of(run, inputs)
        except linalg_bridge.FallbackError as error:
            was_short = backend_status("cuda").get("cause") == "gpu-out-of-memory"
            linalg_bridge.retry()
            (pytest.skip if was_short else pytest.fail)(str(error))
        except Exception as error:
            if name not in FRAMEWORKS:
                raise
            errors[name] = repr(error)[:300]
    pools.release_caches()
    spent[key] = time.monotonic() - start

    result, report, sent = found["gpu"]
    if not report.calls:
        pytest.skip(" ".join(report.notes))
    assert backends(report) == {"cuda"}, report
    expected = call.compared(found["numpy"])
    for got in (result, found["auto"][0]):
        difference = abs(call.compared(got) - expected).max() / abs(expected).max()
        # Rounding grows with the order, and with a mesh's condition.
        assert difference <= 10 * len(inputs[-1]) * np.finfo(call.dtype).eps
    figures["timing"] = {
        "call": call.name,
        "dtype": call.dtype,
        "order": len(inputs[-1]),
        "seconds": seconds,
        "errors": errors,
        "autoBackend": found["auto"][1].calls[0].backend,
        "deviceSeconds": sum(outcome.native for _, outcome in sent),
        "operations": [operation for operation, _ in sent],
    }
