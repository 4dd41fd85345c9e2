"""Judge the sources again, by a fit that can bend and on a scale where effects can multiply.

A linear fit blames a source for its season, or for being dear where prices are skewed. A source
that is really spoiled departs from the others on either scale.
"""

from collections.abc import Callable

import numpy as np

from sourcewise.auto.gate.consensus import LEAST_SPREAD, Fits
from sourcewise.auto.learners.link import Link
from sourcewise.core.curves import Curves
from sourcewise.core.moments import Array, Index, Mask, Moments
from sourcewise.core.pool import Pool
from sourcewise.core.ridge import leading, ridge, ridge_towards

SAY = (0.75, 0.25)
"""The second score's power beside the first's: where that may be unfair, and elsewhere."""
PLAUSIBLE, SUSPECT = 1.5, 0.8
"""In thresholds: up to where a source is learnt from, and from where it is looked at closely."""
ROWS = 10_000
FEWEST_ROWS = 48
FOLDS = 12
FEATURES = 8
"""How many of the strongest a source may have slopes of its own in."""
CURVE_PENALTY = 10.0
"""In rows."""
FURTHER = 0.2
"""A source whose features foretell high labels may have them higher still, by this share."""
DEPENDENCE = 2.0
"""A source's rows are seldom independent, so chance counts this many times over."""


def second_look(
    fits: Fits, suspicion: Array, passed: Mask, alike: bool
) -> Callable[[Mask, Array], Array]:
    """From the sources that agree and the first look's scores, to scores that may be lower.

    `suspicion` is the first score in thresholds, and `alike` whether one line suits most sources.
    The spread between sources is a plain deviation, so a long tail of sound ones widens it.
    """
    outside = beyond(fits.pool, passed)
    moments, rows, skewed = predicted_and_real(
        fits.pool, (suspicion <= PLAUSIBLE) | outside, suspicion > SUSPECT
    )
    sizes = np.array([len(source.y) for source in fits.pool.sources])
    offset, signal = moments.mean[:, -1] - moments.mean[:, -2], moments.variances[:, -2] + 1e-9
    slope = moments.covariance[:, -2, -1] / signal
    noise = (moments.variances[:, -1] - slope**2 * signal).clip(1e-9)
    terms = moments.mean.shape[1]
    own = moments.risk(*ridge(moments, 1e-3)) * rows / (rows - terms).clip(1e-9)
    misfit = np.sqrt((1 - own / noise).clip(0)) * (rows > 2 * terms)

    def median(values: Array) -> float:
        return float(np.quantile(values, 0.5, weights=sizes * passed, method="inverted_cdf"))

    usual, wobble = (
        median(offset**2 + noise + (slope - 1) ** 2 * signal),
        noise.clip(median(noise)) / rows,
    )
    values = np.array([offset, slope, np.log(noise) / 2, misfit, moments.mean[:, -2]])
    *_, foretold = centred = values - np.array([[median(line)] for line in values])
    centred[0] -= centred[0].clip(FURTHER * foretold.clip(max=0), FURTHER * foretold.clip(0))
    centred = centred[:-1] / [[np.sqrt(usual)], [1], [1], [1]]
    chance = np.array([wobble / usual, wobble / signal, 1 / rows, np.sqrt(terms) / rows])
    comparable, complete = ~alone_in_a_feature(fits.pool, passed), ~fits.lacking.any(axis=1)
    judged = np.array([comparable, comparable & complete, *(complete & (centred[2:] > 0))])

    say = np.where(skewed or not alike or outside.any() or ~(comparable & complete), *SAY)

    def scores(agreeing: Mask, first: Array) -> Array:
        between = np.average(centred**2 - chance, axis=1, weights=sizes * agreeing).clip(0)
        squares = judged * centred**2 / (between[:, None] + DEPENDENCE * chance + LEAST_SPREAD**2)
        second = np.sqrt(squares.sum(axis=0) / fits.remoteness / (1 + outside)).clip(1)
        return first ** (1 - say) * np.minimum(first, second) ** say

    return scores


