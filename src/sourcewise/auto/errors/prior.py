"""How the sources depart from the predictions, which is how the target is expected to."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array, Index

ROUNDS = 5
START = 0.05
"""The share of the noise's variance that each kind of column is first taken to explain."""
UNSEEN = (0.3, 0.1, 0.05)
"""The same in a source unlike those seen: for the shift, the factor, and any other kind."""
PATTERNS = 6
PATTERN_DOUBT = 10.0
"""With this many sources, their own patterns make up half of the prior."""
CAUTION = 0.5
"""Variances are means over sources, which a few odd ones raise: the usual source has less."""
NOISE_DOUBT = 0.1
"""A variance of the log noise between sources that no backtest rules out."""
LEAST_WILD = 8.0


class Prior(BaseModel):
    """Given a table's noise σ², its coefficients are normal with covariance σ²·(D + PᵀP)."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    variances: list[float]
    """The diagonal of D."""
    patterns: list[list[float]]
    """P: departures that came together in the sources."""
    leap: list[float]
    """The variances at which the shift and the factor would each add as much as the noise."""
    noise: float
    """The usual σ²."""
    noise_rows: float
    """How many labels that is worth."""
    row_worth: float
    """How many normal errors one row's is worth in telling σ²: less where tails are heavy."""
    wild: float
    """A multiple of σ that the sources' errors stay well within."""

    @cached_property
    def covariance(self) -> Array:
        patterns = np.array(self.patterns)
        return np.diag(self.variances) + patterns.T @ patterns

    @classmethod
    def fit(cls, tables: list[tuple[Array, Array]], kinds: Index, independent: int) -> Self:
        """From each source's columns and errors. Columns of a kind share a variance."""
        rows = np.array([len(errors) for _, errors in tables])
        grams = np.array([X.T @ X for X, _ in tables])
        squares = np.einsum("kii->i", grams) / rows.sum()
        size = np.bincount(kinds, squares)[kinds]
        even = np.divide(1, size, np.zeros(len(size)), where=size > 1e-9)
        variances, noises, fits, doubts = evidence(tables, grams, kinds, even)

        usual = float(np.exp(np.log(noises).mean()))
        left = np.concatenate([z - X @ b for (X, z), b in zip(tables, fits, strict=True)])
        left /= np.sqrt(np.repeat(noises, rows))
        worth = 2 / max(np.mean(left**4) / (np.mean(left**2) ** 2 + 1e-12) - 1, 2)
        spread = max(np.log(noises).var() - np.mean(2 / (worth * rows + 4)), 0) + NOISE_DOUBT

        scale = np.sqrt(variances) + 1e-300
        _, strengths, directions = np.linalg.svd(fits / scale, full_matrices=False)
        patterns = strengths[:, None] * directions * scale
        rest = PATTERN_DOUBT * variances + doubts + (patterns[PATTERNS:] ** 2).sum(axis=0)
        share = CAUTION / usual / (PATTERN_DOUBT + len(tables))
        unseen = np.array(UNSEEN)[kinds.clip(max=2)] * even / independent**2
        return cls(
            variances=(share * rest + unseen).tolist(),
            patterns=(share**0.5 * patterns[:PATTERNS]).tolist(),
            leap=even[:2].tolist(),
            noise=usual,
            noise_rows=(1 + 2 / (spread + 1 / independent**2)) / worth,
            row_worth=worth,
            wild=max(LEAST_WILD, 2 * np.quantile(np.abs(left), 0.999)),
        )


def evidence(
    tables: list[tuple[Array, Array]], grams: Array, kinds: Index, even: Array
) -> tuple[Array, Array, Array, Array]:
    """Maximise the marginal likelihood by MacKay's steps.

    Gives the columns' variances, each source's noise and coefficients, and the sum over the
    sources of those coefficients' variances.
    """
    rows = np.array([len(z) for _, z in tables])
    products = np.array([z @ X for X, z in tables])
    totals = np.array([z @ z for _, z in tables]) + 1e-9 * rows
    noises = totals / rows + START * np.median(totals / rows)
    start = variances = START * np.median(noises) * even
    for _ in range(ROUNDS):
        scale = np.sqrt(variances)
        precisions = grams * np.outer(scale, scale) / noises[:, None, None] + np.eye(len(scale))
        inverses = np.linalg.inv(precisions)
        fits = scale * np.vecdot(inverses, (scale * products / noises[:, None])[:, None])
        learnt = 1 - np.einsum("kii->ki", inverses)
        left = totals - np.vecdot(fits, 2 * products - np.vecdot(grams, fits[:, None]))
        noises = (left.clip(1e-9) + 2 * np.median(noises)) / (rows - learnt.sum(axis=1) + 2)
        doubts = variances * (1 - learnt).sum(axis=0)
        seen, count = (np.bincount(kinds, each.sum(axis=0))[kinds] for each in (fits**2, learnt))
        variances = (seen + start / 5) / (count + 1)
    return variances, noises, fits, doubts
