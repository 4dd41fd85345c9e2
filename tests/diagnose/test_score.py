import numpy as np
import pytest
from sklearn.linear_model import Ridge

from sourcewise.core import stability
from sourcewise.paper import score


def test_cross_validated_mse_matches_scikit_learns_ridge():
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(50, 3)), rng.normal(5, 1, 50), rng.random(50)
    predicted = np.empty(50)
    for fold in range(3):
        held = np.arange(50) % 3 == fold
        peer = Ridge(0.1 * weights[~held].sum()).fit(X[~held], y[~held], weights[~held])
        predicted[held] = peer.predict(X[held])
    expected = np.average((y - predicted) ** 2, weights=weights)
    assert score.cross_validated_mse(X, y, weights, 0.1) == pytest.approx(expected)


def test_each_term_of_the_score_has_its_own_coefficient():
    assert score.composite_score(1, 2, 3, 4, 10, 100, 1000) == 4321


def test_gamma_grows_only_for_unstable_sources():
    factors = score.adaptive_factor(np.array([1000, 100, 1000]), np.array([0, 0, 120]))
    assert factors == pytest.approx([1, 1.8, 1 + np.log(2) / 4])


def test_a_failed_score_ranks_last():
    assert score.rank(np.array([np.nan, 2, 1, 2])).tolist() == [4, 2, 1, 2]


def test_stability_of_known_weights():
    weights = np.r_[np.full(198, 1.0), 101, 101]
    assert stability.effective_sample_size(weights) == pytest.approx(400**2 / 20600)
    assert stability.second_moment(weights) == pytest.approx(103 / 4)
    assert stability.tail_share(weights) == pytest.approx(202 / 400)
    assert stability.condition_number(np.ones((2, 2)), 0.5) == pytest.approx(5)


def test_coverage_is_the_share_of_the_target_within_reach():
    source, target = np.random.default_rng(0).normal(size=(2, 250, 4))
    assert stability.coverage(source, target) == pytest.approx(0.95, abs=0.05)
    target[::2] += 20
    assert stability.coverage(source, target) == pytest.approx(0.475, abs=0.05)
    assert stability.coverage(np.ones((5, 2)), np.ones((1, 2))) == 1


@pytest.mark.parametrize(
    ("errors", "variances", "unit"),
    [
        ([1, 2, 9], [5, 5, 5], 2),
        ([0, 0, 9], [5, 5, 5], 9),
        ([0, 0, 0], [0, 3, 5], 5),
        ([0], [0], 1),
    ],
)
def test_risks_have_a_unit_even_where_fits_are_exact(errors, variances, unit):
    assert score.risk_unit(np.array(errors), np.array(variances)) == unit
