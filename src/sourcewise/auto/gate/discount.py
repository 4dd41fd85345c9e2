"""How far the rows of a source that passed are discounted.

Sound and spoiled sources seldom separate exactly, so no decision hangs on the threshold alone.
"""

import numpy as np
from scipy.special import ndtri

from sourcewise.auto.gate.consensus import Fits
from sourcewise.auto.gate.verdict import Verdict
from sourcewise.core.moments import Array

AT_THRESHOLD = 10.0
STEEPNESS = 8
NOISE_POWER = 1.5
"""Above 1, which is weighting by precision, for unusual noise also suggests a fault."""
LONG_TAIL = 1.5
"""How much further above the median than below it the sources' levels reach, if they multiply."""


def discount(fits: Fits, verdict: Verdict) -> Array:
    """For a score near the threshold, and for unusual noise.

    Where levels have a long upper tail, the highest sources are odd and noisy by nature and hold
    much of the mean, so that to discount them would bias every prediction low.
    """
    levels = fits.pool.moments.mean[:, -1]
    doubt = 1 + AT_THRESHOLD * np.minimum(verdict.scores / verdict.threshold, 1) ** STEEPNESS
    low, middle, high = np.quantile(levels[verdict.passed], [0.1, 0.5, 0.9])
    in_tail = (levels > middle) & (high - middle > LONG_TAIL * (middle - low))
    return np.where(in_tail, 1, doubt * noisiness(fits, verdict))


def noisiness(fits: Fits, verdict: Verdict) -> Array:
    """From the noise that a source's level does not explain.

    Noise often grows with the label, so plain weighting by precision would favour small labels.
    That trend is the median slope between the lower and the upper half of the sources that passed.
    """
    levels, noise = fits.pool.moments.mean[:, -1], np.log(fits.noise)
    order = np.flatnonzero(verdict.passed)[np.argsort(levels[verdict.passed], kind="stable")]
    lower, upper = order[: len(order) // 2], order[-(len(order) // 2) :]
    places = levels[order].searchsorted(levels).clip(max=len(order) - 1)
    ranks = ndtri((places + 0.5) / len(order))
    slope = np.median((noise[upper] - noise[lower]) / (ranks[upper] - ranks[lower]).clip(0.1))
    excess = noise - slope * ranks
    beyond_chance = excess - np.median(excess[order]) - np.sqrt(2 / fits.pool.rows)
    return np.exp(NOISE_POWER * beyond_chance.clip(0, 5))
