"""Make a prediction of a label of 0 or 1 a probability, which is never quite certain."""

import numpy as np

from sourcewise.core.moments import Array

SOFTNESSES = np.geomspace(1e-3, 0.3, 18)
SUREST = 1e-6


def is_binary(y: Array) -> bool:
    return bool(np.ptp(y) and ((y == 0) | (y == 1)).all())


def softened(predictions: Array, softness: float) -> Array:
    """Within 0 and 1, as a clip would give, but with its two corners rounded."""
    above, beyond = (np.logaddexp(0, (predictions - end) / softness) for end in (0, 1))
    return (softness * (above - beyond)).clip(SUREST, 1 - SUREST)


def best_softness(held_out: Array, y: Array, weights: Array | float) -> float:
    """By the log loss, which unlike the Brier score minds a certainty that is wrong."""
    chances = np.array([softened(held_out, softness) for softness in SOFTNESSES])
    losses = -np.log(np.where(y > 0, chances, 1 - chances)) * weights
    return float(SOFTNESSES[losses.sum(axis=1).argmin()])
