"""The mixed-shift gate (eq 14, 15). It sees features only, never a label."""

from collections.abc import Callable, Sequence

import numpy as np

from sourcewise.core.moments import Array, Mask

Gate = Callable[[Array, float, Mask], Mask]
"""From the scores G, the threshold τ and which sources are trusted, to which are kept."""

CAUSES = (
    "the distances disagree on how far it is from the target",
    "two estimates of its importance weights disagree",
    "a few of its rows hold most of the importance weight",
)


def distance_scales(distances: Array) -> Array:
    """Each column's median over the rows where it did not fail, kept clear of rounding noise."""
    medians = np.ma.median(np.ma.masked_invalid(distances), axis=0)
    return np.maximum(np.ma.filled(medians, 1.0), 1e-3)


def spread(scaled_distances: Array) -> Array:
    """V of eq 14: the standard deviation within each row, or infinity if a distance failed."""
    return np.where(
        np.isfinite(scaled_distances).all(axis=1),
        np.nan_to_num(scaled_distances, posinf=0).std(axis=1),
        np.inf,
    )


def disagreement(weights: Array, other_weights: Array) -> float:
    """U of eq 14: the mean gap between two estimates of the log ratio."""
    return float(np.abs(np.log(weights / other_weights)).mean())


def gate_score(diagnostics: Array, coefficients: Sequence[float]) -> Array:
    """G = a₁V + a₂U + a₃T (eq 14) for each row (V, U, T), or infinity if one of them failed."""
    finite = np.isfinite(diagnostics)
    scores = np.where(finite, diagnostics, 0) @ np.asarray(coefficients)
    return np.where(finite.all(axis=-1), scores, np.inf)


def calibrate(scores: Array, quantile: float) -> float:
    """τ from the scores that sources get when other sources stand in for the target.

    With no such score there is nothing to compare with, and τ is infinite.
    """
    scores = scores[np.isfinite(scores)]
    return float(np.quantile(scores, quantile)) if len(scores) else np.inf


def feasible(scores: Array, threshold: float) -> Mask:
    """The set F_τ of eq 15."""
    return np.isfinite(scores) & (scores <= threshold)


def decide(scores: Array, threshold: float, trusted: Mask) -> Mask:
    """Keep the feasible and the trusted sources. If there are none, keep the lowest score."""
    kept = feasible(scores, threshold) | trusted
    return kept if kept.any() else scores == scores.min()


def reason(diagnostics: Array, coefficients: Sequence[float], threshold: float) -> str:
    """Why a source with these (V, U, T) was rejected: the largest term of eq 14."""
    if not np.isfinite(diagnostics).all():
        return "its distance to the target could not be computed"
    terms = diagnostics * np.asarray(coefficients)
    cause = CAUSES[terms.argmax()]
    return f"gate score {terms.sum():.3g} against a threshold of {threshold:.3g}: {cause}"
