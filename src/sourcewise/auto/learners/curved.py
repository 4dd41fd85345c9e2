"""The candidates' fits on one set of curves, for some stand-ins or for the target."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sourcewise.auto.learners.candidates import Candidate
from sourcewise.auto.parts import Parts, slopes_within
from sourcewise.core.curves import Curves
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import intercept_of, ridge_towards

SHARED = Candidate("shared", "pooled", (0.1, 100), anchored=False)
"""The slopes and curves within parts."""
MEAN_ROWS = 5.0
"""How many times the worth that a random level would give it a part's mean has."""


@dataclass(frozen=True)
class Curved:
    curves: Curves
    fits: Array
    """For each mixture's row and each candidate: the coefficients, and then the intercept."""

    @classmethod
    def fit(
        cls,
        parts: Parts,
        curves: Curves,
        kinds: dict[str, Array],
        candidates: tuple[Candidate, ...],
    ) -> Self:
        """`kinds` has each kind of mixture, with a row for each table that is to be predicted."""
        tables = (np.vstack([lines_of(t[:, :-1].T, curves), t[:, -1]]).T for t in parts.tables)
        wide = Moments.stack(list(map(Moments.of, tables, parts.weights)))
        features, columns = len(parts.slopes), wide.mean.shape[1] - 1

        def solve(candidate: Candidate, moments: Moments, anchor: Array | float) -> Array:
            penalties = np.repeat(candidate.penalty, [features, columns - features])
            per_row = kinds[candidate.mixture] ** 2 @ (1 / parts.worth)
            return ridge_towards(
                moments, np.outer(per_row, penalties[: moments.mean.shape[1] - 1]), anchor
            )[0]

        within = wide.within(kinds["pooled"])
        shared = solve(SHARED, within, 0.0)
        between = between_weights(wide, within, (kinds["pooled"] > 0) * parts.worth, shared)

        def fit(candidate: Candidate) -> Array:
            mixture, slopes = kinds[candidate.mixture], shared * candidate.anchored
            apart = between[:, None] if candidate.mixed else 1.0
            if np.isfinite(candidate.penalty[1]):
                slopes = solve(candidate, wide.mix(mixture, apart), slopes)
            elif np.isfinite(candidate.penalty[0]):
                slopes[:, :features] = solve(candidate, parts.moments.mix(mixture, apart), 0.0)
            return np.column_stack([slopes, intercept_of(mixture @ wide.mean, slopes)])

        return cls(curves, np.stack([fit(candidate) for candidate in candidates], axis=1))

    def predict(self, row: int, X: Array) -> Array:
        """A line for each candidate, by that row of the mixtures. `X` has one for each feature."""
        fits = self.fits[row]
        return fits[:, :-1] @ lines_of(X, self.curves) + fits[:, -1:]


def lines_of(X: Array, curves: Curves) -> Array:
    return np.vstack([X, curves.columns(X.T).T])


def curves_of(parts: Parts, mixture: Array) -> Curves:
    """Chosen by what common slopes leave within each part. One of no weight has no say."""
    used = np.flatnonzero(mixture)
    slopes = slopes_within(parts.moments[used], parts.worth[used])
    tables = [parts.tables[j] for j in used]
    X = np.concatenate(tables)[:, :-1]
    left = [table @ np.append(-slopes, 1) for table in tables]
    shares = [parts.weights[j] / parts.weights[j].sum() for j in used]
    residuals = np.concatenate([each - own @ each for each, own in zip(left, shares, strict=True)])
    weights = np.concatenate([mixture[j] * own for j, own in zip(used, shares, strict=True)])
    direction = slopes / (np.std(X @ slopes) or 1.0)
    return Curves.chosen(X, direction, residuals, weights * len(X) / mixture.sum())


def between_weights(moments: Moments, within: Moments, worth: Array, slopes: Array) -> Array:
    """How much the differences between parts say of the slopes, beside those within them.

    Where each part has a level of its own, its mean is worth a few rows and not all of them.
    `within`, `worth` and `slopes` have a row for each fit.
    """
    share, usual = worth / worth.sum(axis=1, keepdims=True), worth.mean(axis=1, where=worth > 0)
    levels = intercept_of(moments.mean, slopes[:, None])
    level = np.vecdot(share, levels)
    noise = within.risk(slopes, level) + 1e-300
    spread = (np.vecdot(share, (levels - level[:, None]) ** 2) - noise / usual).clip(0)
    return noise / (noise + spread * usual / MEAN_ROWS)
