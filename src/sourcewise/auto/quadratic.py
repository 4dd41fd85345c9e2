"""Mixtures that minimise a convex quadratic exactly."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from sourcewise.core.moments import Array


def minimise_on_simplex(quadratic: Array) -> Array:
    """The mixture π that minimises πᵀQπ, for a positive semidefinite Q.

    Over u ≥ 0, the minimiser of uᵀQu + (Σu - 1)² is a multiple of that π, so this is one
    non-negative least squares problem. A trace of ridge shares the weight among ties.
    """
    size = len(quadratic)
    scaled = quadratic / (np.median(quadratic.diagonal()) or 1.0)
    root = np.linalg.cholesky(scaled + np.diag(1e-9 * (1 + scaled.diagonal()))).T
    solution, _ = nnls(
        np.vstack([root, np.ones(size)]), np.eye(1, size + 1, size)[0], maxiter=50 * size
    )
    return solution / solution.sum()


def matching_objective(gram: Array, target: int, ess: Array, stability_weight: float) -> Array:
    """The Q for which πᵀQπ = MMD²(mixture, target) + ρ Σ π²/ESS on the simplex.

    This is eq 11 without its risk term, which the backtest replaces. `gram` has a row for each
    source and then any others. The objective is strongly convex, with μ ≥ 2ρ / max ESS.
    """
    sources = slice(len(ess))
    towards = gram[target, sources]
    squared_mmd = gram[sources, sources] - towards - towards[:, None] + gram[target, target]
    return squared_mmd + np.diag(stability_weight / ess)


def matched(quadratic: Array, allowed: NDArray[np.bool_]) -> Array:
    """The minimiser over mixtures of the `allowed` sources."""
    mixture = np.zeros(len(allowed))
    mixture[allowed] = minimise_on_simplex(quadratic[allowed][:, allowed])
    return mixture


def extrapolated(quadratic: Array, allowed: NDArray[np.bool_]) -> Array:
    """The minimiser when weights may be negative, which can reach a target beyond the sources."""
    weights = np.zeros(len(allowed))
    block = quadratic[allowed][:, allowed]
    weights[allowed] = np.linalg.solve(
        block + np.diag(1e-9 * block.diagonal()), np.ones(len(block))
    )
    return weights / weights.sum()
