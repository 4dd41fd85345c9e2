"""Ridge regression from moments."""

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array, Moments


def ridge(moments: Moments, ridge_penalty: float | Array) -> tuple[Array, Array]:
    """The coefficients and intercept that minimise E(y - xβ - intercept)² + λ‖β‖² (eq 9).

    The intercept is not penalised. Stacked moments give stacked fits.
    """
    return ridge_towards(moments, np.asarray(ridge_penalty)[..., None], 0.0)


def ridge_towards(moments: Moments, penalties: Array, anchor: Array | float) -> tuple[Array, Array]:
    """Minimise E(y - xβ - intercept)² + Σ λ_j (β_j - anchor_j)², with a λ for each feature."""
    gram, cross = moments.covariance[..., :-1, :-1], moments.covariance[..., :-1, -1]
    normal = gram + penalties[..., None] * np.eye(gram.shape[-1])
    right = (cross + penalties * anchor)[..., None]
    coefficients = np.linalg.solve(normal, right)[..., 0].astype(float)
    return coefficients, intercept_of(moments.mean, coefficients)


def intercept_of(mean: Array, coefficients: Array) -> Array:
    """The intercept that takes a fit through `mean`, the mean of (x, y)."""
    return mean[..., -1] - (mean[..., :-1] * coefficients).sum(axis=-1)


def leading(coefficients: Array, count: int = 32) -> NDArray[np.intp]:
    """The positions of the largest coefficients, in the features' order."""
    return np.sort(np.argsort(-np.abs(coefficients), kind="stable")[:count])
