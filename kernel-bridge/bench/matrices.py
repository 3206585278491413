"""The benchmark's inputs."""

from typing import Any

import numpy as np
import scipy.sparse as sp


def random(*shape: int) -> Any:
    return np.random.default_rng(0).standard_normal(shape)


def positive_definite(order: int) -> Any:
    half = random(order, order)
    return half + half.T + 4 * order**0.5 * np.eye(order)


def with_condition(order: int, condition: float) -> Any:
    """Its singular values fall evenly on a logarithmic scale."""
    basis = np.linalg.qr(random(order, order))[0]
    return (basis * np.geomspace(1, 1 / condition, order)) @ basis[::-1].T


def grid(side: int, dimensions: int, drift: float = 0.0) -> Any:
    """Diffusion on a grid, with upwind convection if there is a drift."""
    stencil = [-1.0 - drift, 2.0 + drift, -1.0]
    matrix = line = sp.diags_array(stencil, offsets=[-1, 0, 1], shape=(side, side))
    for _ in range(dimensions - 1):
        matrix = sp.kronsum(matrix, line)
    return sp.csc_array(matrix)


def newton_steps(side: int, count: int, dimensions: int = 2) -> list[Any]:
    """Jacobians of a reaction–diffusion problem: one pattern, new values."""
    diffusion = grid(side, dimensions)
    reactions = random(count, diffusion.shape[0]) ** 2
    return [sp.csc_array(diffusion + sp.diags_array(each)) for each in reactions]


def chain_steps(cells: int, count: int) -> list[Any]:
    """Jacobians of three species that react and diffuse along a line."""
    mixing = sp.kron(sp.eye_array(cells), np.eye(3) + 0.1 * random(3, 3))
    steps = newton_steps(cells, count, dimensions=1)
    return [sp.csc_array(sp.kron(each, sp.eye_array(3)) + mixing) for each in steps]


def elasticity(cells: tuple[int, int, int] = (64, 15, 15)) -> Any:
    """Trilinear bricks, clamped at one end. By default a cantilever of 49,152 unknowns."""
    import skfem
    from skfem.models.elasticity import lame_parameters, linear_elasticity

    def basis_of(*counts: int) -> Any:
        mesh = skfem.MeshHex.init_tensor(*(np.arange(each + 1.0) for each in counts))
        return skfem.Basis(mesh, skfem.ElementVector(skfem.ElementHex1()), intorder=2)

    # All bricks are alike, and assembling each anew would take longer than the benchmark.
    one, basis = basis_of(1, 1, 1), basis_of(*cells)
    own = one.element_dofs[:, 0]
    brick = linear_elasticity(*lame_parameters(1e3, 0.3)).assemble(one).toarray()[own][:, own]
    dofs = basis.element_dofs.T
    places = dofs.repeat(24, axis=1).ravel(), np.tile(dofs, 24).ravel()
    stiffness = sp.csr_array((np.tile(brick.ravel(), len(dofs)), places))
    clamped = basis.get_dofs(lambda x: x[0] == 0)
    return sp.csr_array(skfem.condense(stiffness, D=clamped, expand=False))


def ball(refinements: int) -> Any:
    """Poisson's equation on tetrahedra."""
    import skfem
    from skfem.models.poisson import laplace

    mesh = skfem.MeshTet.init_ball(refinements)
    stiffness = laplace.assemble(skfem.Basis(mesh, skfem.ElementTetP1(), intorder=1))
    return sp.csr_array(skfem.condense(stiffness, D=mesh.boundary_nodes(), expand=False))


def _gradient(side: int) -> list[Any]:
    """From the cells of a cube to the faces between them, for each axis."""
    step = sp.diags_array([-1.0, 1.0], offsets=[0, 1], shape=(side - 1, side))
    return [
        sp.kron(sp.kron(sp.eye_array(side**axis), step), sp.eye_array(side ** (2 - axis)), "csr")
        for axis in range(3)
    ]


def with_contrast(side: int, contrast: float) -> Any:
    """Finite volumes, each with its own conductivity, held at one face."""
    cells = contrast ** np.random.default_rng(0).random(side**3)
    gradient = sp.vstack(_gradient(side))
    faces = sp.diags_array(2 / (abs(gradient) @ (1 / cells)))
    return gradient.T @ faces @ gradient + sp.diags_array(cells * (np.arange(side**3) < side**2))


def helmholtz(side: int, points_to_a_wave: float) -> Any:
    return grid(side, 3) - (2 * np.pi / points_to_a_wave) ** 2 * sp.eye_array(side**3)


def stokes(side: int) -> Any:
    """On a staggered grid, with one pressure fixed."""
    lines = [[grid(side - (axis == along), 1) for axis in (2, 1, 0)] for along in range(3)]
    viscous = sp.block_diag([sp.kronsum(sp.kronsum(z, y), x) for z, y, x in lines])
    gradient = sp.vstack(_gradient(side), "csc")[:, 1:]
    return sp.block_array([[viscous, gradient], [gradient.T, None]], format="csc")
