"""Algorithm 1 at every stage, against a second one that shares no code with it."""

from functools import partial

import numpy as np
from numpy.testing import assert_allclose

from sourcewise.core.moments import Moments
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.pool import Pool, Source, Target
from sourcewise.core.settings import Settings
from sourcewise.paper import method, shift
from theory.algorithm import Algorithm
from theory.audits.cases import audit, generators

close = partial(assert_allclose, rtol=2e-4, atol=2e-5)


def drawn(rng):
    """Shifted sources of unequal sizes with a curved truth. One is far too widely spread."""
    features, scale = rng.integers(2, 5), 10 ** rng.uniform(-2, 2)
    slopes, mixing = rng.normal(size=features), np.eye(features) + rng.uniform(0, 0.4)

    def table(spread, noise):
        X = rng.normal(rng.normal(0, 0.3, features), spread, (rng.integers(60, 130), features))
        y = X @ slopes + 0.4 * X[:, 0] ** 2 + rng.normal(3, noise, len(X))
        return X @ mixing, scale * y

    sound = [table(rng.uniform(0.9, 1.1), rng.uniform(0.3, 0.6)) for _ in range(5)]
    wide = table(3, 0.1)[0]
    return [*sound, (wide, scale * wide @ slopes)], table(1, 0)[0]


def pool_of(tables, target):
    """A second pass gives the rows in the order that the product's shuffle will undo."""

    def source(name, X, y):
        order = np.random.default_rng(0).permutation(len(y)).argsort()
        moments = Moments.of(np.column_stack([X, y]))
        return Source(name, len(y), moments, X, y, lambda: (X[order], y[order]), name)

    sources = [source(str(k), *table) for k, table in enumerate(tables)]
    names = list(map(str, range(target.shape[1])))
    return Pool(names, sources, Target(len(target), Moments.of(target), target))


def agree(tables, target, paper):
    pool, settings = pool_of(tables, target), Settings(method="paper", paper=paper)
    pairs = [(int(a.name), int(b.name)) for a, b in shift.calibration_pairs(pool.sources, 0)]
    assert len(set(pairs)) == 12 and all(k != j for k, j in pairs)
    second = Algorithm(tables, target, paper, pairs)

    diagnosis, scores, gate = method.diagnose(pool, settings), second.scores(), second.gate()
    table = diagnosis.sources
    columns = ["cv_mse", "ratio_variance", "ess_penalty", "condition", "ess", "score"]
    for column, expected in zip(columns, vars(scores).values(), strict=True):
        close(table[column], expected, err_msg=column)
    close(table[["mmd", "wasserstein", "coral"]], gate.distances)
    close(table[["spread", "disagreement", "tail"]], gate.terms)
    close([*table["gate"], diagnosis.threshold], [*gate.G, gate.tau])
    assert table["kept"].tolist() == gate.kept.tolist()
    ranks = [1 + np.sum(gate.kept & (scores.J < J)) for J in np.where(gate.kept, scores.J, np.inf)]
    assert table["rank"].tolist() == ranks

    mixture = method.mix(pool, diagnosis, settings)
    expected = second.mixture(scores.J, gate.kept, np.median(scores.A))
    assert mixture.chosen.tolist() == expected.chosen
    close(mixture.ratios, expected.ratios)
    close(mixture.iterates, expected.iterates)
    close(mixture.values, expected.values)

    found = method.fit(pool, diagnosis, mixture, settings)
    close([found.model.intercept, *found.model.coefficients], expected.theta)
    close(found.sources["weight"].iloc[expected.chosen], expected.iterates[-1])
    close(np.insert(found.mse_interval, 1, found.expected_mse) / expected.interval, 1)
    close(
        {each.name: each.value for each in found.assumptions}["effective sample size"], expected.ess
    )


@audit(3, rng=generators)
def test_the_defaults_agree(rng):
    """Ratios, J, G, τ, ranks, each iterate, U, the coefficients and the interval all agree."""
    agree(*drawn(rng), PaperSettings(steps=4))


@audit(6, rng=generators)
def test_any_settings_agree(rng):
    """So they do for random weights and penalties, either ratio, and either rule for τ."""
    weights = "uncertainty_weight ess_weight conditioning_weight discrepancy_weight"
    paper = PaperSettings(
        **{name: rng.uniform(0.05, 2) for name in weights.split()},
        ratio=["logistic", "gaussian"][rng.integers(2)],
        clip_quantile=[None, 0.8][rng.integers(2)],
        ridge_penalty=10 ** rng.uniform(-3, 0),
        adaptive=rng.random() < 0.5,
        gate_coefficients=tuple(rng.uniform(0.1, 1, 3).tolist()),
        gate_quantile=rng.uniform(0.5, 0.7),
        retention_worth=[None, 0.0, 0.2][rng.integers(3)],
        top_sources=int(rng.integers(2, 7)),
        stability_weight=rng.uniform(10, 200),
        steps=4,
    )
    agree(*drawn(rng), paper)
