"""What labelled rows of the target say of its departure from the predictions.

It is a Bayesian linear regression with an unknown noise, averaged over a few sizes of the prior
so that the labels can overrule the sources.
"""

from dataclasses import dataclass
from functools import cached_property
from math import lgamma
from typing import Self

import numpy as np

from sourcewise.auto.errors.prior import Prior
from sourcewise.core.moments import Array

SIZES = {0.1: 0.39, 1.0: 0.41, 10.0: 0.19, 300.0: 0.01}
"""Multiples of the prior's covariance, and the chance of each."""
LEAPS = {0.0: 0.96, 3.0: 0.03, 1e3: 0.007, 1e6: 0.003}
"""Further variances of the shift and of the factor alone, over the noise's, and their chances."""
HYPOTHESES = np.array([(size, leap) for size in SIZES for leap in LEAPS])
CHANCES = np.outer(list(SIZES.values()), list(LEAPS.values())).ravel()
LEAPT = HYPOTHESES[:, 1] > 0
VAGUE = 1.0
"""The labels that the sources' noise is worth after a leap, which may have changed it too."""
NEVER_EXACT = 0.05
"""Rows of the usual noise that join the labels, since one or two can be fitted exactly."""


@dataclass(frozen=True)
class Posterior:
    prior: Prior
    sums: Array
    """A triangular root of the sums of products of the labelled rows' columns and errors."""
    rows: int

    @classmethod
    def before(cls, prior: Prior) -> Self:
        """Before any label is seen."""
        return cls(prior, np.zeros((0, len(prior.variances) + 1)), 0)

    def seeing(self, columns: Array, errors: Array) -> Self:
        """The posterior with these rows too."""
        stacked = np.vstack([self.sums, np.column_stack([columns, errors])])
        sums = np.asarray(np.linalg.qr(stacked, mode="r"))
        return type(self)(self.prior, sums, self.rows + len(errors))

    @cached_property
    def coefficients(self) -> Array:
        """The posterior mean."""
        crossed, errors = self._whitened
        return self.chances @ (errors[:, None] @ crossed)[:, 0]

    @cached_property
    def chances(self) -> Array:
        """Of each hypothesis. Heavy tails temper the likelihood, so that no one error decides."""
        prior, volumes = self.prior, np.log(np.einsum("gii->gi", self._roots)).sum(axis=1)
        before, after = self._noise_rows / 2, (self._noise_rows + self.rows) / 2
        unlikely = volumes + after * np.log(before + self._misfits / 2) - before * np.log(before)
        unlikely += [lgamma(a) - lgamma(b) for a, b in zip(before, after, strict=True)]
        chances = CHANCES * np.exp(prior.row_worth * (unlikely.min() - unlikely))
        return chances / chances.sum()

    @cached_property
    def noise(self) -> float:
        """σ², between the sources' and the labels' own on the log scale. A leap may raise it."""
        own = (self._misfits + NEVER_EXACT) / (self.rows + NEVER_EXACT)
        share = np.where(LEAPT & (own > 1), 1, self.rows / (self.rows + self._noise_rows))
        return self.prior.noise * float(np.exp(self.chances @ (share * np.log(own))))

    @property
    def leapt(self) -> float:
        """The chance that the target is unlike every source."""
        return float(self.chances @ LEAPT)

    @cached_property
    def covariance(self) -> Array:
        """Of the coefficients, over σ², under the likeliest hypothesis."""
        best = self.chances.argmax()
        crossed = self._whitened[0][best]
        return np.tensordot(HYPOTHESES[best], self._priors, 1) - crossed.T @ crossed

    def left_out(self, columns: Array, errors: Array) -> Array:
        """Of rows that it has seen: what the likeliest hypothesis would miss them by, unseen."""
        crossed, white = (each[self.chances.argmax()] for each in self._whitened)
        leverage = np.vecdot(columns @ self.covariance, columns)
        return (errors - columns @ (white @ crossed)) / (1 - leverage).clip(1e-12)

    def mse(self, noise: float, probes: Array) -> float:
        """The typical MSE of rows with this mean square noise and the probes' sums of products."""
        before = HYPOTHESES @ ((probes @ self._priors) * probes).sum(axis=(1, 2))
        learnt = ((self._whitened[0] @ probes.T) ** 2).sum(axis=(1, 2))
        return self.noise * float(np.exp(self.chances @ np.log(noise + (before - learnt).clip(0))))

    @cached_property
    def _priors(self) -> Array:
        """The sources' covariance, and that of a leap."""
        leap = np.zeros(len(self.prior.variances))
        leap[:2] = self.prior.leap
        return np.array([self.prior.covariance, np.diag(leap)])

    @cached_property
    def _crossed(self) -> Array:
        """For each hypothesis, the covariance of the summed errors with the coefficients."""
        return np.einsum("gk,krc->grc", HYPOTHESES, self.sums[:, :-1] @ self._priors)

    @cached_property
    def _roots(self) -> Array:
        """Of the summed errors' own covariance."""
        own = self._crossed @ self.sums[:, :-1].T
        rounding = 1e-14 * np.einsum("gii->g", own)[:, None, None]
        return np.asarray(np.linalg.cholesky(own + (1 + rounding) * np.eye(len(self.sums))), float)

    @cached_property
    def _whitened(self) -> tuple[Array, Array]:
        inverses = np.linalg.inv(self._roots)
        return inverses @ self._crossed, inverses @ self.sums[:, -1]

    @cached_property
    def _misfits(self) -> Array:
        return (self._whitened[1] ** 2).sum(axis=1) / self.prior.noise

    @cached_property
    def _noise_rows(self) -> Array:
        return np.where(LEAPT, VAGUE, self.prior.noise_rows)
