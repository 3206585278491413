"""Systems of the kinds that multigrid is for, each small enough for SuperLU to check."""

import contextlib

import numpy as np
import pytest
import scipy.sparse as sp

from linalg_bridge.client.session import session
from support import poisson

SIDE = 12
ORDER = SIDE**3
FACE = np.arange(ORDER) < SIDE**2


@contextlib.contextmanager
def bridge_with(**settings):
    """A new bridge, with these variables after ``LINALG_BRIDGE_``."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(f"LINALG_BRIDGE_{name}", str(value))
        session.close()
        try:
            yield
        finally:
            session.close()


def along(line, axis, side=SIDE):
    before, after = sp.eye_array(side**axis), sp.eye_array(side ** (2 - axis))
    return sp.kron(sp.kron(before, line), after, "csr")


def sealed(rng, decades=0, side=SIDE):
    """Diffusion with no way out, and conductivities that span so many decades."""
    step = sp.diags_array([-1.0, 1.0], offsets=[0, 1], shape=(side - 1, side))
    edges = sp.vstack([along(step, axis, side) for axis in range(3)])
    return edges.T @ sp.diags_array(10 ** rng.uniform(0, decades, edges.shape[0])) @ edges


def flow(speed, side=SIDE):
    upwind = sp.diags_array([-1.0, 1.0], offsets=[-1, 0], shape=(side, side))
    return poisson(side, 3) + speed * along(upwind, 0, side)


def with_identity_rows(a):
    return sp.diags_array(1.0 * ~FACE) @ a + sp.diags_array(1.0 * FACE)


def elastic(is_by_node, side=8):
    """The Navier equations by central differences."""
    first = sp.diags_array([-0.5, 0.5], offsets=[-1, 1], shape=(side, side))
    second = poisson(side, 1)
    blocks = [
        [
            poisson(side, 3) + 2 * along(second, i, side)
            if i == j
            else -2 * along(first, i, side) @ along(first, j, side)
            for j in range(3)
        ]
        for i in range(3)
    ]
    a = sp.block_array(blocks, format="csr")
    order = np.arange(a.shape[0]).reshape(3, -1).T.ravel()
    return a[order][:, order] if is_by_node else a


def network(rng):
    """With hubs, and no small cuts."""
    ends = rng.integers(0, ORDER, 4 * ORDER), (ORDER * rng.random(4 * ORDER) ** 3).astype(int)
    links = sp.coo_array((np.ones(4 * ORDER), ends), (ORDER, ORDER))
    return sp.diags_array((links + links.T).sum(axis=1) + 0.01) - links - links.T


#: Multigrid must solve each of these itself.
SUITED = {
    "Poisson": lambda _: poisson(SIDE, 3),
    "plane": lambda _: poisson(45),
    "negative": lambda _: -poisson(SIDE, 3),
    "contrast": lambda rng: sealed(rng, 4) + sp.diags_array(1.0 * FACE),
    "anisotropy": lambda _: poisson(SIDE, 3) + 1e3 * along(poisson(SIDE, 1), 1),
    "slow flow": lambda _: flow(0.3),
    "fast flow": lambda _: flow(30),
    "identity rows": lambda rng: with_identity_rows(sealed(rng)),
    "identity rows in a negative matrix": lambda rng: with_identity_rows(-1e4 * sealed(rng)),
    "identity columns": lambda rng: with_identity_rows(sealed(rng)).T,
    "penalty of 1e8": lambda rng: sealed(rng) + sp.diags_array(1e8 * FACE),
    "penalty of 1e30": lambda rng: sealed(rng) + sp.diags_array(1e30 * FACE),
    "scaled rows": lambda rng: sp.diags_array(rng.uniform(1, 4, ORDER)) @ poisson(SIDE, 3),
    "mass matrix": lambda _: abs(poisson(SIDE, 3)) + 3 * sp.eye_array(ORDER),
    "elasticity by node": lambda _: elastic(True),
    "elasticity by component": lambda _: elastic(False),
    "network": network,
    "tiny entries": lambda _: 1e-150 * poisson(SIDE, 3),
}
