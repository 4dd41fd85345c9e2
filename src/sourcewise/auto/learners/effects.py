"""The effect of each level of a category: a mean, shrunk as far as it may be noise."""

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array, Index

FOLDS = 10
Codes = NDArray[np.int32]


def level_effects(codes: Codes, levels: int, values: Array, weights: Array) -> Array:
    counts, sums = (
        np.bincount(codes + 1, cells, levels + 1)[1:] for cells in (weights, weights * values)
    )
    return sums / (counts + _shrinkage(codes, values, weights))


def outside_effects(codes: Codes, values: Array, weights: Array, units: Index) -> Array:
    """Each row's effect from rows outside its unit's fold, so that it never holds its own value."""
    cells = (codes + 1) * FOLDS + units % FOLDS
    counts, sums = (
        np.bincount(codes + 1, each)[codes + 1] - np.bincount(cells, each)[cells]
        for each in (weights, weights * values)
    )
    return np.where(codes < 0, 0, sums / (counts + _shrinkage(codes, values, weights)))


def _shrinkage(codes: Codes, values: Array, weights: Array) -> float:
    """The variance within levels over that between them, which is the prior's worth in rows."""
    known = codes >= 0
    codes, values, weights = codes[known], values[known], weights[known]
    counts = np.bincount(codes, weights).clip(1e-300)
    squares, explained = (
        weights @ values**2,
        np.bincount(codes, weights * values) ** 2 @ (1 / counts),
    )
    freedom = weights.sum() - np.bincount(codes, weights**2) @ (1 / counts)
    if freedom < 1e-6:
        return np.inf
    noise = (squares - explained) / freedom
    spread = squares / weights.sum() - noise
    return max(noise / spread, 1e-3) if spread > 0 else np.inf
