"""Density ratios from parametric models. Both expect features of about unit scale."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import solve_triangular

from sourcewise.core.moments import Array, Moments

LogRatio = Callable[[Array], Array]
"""From rows to log(p_target / p_source), up to a constant."""

NEWTON_STEPS = 100


def logistic(source: Array, target: Array) -> LogRatio:
    """The log odds of being a target row, from a converged logistic regression."""
    margins = np.empty((source.shape[1] + 1, len(source) + len(target)))
    margins[0, : len(source)], margins[1:, : len(source)] = -1, -source.T
    margins[0, len(source) :], margins[1:, len(source) :] = 1, target.T
    start = np.zeros(len(margins))
    start[0] = np.log(len(target) / len(source))
    slopes = minimise_log_loss(margins, start)[1:]
    return lambda X: X @ slopes


def minimise_log_loss(margins: Array, start: Array) -> Array:
    """Damped Newton steps on Σ log(1 + exp(-θ·column)) + ‖θ[1:]‖²/2.

    The penalty, which is scikit-learn's default, keeps θ finite when the samples do not overlap.
    """
    penalty = np.eye(len(start))
    penalty[0, 0] = 0

    def evaluate(theta: Array) -> tuple[float, Array]:
        margin = theta @ margins
        losses = np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0)
        return losses.sum() + theta[1:] @ theta[1:] / 2, np.exp(-losses)

    theta = start
    loss, right = evaluate(theta)
    for _ in range(NEWTON_STEPS):
        gradient = penalty @ theta - margins @ (1 - right)
        hessian = (margins * (right * (1 - right))) @ margins.T + penalty
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-4:  # the error after one more step is about the square of this
            return theta - step
        while (trial := evaluate(theta - step))[0] > loss:
            step /= 2
        theta, (loss, right) = theta - step, trial
    return theta


def gaussian(source: Array, target: Array) -> LogRatio:
    """The log ratio of two fitted normal densities."""
    of_target, of_source = normal_log_density(target), normal_log_density(source)
    return lambda X: of_target(X) - of_source(X)


def normal_log_density(rows: Array) -> Callable[[Array], Array]:
    """The log density, up to a constant, of a normal fit with a shrunk covariance."""
    moments = Moments.of(rows)
    root = np.linalg.cholesky(shrink(moments.covariance, len(rows)))
    whiten = solve_triangular(root, np.eye(len(root)), lower=True, check_finite=False).T

    def log_density(X: Array) -> Array:
        white = (X - moments.mean) @ whiten
        return -np.einsum("ij,ij->i", white, white) / 2

    return log_density


def shrink(covariance: Array, rows: int) -> Array:
    """Shrink the correlations by their share of sampling noise, and add a row of unit variance.

    The result is positive definite even for one row, or for constant or duplicate columns.
    """
    covariance = (rows * covariance + np.eye(len(covariance))) / (rows + 1)
    variances = np.diag(covariance)
    pairs = len(variances) * (len(variances) - 1)
    signal = (covariance**2 / np.outer(variances, variances)).sum() - len(variances)
    share = pairs / (rows * signal) if rows * signal > pairs > 0 else 1.0
    return (1 - share) * covariance + share * np.diag(variances)
