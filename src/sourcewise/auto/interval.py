"""Predict the target's MSE from the stand-ins' nested backtest errors."""

import numpy as np
from scipy.special import digamma, ndtri, stdtrit

from sourcewise.auto.likeness import distances
from sourcewise.core.moments import Array

LEVEL = 0.9
SPREADS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
"""The deviations of log MSE between tables that are considered."""
USUAL_SPREAD = 0.8
"""The mean of their exponential prior."""
EXPLAINED = (0.0, 0.5, 0.8, 0.95)
"""The shares of that variance which the features may explain."""
SAMPLING = (2.0, 6.0, 18.0)
"""The variances of a log MSE, times its rows: 2 for independent normal errors, more for others."""
DRIFT = 0.15
"""A deviation of log MSE that no backtest can show."""
LATER = 0.2
"""The same for a target that is later than the sources."""
UNSEEN = 0.5
"""The same when one source is all there is to learn from."""
WIDEST = 20.0


def similarity(gram: Array) -> Array:
    """Tables have like errors if their features are alike.

    The last term lets a table far from the centre differ in a way of its own.
    """
    remote = np.diag(np.sqrt(gram.diagonal().clip(0.5)))
    return (gram + np.exp(-distances(gram) / 2) + remote) / 3


def predict_mse(
    risks: Array, rows: Array, kernel: Array, families: int, later: bool
) -> tuple[float, tuple[float, float]]:
    """The median and a 90% interval, by a Gaussian process on log MSE with an unknown level.

    `rows` and `kernel` cover the stand-ins and then the target. The process's three settings are
    averaged over by their likelihood.
    """
    chance = digamma(rows / 2) - np.log(rows / 2)  # the log of a mean of few squares runs low
    logs = np.log(risks) - chance[:-1]
    grids = np.meshgrid(SPREADS, EXPLAINED, SAMPLING)
    spread, explained, sampling = (grid.reshape(-1, 1, 1) for grid in grids)
    between = spread**2 * (explained * kernel + (1 - explained) * np.eye(len(kernel)))
    root = np.linalg.cholesky(
        between + sampling * np.diag(1 / rows + 1e-9 * kernel.diagonal()) + 100
    )
    white = np.linalg.solve(root[:, :-1, :-1], logs - logs.mean())
    diagonal = np.einsum("gii->gi", root)
    likelihood = -np.vecdot(white, white) / 2 - np.log(diagonal[:, :-1]).sum(axis=1)
    likelihood -= spread.ravel() / USUAL_SPREAD
    posterior = np.exp(likelihood - likelihood.max())
    posterior /= posterior.sum()
    means = np.vecdot(root[:, -1, :-1], white)
    mean = posterior @ means
    drift = UNSEEN if families == 1 else LATER if later else DRIFT
    variance = posterior @ (diagonal[:, -1] ** 2 + (means - mean) ** 2) + drift**2
    half = stdtrit(max(2 * families, 4), (1 + LEVEL) / 2) * np.sqrt(variance)
    lean = tail_shift(logs) * np.sqrt(variance)
    ends = np.clip([mean - half + lean, mean, mean + half + lean], -WIDEST, WIDEST)
    low, middle, high = np.exp(logs.mean() + chance[-1] + ends).tolist()
    return middle, (low, high)


def tail_shift(logs: Array) -> float:
    """How far skew moves both ends, in deviations (Cornish and Fisher), shrunk for few values."""
    centred = logs - logs.mean()
    skew = np.mean(centred**3) / (centred.std() ** 3 + 1e-12)
    return float(
        np.clip(skew, -2, 2) * len(logs) / (len(logs) + 5) * (ndtri((1 + LEVEL) / 2) ** 2 - 1) / 6
    )
