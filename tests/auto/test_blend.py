import numpy as np
import pytest
from scipy.optimize import minimize

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.blend import SPREAD, blend, nested
from sourcewise.auto.quadratic import minimise_on_simplex

EVEN = np.array([0.5, 0.5])
FIRST, SECOND = np.array([[1.0, 1.0], [1.0, 4.0]]), np.array([[4.0, 1.0], [1.0, 1.0]])


def test_the_simplex_minimiser_agrees_with_a_general_solver():
    root = np.random.default_rng(0).normal(1, 1, (12, 6))
    quadratic = root.T @ root
    expected = minimize(
        lambda p: p @ quadratic @ p,
        np.full(6, 1 / 6),
        bounds=[(0, 1)] * 6,
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-12,
    )
    assert minimise_on_simplex(quadratic) == pytest.approx(expected.x, abs=1e-5)


def test_what_every_stand_in_agrees_on_is_followed_to_the_end():
    assert blend(np.array([FIRST] * 2), np.ones(2), EVEN)[0] == pytest.approx(1, abs=1e-6)


def test_the_same_split_verdict_moves_the_blend_further_when_more_sources_give_it():
    few, many = (
        blend(np.array([FIRST, FIRST, SECOND] * times), np.ones(3 * times), EVEN)[0]
        for times in (1, 100)
    )
    assert 0.5 < few < 0.55
    assert many == pytest.approx(2 / 3, abs=0.01)


def test_a_stand_in_is_scored_by_a_blend_that_it_did_not_choose():
    predictions = np.array([[0.0, 3.0], [3.0, 0.0]])
    backtest = Backtest(["a", "b"], predictions, np.zeros(2), np.arange(2), np.arange(2), EVEN)
    assert nested(backtest, EVEN, SPREAD) == pytest.approx([3, 3], abs=1e-3)
