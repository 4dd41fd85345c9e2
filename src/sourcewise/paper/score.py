"""The composite score J that ranks the sources (eq 6)."""

import numpy as np

from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import ridge
from sourcewise.paper.folds import splits


def cross_validated_mse(X: Array, y: Array, weights: Array, ridge_penalty: float) -> float:
    """A of eq 6: the weighted mean of the held-out squared errors of the weighted ridge."""
    rows, errors = np.column_stack([X, y]), np.empty(len(y))
    for train, held in splits(len(y)):
        coefficients, intercept = ridge(Moments.of(rows[train], weights[train]), ridge_penalty)
        errors[held] = y[held] - X[held] @ coefficients - intercept
    return float(weights @ errors**2 / weights.sum())


def ess_penalty(ess: float, rows: int, coverage: float) -> float:
    """C of eq 6: 1 - ESS/n, with the ESS counted only for the share of the target that is covered.

    Far from the target an estimated ratio flattens out, and ESS alone would look ideal.
    """
    return max(1 - coverage * ess / rows, 0)


def risk_unit(errors: Array, label_variances: Array) -> float:
    """The typical source's A. Risks are divided by it, so the label's units do not matter."""
    for unit in (np.median(errors), errors.max()):
        if unit > 1e-12 * np.median(label_variances) and label_variances.any():
            return float(unit)
    return float(label_variances.max()) or 1.0


def adaptive_factor(ess: Array, condition: Array) -> Array:
    """What multiplies γ for a source with few effective rows or poor conditioning."""
    return 1 + 0.8 * np.maximum(200 / ess - 1, 0) + 0.25 * np.log1p(condition / 120)


def composite_score(
    risk: Array,
    uncertainty: Array,
    ess_penalty: Array,
    log_condition: Array,
    uncertainty_weight: float,
    ess_weight: float,
    conditioning_weight: float | Array,
) -> Array:
    """J = A + αB + βC + γD (eq 6). Lower is better."""
    penalties = uncertainty_weight * uncertainty + ess_weight * ess_penalty
    return risk + penalties + conditioning_weight * log_condition


def rank(scores: Array) -> Array:
    """1 for the lowest score. Equal scores share a rank, and a failed score comes last."""
    scores = np.where(np.isnan(scores), np.inf, scores)
    return np.searchsorted(np.sort(scores), scores).astype(float) + 1
