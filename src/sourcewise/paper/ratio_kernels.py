"""Density ratios as sums of Gaussian kernels on target rows, with a held-out bandwidth."""

from collections.abc import Callable

import numpy as np

from sourcewise.core.moments import Array
from sourcewise.core.stability import squared_distances
from sourcewise.paper.distances import median_distance
from sourcewise.paper.folds import splits
from sourcewise.paper.ratio_models import LogRatio

CENTRES = 100
BANDWIDTHS = (0.18, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4)
"""The candidates, as multiples of the median distance between rows."""
ULSIF_PENALTIES = np.logspace(-3, 1, 9)
KLIEP_STEPS = 50
TINY = 1e-100

Solver = Callable[[Array, Array], Array]
"""From the kernel values of source and target rows to coefficients, a column a candidate."""
Loss = Callable[[Array, Array], Array]
"""From the ratios at held-out source and target rows to each candidate's loss."""


def ulsif(source: Array, target: Array) -> LogRatio:
    """Unconstrained least-squares importance fitting (Kanamori, Hido and Sugiyama, 2009)."""
    return kernel_ratio(source, target, ulsif_coefficients, squared_loss)


def kliep(source: Array, target: Array) -> LogRatio:
    """Kullback-Leibler importance estimation (Sugiyama and others, 2007)."""
    return kernel_ratio(source, target, kliep_coefficients, likelihood_loss)


def ulsif_coefficients(source: Array, target: Array) -> Array:
    """Minimise E_source w²/2 - E_target w + λ‖a‖²/2 for each λ, and drop negative entries."""
    values, vectors = np.linalg.eigh(source.T @ source / len(source))
    rotated = target.mean(axis=0) @ vectors
    return np.maximum(vectors @ (rotated[:, None] / (values[:, None] + ULSIF_PENALTIES)), TINY)


def kliep_coefficients(source: Array, target: Array) -> Array:
    """Raise E_target log w by EM steps, subject to E_source w = 1.

    Each kernel counts its own centre as one more source row, so that a kernel which no source row
    reaches cannot take an unbounded coefficient.
    """
    mass = (source.sum(axis=0) + 1) / (len(source) + 1)
    coefficients = 1 / (mass * len(mass))
    for _ in range(KLIEP_STEPS):
        coefficients *= (1 / (target @ coefficients + TINY)) @ target / (len(target) * mass)
    return coefficients[:, None]


def squared_loss(source: Array, target: Array) -> Array:
    """The squared error of the ratio, up to a constant, once it is scaled to mean 1."""
    scale = source.mean(axis=0) + 1 / len(source)
    return ((source / scale) ** 2).mean(axis=0) / 2 - target.mean(axis=0) / scale


def likelihood_loss(source: Array, target: Array) -> Array:
    """The Kullback-Leibler error of the ratio, up to a constant, once it is scaled to mean 1."""
    return np.log(source.mean(axis=0) + 1 / len(source)) - np.log(target + TINY).mean(axis=0)


def kernel_ratio(source: Array, target: Array, solve: Solver, loss: Loss) -> LogRatio:
    """Choose the bandwidth and the solver's candidate on held-out rows, then fit on all rows."""
    source_train, source_held = splits(len(source))[0]
    target_train, target_held = splits(len(target))[0]
    centres = target[target_train[:CENTRES]]
    scale = 2 * median_distance(np.vstack([source[:CENTRES], centres])) ** 2
    to_source, to_target = (squared_distances(X, centres) / scale for X in (source, target))

    def kernels(bandwidth: float) -> tuple[Array, Array]:
        return np.exp(to_source / -(bandwidth**2)), np.exp(to_target / -(bandwidth**2))

    def held_out_losses(at_source: Array, at_target: Array) -> Array:
        fitted = solve(at_source[source_train], at_target[target_train])
        return loss(at_source[source_held] @ fitted, at_target[target_held] @ fitted)

    losses = np.array([held_out_losses(*kernels(bandwidth)) for bandwidth in BANDWIDTHS])
    width, candidate = np.unravel_index(losses.round(9).argmin(), losses.shape)
    coefficients = solve(*kernels(BANDWIDTHS[width]))[:, candidate]
    rate = -1 / (scale * BANDWIDTHS[width] ** 2)

    def log_ratio(X: Array) -> Array:
        exponents = rate * squared_distances(X, centres)
        nearest = exponents.max(axis=1)
        return nearest + np.log(np.exp(exponents - nearest[:, None]) @ coefficients + TINY)

    return log_ratio
