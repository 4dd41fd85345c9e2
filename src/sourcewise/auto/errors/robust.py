"""Learn from labels of which some may be wild: set slips aside, and rein in what else is far."""

import numpy as np

from sourcewise.auto.errors.posterior import Posterior
from sourcewise.core.moments import Array, Mask

REIN = 2.5
"""The most deviations of the noise that an error counts for, among ten labels."""
MAJORITY = 3
"""The fewest labels that can outvote the model."""
NORMAL_MEDIAN = 0.6745
"""Of the size of a standard normal error."""


def taught(before: Posterior, columns: Array, errors: Array) -> tuple[Posterior, Mask]:
    """The posterior with these rows too, and which of them were set aside."""
    aside = slips(before, columns, errors)
    columns, errors = columns[~aside], errors[~aside]
    after = before.seeing(columns, errors)
    left, limit = errors - columns @ after.coefficients, REIN * after.noise**0.5 * slack(after.rows)
    excess = left - left.clip(-limit, limit)
    return before.seeing(columns, errors - excess) if excess.any() else after, aside


def slack(labels: int) -> float:
    """The more labels there are, the less one can harm. Limits widen, and their bias fades."""
    return float(max(labels / 10, 1) ** 0.25)


def slips(before: Posterior, columns: Array, errors: Array) -> Mask:
    """The rows that are far from the others, and that the others do not explain either."""
    shift, left = columns[:, 0], errors - columns @ before.coefficients
    if len(errors) < MAJORITY:
        scale = np.sqrt(before.mse(1, columns))
    else:
        left = left - shift * np.median(left / shift)
        scale = max(np.median(np.abs(left)) / NORMAL_MEDIAN, np.sqrt(before.noise))
    limit = before.prior.wild * scale * slack(before.rows + len(errors))
    far, aside = np.where(np.abs(left) > limit, np.abs(left), 0), np.zeros(len(errors), bool)
    while far.any():
        worst = np.flatnonzero(far > far.max() / 2)
        after = before.seeing(columns[~aside], errors[~aside])
        X = columns[worst]
        leverage = np.vecdot(X @ after.covariance, X)
        left_out = (errors[worst] - X @ after.coefficients) / (1 - leverage).clip(1e-12)
        aside[worst], far[worst] = np.abs(left_out) > far[worst] / 2, 0
    return aside
