import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from sourcewise.core import stability
from sourcewise.paper import ratio_kernels, ratios

each_estimator = pytest.mark.parametrize("name", ratios.ESTIMATORS)


def normal(seed, rows, features=3):
    return np.random.default_rng(seed).normal(size=(rows, features))


@pytest.mark.parametrize(
    ("name", "variance", "tolerance"),
    [("logistic", 1, 0.06), ("gaussian", 0.6, 0.07), ("ulsif", 0.6, 0.25), ("kliep", 0.6, 0.2)],
)
def test_weights_match_the_exact_ratio_of_two_normals(name, variance, tolerance):
    mean = np.array([0.7, -0.3])
    source, target = normal(0, 3000, 2), mean + np.sqrt(variance) * normal(1, 1500, 2)
    exact = multivariate_normal(mean, variance).pdf(source) / multivariate_normal([0, 0]).pdf(
        source
    )
    weights = ratios.estimate(source, target, ratios.ESTIMATORS[name]).weights
    assert np.abs(weights - exact).mean() < tolerance


@pytest.mark.parametrize(("shift", "target_rows"), [(0.5, 300), (6, 300), (1, 1)])
def test_logistic_converges_to_scikit_learns_optimum(shift, target_rows):
    source, target = normal(0, 200), normal(1, target_rows) + shift
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    peer.fit(np.vstack([source, target]), np.repeat([0, 1], [200, target_rows]))
    slopes = ratios.logistic(source, target)(np.eye(3))
    np.testing.assert_allclose(slopes, peer.coef_[0], atol=1e-4)


def test_kliep_nears_a_general_solvers_likelihood():
    source, target = np.random.default_rng(0).random((2, 200, 4)) ** 3
    mass = (source.sum(axis=0) + 1) / 201
    best = minimize(
        lambda a: -np.log(target @ a).mean(),
        np.ones(4),
        bounds=[(1e-9, None)] * 4,
        constraints={"type": "eq", "fun": lambda a: mass @ a - 1},
    )
    found = ratio_kernels.kliep_coefficients(source, target)[:, 0]
    assert mass @ found == pytest.approx(1)
    assert -np.log(target @ found).mean() == pytest.approx(best.fun, abs=1e-5)


def test_no_row_is_weighted_by_a_fit_that_saw_it():
    def remembers(source, target):
        return lambda X: 5.0 * np.isin(X[:, 0], source[:, 0])

    found = ratios.estimate(normal(0, 30), normal(1, 30), remembers)
    assert found.weights == pytest.approx(np.ones(30))
    assert found.variance > 0.5


AWKWARD = {
    "no overlap": (normal(0, 100), normal(1, 100) + 1e6),
    "one target row": (normal(0, 100), normal(1, 1)),
    "one row each": (normal(0, 1), normal(1, 1)),
    "more columns than rows": (normal(0, 6, 40), normal(1, 5, 40)),
    "duplicate columns": (normal(0, 50)[:, [0, 0, 1]], normal(1, 50)[:, [0, 0, 1]]),
    "constant columns": (np.full((20, 2), 0.1), np.full((9, 2), 0.1)),
    "constant but different": (np.zeros((20, 2)), np.ones((9, 2))),
}


@each_estimator
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("quantile", [None, 0.95])
def test_weights_are_positive_with_mean_one(name, case, quantile):
    found = ratios.estimate(*AWKWARD[case], ratios.ESTIMATORS[name], quantile)
    assert found.weights.min() > 0
    assert found.weights.mean() == pytest.approx(1)
    assert np.isfinite(found.variance)


@each_estimator
def test_units_and_order_of_columns_do_not_matter(name):
    tables, estimator = (normal(0, 200), normal(1, 150) + 0.5), ratios.ESTIMATORS[name]
    changed = (X[:, ::-1] * [1e5, -1, 1e-3] + [0, 1e6, 0] for X in tables)
    np.testing.assert_allclose(
        ratios.estimate(*changed, estimator).weights,
        ratios.estimate(*tables, estimator).weights,
        rtol=1e-6,
    )


def test_clipping_caps_only_the_largest():
    assert ratios.clip(np.arange(5.0), 0.75).tolist() == [0, 1, 2, 3, 3]


def test_clipping_does_not_make_a_distant_source_look_even():
    source, target = normal(0, 600), normal(1, 600) + 30
    weights = ratios.estimate(source, target, ratios.gaussian, 0.95).weights
    assert stability.effective_sample_size(weights) < 60
