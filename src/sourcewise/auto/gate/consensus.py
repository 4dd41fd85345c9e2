"""How each source's labels depart from what the other sources' fit predicts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sourcewise.core.moments import Array, Mask, Moments
from sourcewise.core.pool import Pool
from sourcewise.core.ridge import ridge_towards
from sourcewise.core.rows import MARK, Rows

LEAST_SPREAD = 0.1
"""Sources may always differ by this share of the usual error, however many rows they have."""
LEAST_RISK = 1e-4
"""Errors below this share of the labels' variance count as equal."""


@dataclass(frozen=True)
class Departure:
    """Each source against the consensus of the agreeing sources outside its own family."""

    coefficients: Array
    risk: Array
    offset: Array
    """The mean of the label less the prediction."""
    slope: Array
    """Of the label on the prediction: 1 where the source agrees."""
    scores: Array
    """Robust z-scores, a row each for offset, slope, noise and misfit."""


@dataclass(frozen=True)
class Fits:
    """Each source's own ridge fit."""

    pool: Pool

    @cached_property
    def penalties(self) -> Array:
        """One typical row's worth for each feature, which no wild source can inflate."""
        mean = self.pool.moments.mean
        spread = self.pool.moments.variances + (mean - np.median(mean, axis=0)) ** 2
        typical = np.median(spread, axis=0)[:-1]
        return np.where(typical > 1e-14, typical, 1.0)

    @cached_property
    def floor(self) -> float:
        variances = self.pool.moments.covariance[:, -1, -1]
        level = np.median(np.abs(self.pool.moments.mean[:, -1]))
        return float(max(LEAST_RISK * np.median(variances), (1e-12 * level) ** 2)) or 1e-30

    @cached_property
    def cross(self) -> Array:
        """The risk of each source's fit (rows) on each source (columns)."""
        moments = self.pool.moments
        fits = ridge_towards(moments, self.penalties / self.pool.rows[:, None] / 10, 0.0)
        return moments.risks(*fits).T + self.floor

    @cached_property
    def noise(self) -> Array:
        """Each source's residual variance; the consensus stands in where rows are too few."""
        rows, terms = self.pool.rows, len(self.pool.features) + 1
        own = self.cross.diagonal() * rows / np.maximum(rows - terms, 1)
        return np.where(rows >= 2 * terms, own, self.cross[self.medoid])

    @cached_property
    def medoid(self) -> int:
        """The source whose fit best predicts a typical other source."""
        return int(np.median(self.cross, axis=1).argmin())

    @cached_property
    def remoteness(self) -> Array:
        """How many times farther than usual a source's features lie from the centre.

        The consensus extrapolates to a remote source, which may therefore depart further from it.
        """
        offsets = (self.pool.moments.mean - np.median(self.pool.moments.mean, axis=0))[:, :-1]
        squared = offsets**2 @ (1 / self.penalties) + 0.1 * offsets.shape[1]
        return np.sqrt(squared / np.median(squared)).clip(1, 4)

    @cached_property
    def lacking(self) -> Mask:
        """For each source, which of the pool's numbers and then texts it has no cell in."""
        numbers = list(self.pool.numbers)
        texts = [key for key in self.pool.texts if not key.endswith(MARK)]

        def blank(rows: Rows) -> Mask:
            levels = np.array([rows.text(key).codes.max() < 0 for key in texts], bool)
            return np.append(np.isnan(rows.lines(numbers)).all(axis=1), levels)

        return np.array([blank(source.sample) for source in self.pool.sources])

    def core(self) -> Mask:
        """The majority that the medoid predicts best, as a start that bad sources cannot move."""
        excess = self.cross[self.medoid] / self.noise
        return excess <= np.quantile(excess, 0.6, method="higher")

    def consensus(self, weights: Array) -> tuple[Array, Array]:
        """For each source, the weighted fit of those outside its family.

        A feature that they never vary, such as a category that they lack, takes the coefficient
        that suits the source: they have no grounds to contradict it.
        """
        own, mixtures = self.pool.moments, self.pool.unrelated * weights
        mixtures = np.where(mixtures.any(axis=1, keepdims=True), mixtures, self.pool.unrelated)
        others = own.mix(mixtures / mixtures.sum(axis=1, keepdims=True))
        coefficients, _ = ridge_towards(others, self.penalties / self.pool.rows.sum(), 0.0)
        gap = own.mean - others.mean
        about_them = Moments(others.mean, own.covariance + gap[:, :, None] * gap[:, None, :])
        stiffness = np.where(others.variances[:, :-1] < 1e-8 * self.penalties, 1e-6, 1e30)
        size = about_them.variances[:, :-1] + self.penalties
        return ridge_towards(about_them, stiffness * size, coefficients)

    def departure(self, agreeing: Mask) -> Departure:
        moments, rows, noise = self.pool.moments, self.pool.rows, self.noise
        usual_noise = np.maximum(noise, np.median(noise))
        coefficients, intercept = self.consensus(agreeing * self.pool.distinct_rows / usual_noise)
        risk = moments.risk(coefficients, intercept) + self.floor
        offset = moments.mean[:, -1] - np.vecdot(moments.mean[:, :-1], coefficients) - intercept
        slope, signal = calibration(moments, coefficients, self.floor)
        misfit = np.sqrt((risk - noise).clip(0) / usual_noise)
        usual = np.median(risk[agreeing])
        chance = np.sqrt(coefficients.shape[1] + 1) / rows
        scores = [
            np.abs(z_scores(offset / np.sqrt(usual), noise / usual / rows, agreeing)),
            np.abs(z_scores(slope, noise / signal / rows, agreeing)),
            z_scores(np.log(noise) / 2, 1 / rows, agreeing).clip(0),
            z_scores(misfit, chance + (np.median(misfit[agreeing]) / 2) ** 2, agreeing, 0.05).clip(
                0
            ),
        ]
        return Departure(
            coefficients, risk, offset, slope, np.array(scores) / np.sqrt(self.remoteness)
        )


def calibration(moments: Moments, coefficients: Array, floor: float) -> tuple[Array, Array]:
    """The slope of each source's labels on its predictions, and the predictions' variance."""
    covariances = np.einsum("kij,kj->ki", moments.covariance[:, :, :-1], coefficients)
    signal = np.vecdot(covariances[:, :-1], coefficients).clip(0) + floor
    return (covariances[:, -1] + floor) / signal, signal


def z_scores(values: Array, chance: Array, agreeing: Mask, least: float = LEAST_SPREAD) -> Array:
    """Distances from the median, allowing for the spread between sources and for `chance`."""
    centred = values - np.median(values[agreeing])
    between = (1.4826 * np.median(np.abs(centred))) ** 2 - np.median(chance)
    return centred / np.sqrt(max(between, 0) + chance + least**2)
