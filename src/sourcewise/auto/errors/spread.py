"""How large a row's error tends to be, and on which side it runs further."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.errors.held import Held
from sourcewise.core.moments import Array

FOLDS = 5
STEPS = 6
PENALTY = 3.0
"""On the slopes, times the root of the rows."""
PREDICTION_FREEDOM = 30.0
"""How much weaker it is on the terms of the prediction, which says the most."""
OWN_SIZE = 0.1
"""The variance of the log size that a family has of its own, and that no term gets credit for."""
LARGEST = 8.0
"""An error counts for at most this many times its expected size."""
EVEN = 0.3
"""How far the two sides are drawn towards each other."""


class Spread(BaseModel):
    """The mean absolute error is exp(intercept + terms·slopes)."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    intercept: float
    slopes: list[float]
    below: float
    """An interval's share that lies below the prediction."""

    def sizes(self, terms: Array) -> Array:
        return np.exp(self.intercept + terms @ self.slopes)

    @classmethod
    def fit(cls, held: Held, of_prediction: int) -> tuple[Self, Array, Array]:
        """The fit; and each row's size and `below` by a fit that its family had no part in."""
        families = held.family.max() + 1
        folds = min(FOLDS, families)
        weights = held.weights * (held.family % folds != np.arange(folds + 1)[:, None])
        weights[~weights.any(axis=1)] = held.weights
        coefficients = log_sizes(held, weights, of_prediction)
        sizes = np.exp(coefficients[:, :1] + coefficients[:, 1:] @ held.terms.T)
        below = np.array(
            [
                lower_share(held.centred(held.errors / each)[own > 0])
                for each, own in zip(sizes, weights, strict=True)
            ]
        )
        intercept, *slopes = coefficients[-1].tolist()
        fold = held.family % folds
        spread = cls(intercept=intercept, slopes=slopes, below=below[-1])
        return spread, sizes[fold, np.arange(len(fold))], below[fold]


def widths(errors: Array, below: Array) -> Array:
    """Of the intervals that would just hold these errors."""
    return np.abs(errors) / np.where(errors < 0, below, 1 - below)


def log_sizes(held: Held, weights: Array, of_prediction: int) -> Array:
    """Gamma regressions of the absolute errors, one for each line of weights, by Fisher scoring."""
    sizes = np.abs(held.errors) + np.sqrt(held.resolution)
    rough = np.minimum(sizes, np.quantile(sizes, 0.99))
    start = np.log(weights @ rough / weights.sum(axis=1))[:, None]
    families = np.eye(held.family.max() + 1)[held.family]
    X, terms = np.column_stack([np.ones(len(sizes)), held.terms, families]), held.terms.shape[1]
    penalty = np.repeat([0, PENALTY * len(X) ** 0.5, 1 / OWN_SIZE], [1, terms, families.shape[1]])
    penalty[1 : 1 + of_prediction] /= PREDICTION_FREEDOM
    whole = (X.T * held.weights) @ X + np.diag(penalty)
    inverses = np.linalg.inv(
        [whole - (X[out].T * held.weights[out]) @ X[out] for out in weights == 0]
    )
    fits = np.zeros((len(weights), X.shape[1]))
    for _ in range(STEPS):
        ratios = np.minimum(sizes * np.exp(-start - fits @ X.T), LARGEST)
        step = np.vecdot(inverses, ((weights * (ratios - 1)) @ X - penalty * fits)[:, None])
        fits += step / np.abs(step @ X.T).max(axis=1, keepdims=True).clip(1)
    fits[:, :1] += start
    return fits[:, : 1 + terms]


def lower_share(errors: Array) -> float:
    low, high = np.abs(np.quantile(errors, [0.05, 0.95])) + 1e-9
    return float(EVEN / 2 + (1 - EVEN) * low / (low + high))