def predicted_and_real(pool: Pool, teachers: Mask, suspects: Mask) -> tuple[Moments, Array, bool]:
    """Each source's moments of (main features, prediction, label); its rows; and any skew.

    The prediction is by a fit of other `teachers`. A suspect is judged by its whole sample, and
    any other source by the rows that it teaches with.
    """
    most = max(ROWS // len(teachers), FEWEST_ROWS)
    rows = np.array(
        [len(s.y[: None if k else most]) for s, k in zip(pool.sources, suspects, strict=True)]
    )
    X = np.concatenate([s.X[:count] for s, count in zip(pool.sources, rows, strict=True)])
    y = np.concatenate([s.y[:count] for s, count in zip(pool.sources, rows, strict=True)])
    taught = np.concatenate(
        [(np.arange(count) < most) & k for count, k in zip(rows, teachers, strict=True)]
    )
    link = Link.fit(y[taught], logarithm=True)
    z = link.forward(y if link.floor is None else y.clip((y[taught].min() + link.floor) / 2))
    by_level = np.argsort(np.bincount(pool.families, pool.moments.mean[:, -1]), kind="stable")
    fold = np.repeat(np.argsort(by_level)[pool.families] % FOLDS, rows)
    predicted, strongest = cross_fitted(X, z, taught, fold)
    pairs = np.column_stack([X[:, strongest], predicted, z])
    moments = Moments.stack(list(map(Moments.of, np.split(pairs, rows.cumsum()[:-1]))))
    return moments, rows.astype(float), link.floor is not None


def cross_fitted(X: Array, z: Array, taught: Mask, fold: Index) -> tuple[Array, Index]:
    """Each row's prediction by a curved fit of other folds' `taught` rows; and its main inputs."""
    slopes, intercept = ridge(Moments.of(np.column_stack([X[taught], z[taught]])), 1 / taught.sum())
    line = X @ slopes
    left = (z - line - intercept)[taught]
    curves = Curves.chosen(
        X[taught], slopes / (line[taught].std() or 1.0), left, np.ones_like(left)
    )
    wide = np.column_stack([X, curves.columns(X), z])
    teaching = np.unique(fold[taught])
    parts = Moments.stack([Moments.of(wide[taught & (fold == number)]) for number in teaching])
    weights = ((teaching != np.arange(FOLDS)[:, None]) + 1e-12) * np.bincount(fold[taught])[
        teaching
    ]
    penalties = np.where(np.arange(wide.shape[1] - 1) < X.shape[1], 1, CURVE_PENALTY) / len(left)
    slopes, intercepts = ridge_towards(
        parts.mix(weights / weights.sum(axis=1, keepdims=True)), penalties, 0.0
    )
    return (wide[:, :-1] @ slopes.T + intercepts)[np.arange(len(z)), fold], leading(
        slopes[0, : X.shape[1]], FEATURES
    )


def alone_in_a_feature(pool: Pool, passed: Mask) -> Mask:
    """The sources that failed and are of a kind, such as a category, that none that passed is."""
    others = pool.only(passed).pooled
    gaps = (pool.moments.mean - others.mean) ** 2 - pool.moments.variances
    return np.asarray(((others.variances < 1e-8) & (gaps > 1e-8))[:, :-1].any(axis=1))


def beyond(pool: Pool, passed: Mask) -> Mask:
    """The sources that carry on where those that passed end, as earlier months do.

    Those that passed say little of such a place, so the second look learns from these too, and
    allows them more.
    """
    means, spreads = pool.moments.mean[:, :-1], np.sqrt(pool.moments.variances[:, :-1])
    least, most, usual = (
        means[passed].min(axis=0),
        means[passed].max(axis=0),
        spreads[passed].max(axis=0),
    )
    gaps = np.maximum(least - means, means - most)
    outside = (gaps > 2 * usual) & (gaps < most - least) & (spreads > 0) & (spreads < 1.5 * usual)
    return np.asarray(outside.any(axis=1))
