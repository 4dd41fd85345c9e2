"""Learn from labels of which some may be wild: set slips aside, and rein in what else is far."""

import numpy as np

from sourcewise.auto.errors.posterior import Posterior
from sourcewise.core.moments import Array, Mask

REIN = 2.5
"""The most deviations of the noise that an error counts for, among ten labels."""
MAJORITY = 3
"""The fewest labels that can outvote the model."""
ALONE = 0.5
"""How much sooner fewer than that are doubted."""
NORMAL_MEDIAN = 0.6745
"""Of the size of a standard normal error."""


def taught(
    before: Posterior, columns: Array, errors: Array, doubted: int = 0
) -> tuple[Posterior, Mask]:
    """The posterior with these rows too, and which of them were set aside.

    `doubted` is the sum of the `sides` of those set aside since any was learnt from. Labels that
    come one by one can so outvote the model too.
    """
    aside = slips(before, columns, errors)
    aside &= not (aside.all() and abs(doubted + sides(before, columns, errors)) >= MAJORITY)
    columns, errors = columns[~aside], errors[~aside]
    after = before.seeing(columns, errors)
    left, limit = errors - columns @ after.coefficients, REIN * after.noise**0.5 * slack(after.rows)
    excess = left - left.clip(-limit, limit)
    return before.seeing(columns, errors - excess) if excess.any() else after, aside


def sides(before: Posterior, columns: Array, errors: Array) -> int:
    """How many more of these labels lie above their predictions than below."""
    return int(np.sign(errors - columns @ before.coefficients).sum())


def slack(labels: int) -> float:
    """The more labels there are, the less one can harm. Limits widen, and their bias fades."""
    return float(max(labels / 10, 1) ** 0.25)


def slips(before: Posterior, columns: Array, errors: Array) -> Mask:
    """The rows that are far from the others, and that the others do not explain either."""
    shift, left = columns[:, 0], errors - columns @ before.coefficients
    if len(errors) < MAJORITY:
        scale = ALONE * np.sqrt([before.mse(1, row[None]) for row in columns])
    else:
        left = left - shift * np.median(left / shift)
        scale = max(np.median(np.abs(left)) / NORMAL_MEDIAN, np.sqrt(before.noise))
    limit = before.prior.wild * scale * slack(before.rows + len(errors))
    far, aside = np.where(np.abs(left) > limit, np.abs(left), 0), np.zeros(len(errors), bool)
    while far.any():
        worst = np.flatnonzero(far > far.max() / 2)
        after = before.seeing(columns[~aside], errors[~aside])
        unexplained = np.abs(after.left_out(columns[worst], errors[worst])) / far[worst]
        aside[worst], far[worst] = np.median(unexplained) > 0.5, 0
    return aside
