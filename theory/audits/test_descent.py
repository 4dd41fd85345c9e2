"""Theorem 4.3, on the product's projection and descent."""

import numpy as np
from hypothesis import strategies as st

from sourcewise.paper import simplex
from theory.audits.cases import audit, generators, mixed_sources, on_simplex, penalties
from theory.audits.objectives import upper_level


@audit(point=st.lists(st.floats(-100, 100), min_size=1, max_size=30).map(np.array))
def test_projection_is_the_nearest_mixture(point):
    """The projection is on the simplex, and no vertex lies in a direction that gets nearer."""
    nearest = simplex.project(point)
    assert on_simplex(nearest)
    assert ((np.eye(len(point)) - nearest) @ (point - nearest)).max() <= 1e-9


@audit(examples=20, sources=mixed_sources, penalty=penalties, rng=generators)
def test_iterates_descend_on_the_simplex(sources, penalty, rng):
    """On eq 11, convex or not, every iterate is a mixture and every step lowers U."""
    objective = upper_level(sources, penalty, rng)
    path = simplex.descend(objective, sources.mixture, steps=10)
    assert on_simplex(path.iterates)
    values = [objective(mixture)[0] for mixture in path.iterates]
    assert np.diff(values).max(initial=0) <= 0
    assert values[-1] < values[0]


@audit(rng=generators, sources=st.integers(2, 12), largest=st.sampled_from([1.5, 10, 100]))
def test_rate_is_linear_where_curvature_is_certified(rng, sources, largest):
    """On a planted quadratic each step contracts by 1 − μ/L_t, and the end is eq 13's with 2L."""
    rotation = np.linalg.qr(rng.normal(size=(sources, sources))).Q
    hessian = rotation * np.linspace(1, largest, sources) @ rotation.T  # μ = 1, L = largest
    unused = np.arange(sources) > rng.integers(sources)
    best = np.where(unused, 0, rng.uniform(0.1, 1, sources))
    best /= best.sum()
    slope = unused * rng.uniform(size=sources)  # zero where the minimiser has weight

    def objective(mixture):
        offset = mixture - best
        return slope @ offset + offset @ hessian @ offset / 2, slope + hessian @ offset

    path = simplex.descend(objective, rng.dirichlet(np.ones(sources)), steps=60)
    gaps = np.array([objective(mixture)[0] for mixture in path.iterates])
    rates = np.maximum(1 - 1 / path.smoothness, 0)
    assert (gaps[1:] <= rates * gaps[:-1] + 1e-12).all()
    assert gaps[-1] <= (1 - 1 / (2 * largest)) ** 60 * gaps[0] + 1e-12
