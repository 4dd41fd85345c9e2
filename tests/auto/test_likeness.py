"""How alike tables are, and the MSE that follows from it, each worked out a second way."""

from itertools import product

import numpy as np
import pytest
from scipy import linalg, special, stats

from sourcewise.auto import interval
from sourcewise.auto.likeness import likeness, separation
from sourcewise.auto.reach import unsure
from sourcewise.core.moments import Moments
from sourcewise.core.pool import Pool, Source, Target


def pool(tables, target):
    sources = [
        Source(str(k), len(t), Moments.of(t), t[:, :-1], t[:, -1], None, str(k))
        for k, t in enumerate(tables)
    ]
    return Pool([], sources, Target(len(target), Moments.of(target), target))


def test_likeness_is_half_marginals_and_half_whitened_means_and_log_covariances():
    rng = np.random.default_rng(0)
    *tables, last = (rng.normal(k / 5, 1, (200, 4)) @ rng.normal(size=(4, 4)) for k in range(6))
    made, features = pool(tables, last[:, :-1]), [t[:, :-1] for t in (*tables, last)]
    pooled = np.cov(np.vstack(features[:-1]).T, bias=True)
    whiten = linalg.inv(linalg.sqrtm(pooled + 0.01 * np.eye(3)))

    def joint(X):
        spread = linalg.logm(np.cov(X.T, bias=True) + 0.1 * np.eye(3))
        return np.append(X.mean(axis=0), spread / np.sqrt(2))

    def gram(rows):
        rows = np.subtract(rows, np.mean(rows[:-1], axis=0))
        return rows @ rows.T / np.median(np.sum(rows[:-1] ** 2, axis=1))

    marginals = gram([np.append(X.mean(axis=0), X.std(axis=0)) for X in features])
    found = likeness(made.moments, made.target.moments, made.pooled, np.arange(3))
    expected = (marginals + gram([joint(X @ whiten) for X in features])) / 2
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_separation_is_in_deviations_with_a_floor_for_chance():
    rows = np.tile([[-5.0, 0], [5, 1]], (50, 1))
    found = separation(pool([rows, rows], rows[:20, :1] + 10), np.ones(2, bool))
    floor = 1.5 * (1 / 100 + 1 / 20)
    np.testing.assert_allclose(found[0] ** 2, [floor, floor, 2**2 / 2 + floor])


@pytest.mark.parametrize(
    ("errors", "spread", "doubted"), [(3.5, 1, True), (4.5, 1, False), (50, 1e-3, True)]
)
def test_a_slope_is_sure_from_four_standard_errors_if_it_varies_in_sources(errors, spread, doubted):
    x, noise = spread * np.tile([-1, -1, 1, 1], 25), np.tile([-1, 1], 50)
    tables = [np.column_stack([x + k, errors / 20 * x / spread + noise]) for k in range(4)]
    assert unsure(pool(tables, tables[0][:, :1])).tolist() == [doubted]


def test_similarity_lets_a_remote_table_differ_in_its_own_way():
    places = np.array([0.0, 1, 3])
    expected = np.outer(places, places) + np.exp(-np.abs(places[:, None] - places) / 2)
    found = interval.similarity(np.outer(places, places))
    np.testing.assert_allclose(3 * found, expected + np.diag([np.sqrt(0.5), 1, 3]))


@pytest.mark.parametrize(("families", "later", "drift"), [(8, 0, 0.15), (8, 1, 0.2), (1, 0, 0.5)])
def test_the_expected_mse_is_a_gaussian_process_averaged_over_its_settings(families, later, drift):
    rng = np.random.default_rng(0)
    places, rows, risks = rng.normal(size=9), rng.integers(20, 200, 9), rng.lognormal(2, 1, 8)
    kernel = np.exp(-np.abs(places[:, None] - places))
    bias = special.digamma(rows / 2) - np.log(rows / 2)
    logs = np.log(risks) - bias[:-1]
    seen, settings = logs - logs.mean(), []
    for spread, share, noise in product(interval.SPREADS, interval.EXPLAINED, interval.SAMPLING):
        K = spread**2 * (share * kernel + (1 - share) * np.eye(9)) + np.diag(noise / rows) + 100
        pull = np.linalg.solve(K[:-1, :-1], K[-1, :-1])
        chance = stats.multivariate_normal(cov=K[:-1, :-1]).pdf(seen) * stats.expon.pdf(
            spread / 0.8
        )
        settings.append((chance, pull @ seen, K[-1, -1] - pull @ K[-1, :-1]))
    chances, means, variances = np.transpose(settings)
    mean = np.average(means, weights=chances)
    deviation = np.sqrt(np.average(variances + (means - mean) ** 2, weights=chances) + drift**2)
    lean = stats.skew(logs) * 8 / 13 * (stats.norm.ppf(0.95) ** 2 - 1) / 6
    ends = stats.t(max(2 * families, 4)).ppf([0.05, 0.95]) + lean

    middle, found = interval.predict_mse(risks, rows, kernel, families, later)
    assert np.log(middle) == pytest.approx(logs.mean() + bias[-1] + mean)
    np.testing.assert_allclose(np.log(np.divide(found, middle)), ends * deviation, rtol=1e-5)
