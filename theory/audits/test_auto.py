"""The quadratic mixture and the blend of `auto`."""

import numpy as np
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.blend import blend
from sourcewise.auto.quadratic import matching_objective, minimise_on_simplex
from sourcewise.paper import simplex
from theory.audits.cases import audit, generators, on_simplex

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


@audit(rng=generators, sources=st.integers(2, 12), models=st.integers(2, 9))
def test_blend_risk_is_at_most_the_blend_of_risks(rng, sources, models):
    """The blend is a mixture, its risk from the error products is exact, and within the bound."""
    stand_in = np.repeat(np.arange(sources), rng.integers(1, 30, sources))
    predictions, y = rng.normal(size=(len(stand_in), models)), rng.normal(size=len(stand_in))
    importance = rng.uniform(0.1, 1, sources)
    backtest = Backtest(models * [""], predictions, y, stand_in, np.arange(sources), importance)
    shares = blend(backtest.products, importance, np.full(models, 1 / models))

    assert on_simplex(shares)
    of_blend = backtest.risks(predictions @ shares)
    assert_allclose(backtest.products @ shares @ shares, of_blend, atol=1e-9)
    assert (of_blend <= shares @ list(map(backtest.risks, predictions.T)) + 1e-9).all()
