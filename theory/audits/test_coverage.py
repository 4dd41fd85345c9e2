"""Both intervals of `auto` cover at their level, on exchangeable sources."""

import numpy as np
from hypothesis import strategies as st

from sourcewise import SourceSelectionRegressor
from sourcewise.auto.errors import ranks
from sourcewise.auto.interval import predict_mse
from theory.audits.cases import audit, generators


@audit(20, rng=generators, sources=st.integers(2, 30), level=st.sampled_from([0.5, 0.8, 0.9]))
def test_ranks_keep_the_theorem(rng, sources, level):
    """As each domain in turn is the new one, the mean share covered is at least what is claimed."""
    domain = np.repeat(np.arange(sources + 1), rng.integers(1, 40, sources + 1))
    scores = rng.lognormal(rng.normal(0, 2, sources + 1)[domain])
    covered = []
    for new in (domain == k for k in range(sources + 1)):
        factor = ranks.allowed(ranks.calibrate(scores[~new], domain[~new]), level)
        covered.append(np.mean(scores[new] <= factor))
    share = sources / (sources + 1)
    assert np.mean(covered) >= ranks.guaranteed(level, sources) - 1e-9
    assert np.isclose(ranks.guaranteed(level, sources), min(level, max(share, level) * share))
    assert np.mean(covered) <= level + 3 / sources


@audit(1, rng=generators)
def test_mse_interval_covers_log_normal_errors(rng):
    """Over 400 draws of 12 stand-ins and a target, it holds 87 to 96%, and misses on both sides."""
    sides = []
    for _ in range(400):
        rows = rng.integers(30, 300, 13)
        risks = rng.lognormal(3, 0.7, 13) * rng.chisquare(rows) / rows
        _, (low, high) = predict_mse(risks[:-1], rows, np.eye(13), 12, later=False)
        sides.append(np.searchsorted([low, high], risks[-1]))
    below, inside, above = np.bincount(sides, minlength=3) / len(sides)
    assert 0.87 <= inside <= 0.96 and min(below, above) > 0.01


@audit(1, rng=generators)
def test_whole_runs_cover(rng):
    """Over 60 runs on 20 sources with levels and noises of their own, both hold about 90%."""
    held, covered, groups = [], [], np.repeat(np.arange(21), 60)
    new = groups == 0
    for _ in range(60):
        X = rng.normal(rng.normal(0, 0.3, (21, 2))[groups])
        level, noise = rng.normal(0, 0.5, 21)[groups], rng.lognormal(0, 0.25, 21)[groups]
        y = X @ [2, -1] + rng.normal(level, noise)
        fitted = SourceSelectionRegressor(model="ridge").fit(X[~new], y[~new], groups[~new], X[new])
        low, high = fitted.mse_interval_
        held.append(low <= np.mean((y[new] - fitted.predict(X[new])) ** 2) <= high)
        low, high = fitted.predict_interval(X[new]).T
        covered.append(np.mean((low <= y[new]) & (y[new] <= high)))
    assert np.mean(held) >= 0.8  # 2.6 standard errors below the level
    assert 0.88 <= np.mean(covered) <= 0.96
