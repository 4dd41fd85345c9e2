"""How far the rows of a source that passed are discounted.

Sound and spoiled sources seldom separate exactly, so no decision hangs on the threshold alone.
"""

import numpy as np
from scipy.special import ndtri

from sourcewise.auto.gate.consensus import Fits
from sourcewise.auto.gate.verdict import Verdict
from sourcewise.core.moments import Array, Mask

AT_THRESHOLD = 10.0
STEEPNESS = 8
NOISE_POWER = 1.5
"""Above 1, which is weighting by precision, for unusual noise also suggests a fault."""
DWARFED = 4
"""By how many times their noise the sources must usually miss each other, to count as noise."""
LONG_TAIL = 1.5
"""How much further above the median than below it the sources' levels reach, if they multiply."""
GROWING = 0.3
"""The least rise of log variance, for a deviation in the levels' ranks, if they multiply."""


def discount(fits: Fits, verdict: Verdict) -> Array:
    """For a score near the threshold, and for noise that the source's level does not explain.

    Noise often grows with the label, so plain weighting by precision would favour small labels.
    Where levels multiply, the highest sources are odd by nature and hold much of the mean, so that
    to discount them at all would bias every prediction low. Where sources differ by far more than
    their noise, a quiet one says no more of a new source than a noisy one does.
    """
    levels, noise, passed = fits.pool.moments.mean[:, -1], np.log(fits.noise), verdict.passed
    growth, ranks = noise_trend(levels, noise, passed)
    excess = noise - growth * ranks
    excess -= np.median(excess[passed]) + np.sqrt(2 / fits.pool.rows)
    between = max(np.median(verdict.departure.risk) / np.median(fits.noise) - DWARFED, 0)
    excess = np.log((np.exp(excess.clip(0, 5)) + between) / (1 + between))
    doubt = 1 + AT_THRESHOLD * np.minimum(verdict.scores / verdict.threshold, 1) ** STEEPNESS
    low, middle, high = np.quantile(levels[passed], [0.1, 0.5, 0.9])
    multiply = low > 0 and growth > GROWING and high - middle > LONG_TAIL * (middle - low)
    return np.where(multiply & (levels > middle), 1, doubt * np.exp(NOISE_POWER * excess))


def noise_trend(levels: Array, noise: Array, passed: Mask) -> tuple[float, Array]:
    """The median slope of noise between the lower and the upper sources; and the levels' ranks."""
    order = np.flatnonzero(passed)[np.argsort(levels[passed], kind="stable")]
    lower, upper = order[: len(order) // 2], order[-(len(order) // 2) :]
    ranks = ndtri((levels[order].searchsorted(levels).clip(max=len(order) - 1) + 0.5) / len(order))
    slopes = (noise[upper] - noise[lower]) / (ranks[upper] - ranks[lower]).clip(0.1)
    return float(np.median(slopes)), ranks
