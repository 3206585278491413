"""Time `spsolve` on 3-D Poisson, 40³, stock and routed in mode auto, on any system."""

import os
import subprocess
import sys
import time

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve

import linalg_bridge
from linalg_bridge.client import repeats
from linalg_bridge.client.session import session
from linalg_bridge.interception.plans import sites

line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(40, 40))
A = sp.csc_array(sp.kronsum(sp.kronsum(line, line), line))
b = np.random.default_rng(0).standard_normal(40**3)


def timed() -> float:
    start = time.perf_counter()
    x = spsolve(A, b)
    seconds = time.perf_counter() - start
    if not np.linalg.norm(A @ x - b) < 1e-9 * np.linalg.norm(b):
        raise SystemExit("The answer is wrong.")
    return seconds


def routed(stock: float) -> None:
    times = []
    for _ in range(6):
        with linalg_bridge.route() as report:
            times.append(timed())
        session.command({"type": "clear-cache"})
        repeats.forget()
        sites.forget()
    (call,) = report.calls
    first, best = times[0], min(times[1:])
    print(
        f"{call.backend} ({call.method}): {best:.2f} s, {stock / best:.0f} times faster; "
        f"the first call, with the bridge's start, {first:.2f} s, {stock / first:.0f} times"
    )


if sys.argv[1:]:
    routed(float(sys.argv[1]))
else:
    print(f"stock: {(stock := timed()):.1f} s", flush=True)
    for library in ("mkl", "portable"):
        variables = {**os.environ, "LINALG_BRIDGE_SPARSE": library}
        subprocess.run([sys.executable, __file__, str(stock)], env=variables, check=True)
