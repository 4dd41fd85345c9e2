"""The product's mixture objectives, on random data."""

import numpy as np

from sourcewise.core.moments import Array
from sourcewise.paper import bilevel
from sourcewise.paper.distances import mmd_gram
from theory.audits.cases import Mixed


def second_moments(sources: Mixed, rows: slice = slice(None)) -> Array:
    return np.stack(
        [bilevel.second_moments(X[rows], y[rows], w[rows]) for X, y, w in sources.tables]
    )


def upper_level(sources: Mixed, penalty: float, rng: np.random.Generator) -> bilevel.UpperLevel:
    """Eq 11 on two folds, with a random target."""
    folds = np.stack([second_moments(sources, slice(start, None, 2)) for start in (0, 1)])
    discrepancy = mmd_gram(sources.X, rng.normal(size=sources.X[0].shape))
    ess = rng.uniform(20, 200, len(sources.X))
    return bilevel.UpperLevel(folds, folds[::-1], discrepancy, ess, penalty, 1.0, 100.0)
