"""Features on which the target lies far beyond every source."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sourcewise.auto.likeness import deviation
from sourcewise.core.pool import Pool
from sourcewise.core.ridge import ridge_towards

FAR = 8.0
"""In the pooled sources' deviations."""
SURE = 4.0
"""In standard errors."""


def beyond_reach(pool: Pool) -> tuple[list[str], list[str]]:
    """The keys of the numbers that are out of reach, and of those of them with no clear effect."""
    far = out_of_reach(pool)
    muted = far & unsure(pool) if far.any() else far
    return list(compress(pool.numbers, far)), list(compress(pool.numbers, muted))


def out_of_reach(pool: Pool) -> NDArray[np.bool_]:
    gap = pool.target.moments.mean - pool.pooled.mean[:-1]
    return np.abs(gap) > FAR * deviation(pool.pooled)


def unsure(pool: Pool) -> NDArray[np.bool_]:
    """The features whose slope within sources may be noise, which extrapolation would magnify."""
    rows = pool.distinct_rows.sum()
    within = pool.moments.within(pool.distinct_rows / rows)
    penalties = deviation(pool.pooled) ** 2 / rows
    slopes, intercept = ridge_towards(within, penalties, 0.0)
    gram = within.covariance[:-1, :-1]
    inverse = np.linalg.inv(gram + np.diag(penalties))
    variances = np.vecdot(inverse @ gram, inverse) * within.risk(slopes, intercept) / rows
    return (slopes**2 < SURE**2 * variances) | (gram.diagonal() < penalties)
