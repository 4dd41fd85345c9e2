import numpy as np
import pytest
from sklearn.linear_model import Ridge

from sourcewise.paper import bilevel

MIXTURE = np.array([0.5, 0.2, 0.3])


def tables(seed):
    rng = np.random.default_rng(seed)
    return [(rng.normal(1, 1, (n, 4)), rng.normal(3, 1, n), rng.random(n)) for n in (9, 40, 25)]


def stack(seed):
    return np.array([bilevel.second_moments(*table) for table in tables(seed)])


def mixed_rows(seed):
    shared = [(X, y, p * w / w.sum()) for p, (X, y, w) in zip(MIXTURE, tables(seed), strict=True)]
    return [np.concatenate(part) for part in zip(*shared, strict=True)]


def test_the_lower_level_is_scikit_learns_weighted_ridge():
    peer = Ridge(0.3).fit(*mixed_rows(0))
    theta = bilevel.lower_level(stack(0), MIXTURE, 0.3)
    assert theta == pytest.approx([peer.intercept_, *peer.coef_])


def test_the_risk_is_the_error_on_the_held_out_rows():
    X, y, weights = mixed_rows(1)
    expected = weights @ (y - Ridge(0.3).fit(*mixed_rows(0)).predict(X)) ** 2
    assert bilevel.held_out_risk(stack(0), stack(1), MIXTURE, 0.3)[0] == pytest.approx(expected)


def test_the_gradient_matches_finite_differences():
    train, held_out = np.array([stack(0), stack(1)]), np.array([stack(2), stack(3)])
    ess = np.array([50.0, 300, 200])
    objective = bilevel.UpperLevel(train, held_out, np.eye(3) + 0.5, ess, 0.1, 0.7, 90)
    differences = [objective(MIXTURE + h)[0] - objective(MIXTURE - h)[0] for h in 1e-6 * np.eye(3)]
    assert objective(MIXTURE)[1] == pytest.approx(np.array(differences) / 2e-6, rel=1e-6)
