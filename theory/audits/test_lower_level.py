"""Lemma 4.2 and the gradient of β*(π), against eq 9 summed row by row."""

import numpy as np
from numpy.testing import assert_allclose

from sourcewise.core.ridge import ridge
from sourcewise.paper import bilevel
from sourcewise.paper.fit import WeightedRows
from theory.audits.cases import audit, finite_differences, generators, mixed_sources, penalties
from theory.audits.objectives import second_moments, upper_level


def equation_9(sources, penalty):
    """As a function of θ = (intercept, β)."""
    return lambda t: sources.mixture @ sources.risks(t[1:], t[0]) + penalty * t[1:] @ t[1:]


@audit(sources=mixed_sources, penalty=penalties)
def test_lower_level_is_stationary(sources, penalty):
    """The gradient of eq 9 vanishes at the lower level's solution."""
    theta = bilevel.lower_level(second_moments(sources), sources.mixture, penalty)
    assert_allclose(finite_differences(equation_9(sources, penalty), theta), 0, atol=1e-6)


@audit(sources=mixed_sources, penalty=penalties, rng=generators)
def test_lower_level_is_unique(sources, penalty, rng):
    """H is positive definite, and any move v from the solution raises eq 9 by vᵀHv."""
    moments, objective = second_moments(sources), equation_9(sources, penalty)
    normal = bilevel.normal_matrix(moments, sources.mixture, penalty)
    assert np.linalg.eigvalsh(normal).min() > 0
    theta, move = (
        bilevel.lower_level(moments, sources.mixture, penalty),
        rng.normal(size=len(normal)),
    )
    assert_allclose(objective(theta + move) - objective(theta), move @ normal @ move, rtol=1e-6)


@audit(sources=mixed_sources, penalty=penalties)
def test_final_fit_is_stationary(sources, penalty):
    """The final ridge, fitted from centred moments, is stationary for eq 9 too."""
    tables = list(zip(sources.X, sources.y, strict=True))
    rows = WeightedRows.of(tables, np.concatenate(sources.weights), sources.mixture)
    coefficients, intercept = ridge(rows.moments, penalty)
    theta = np.append(intercept, coefficients)
    assert_allclose(finite_differences(equation_9(sources, penalty), theta), 0, atol=1e-6)


@audit(sources=mixed_sources, penalty=penalties)
def test_sensitivity_matches_finite_differences(sources, penalty):
    """∂β*/∂π agrees with central differences."""
    moments = second_moments(sources)
    numeric = finite_differences(
        lambda p: bilevel.lower_level(moments, p, penalty), sources.mixture
    )
    analytic = bilevel.sensitivity(moments, sources.mixture, penalty)
    assert_allclose(analytic, numeric, rtol=1e-4, atol=1e-5)


@audit(examples=20, sources=mixed_sources, penalty=penalties, rng=generators)
def test_gradient_matches_finite_differences(sources, penalty, rng):
    """The gradient of the whole of eq 11 agrees with central differences."""
    objective = upper_level(sources, penalty, rng)
    numeric = finite_differences(lambda p: objective(p)[0], sources.mixture)
    assert_allclose(objective(sources.mixture)[1], numeric, rtol=1e-4, atol=1e-5)
