"""The quadratics that `auto` minimises: its mixtures, and its anchored ridge."""

import numpy as np
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sourcewise.auto.quadratic import matching_objective, minimise_on_simplex
from sourcewise.core.moments import Moments
from sourcewise.core.ridge import ridge_towards
from sourcewise.paper import simplex
from theory.audits.cases import audit, finite_differences, generators, mixed_sources, on_simplex

on_quadratics = audit(
    rng=generators, sources=st.integers(2, 12), rho=st.sampled_from([0.01, 0.1, 2])
)


def matching(rng, sources, rho):
    """Q, the embeddings and the ESS. There are two dimensions, so MMD² alone is flat in π."""
    embeddings, ess = rng.normal(size=(sources + 1, 2)), rng.uniform(0.2, 5, sources)
    return matching_objective(embeddings @ embeddings.T, sources, ess, rho), embeddings, ess


@on_quadratics
def test_quadratic_is_strongly_convex(rng, sources, rho):
    """πᵀQπ is MMD² + ρ·Σπ²/ESS, and no eigenvalue of its Hessian is below 2ρ/max ESS."""
    quadratic, embeddings, ess = matching(rng, sources, rho)
    mixture = rng.dirichlet(np.ones(sources))
    gap = mixture @ embeddings[:-1] - embeddings[-1]
    assert_allclose(mixture @ quadratic @ mixture, gap @ gap + rho * (mixture**2 / ess).sum())
    assert np.linalg.eigvalsh(2 * quadratic).min() >= 2 * rho / ess.max() - 1e-12


@on_quadratics
def test_quadratic_is_solved_exactly(rng, sources, rho):
    """The direct solution is optimal, and descent nears it at the rate that μ certifies."""
    quadratic, _, ess = matching(rng, sources, rho)
    best = minimise_on_simplex(quadratic)
    least = best @ quadratic @ best
    assert on_simplex(best)
    assert (quadratic @ best).min() >= least - 1e-7  # no vertex is downhill

    start = rng.dirichlet(np.ones(sources))
    path = simplex.descend(lambda p: (p @ quadratic @ p, 2 * quadratic @ p), start, steps=20)
    gaps, rates = path.values - least, 1 - 2 * rho / ess.max() / path.smoothness
    assert (gaps[1:] <= rates.clip(0) * gaps[:-1] + 1e-7).all()


@audit(sources=mixed_sources, rng=generators)
def test_anchored_ridge_is_stationary(sources, rng):
    """The gradient of the rows' risk plus Σλ_j(β_j − anchor_j)² vanishes at the anchored fit."""
    penalties, anchor = rng.uniform(0.01, 3, (2, sources.X[0].shape[1]))
    stack = Moments.stack([Moments.of(np.column_stack([X, y]), w) for X, y, w in sources.tables])
    coefficients, intercept = ridge_towards(stack.mix(sources.mixture), penalties, anchor)

    def objective(t):
        return sources.mixture @ sources.risks(t[1:], t[0]) + penalties @ (t[1:] - anchor) ** 2

    assert_allclose(finite_differences(objective, np.append(intercept, coefficients)), 0, atol=1e-6)
