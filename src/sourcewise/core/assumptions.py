"""Which hypotheses of the guarantees held on the user's data."""

import numpy as np

from sourcewise.core.moments import Array, Mask
from sourcewise.core.selection import Assumption

LEAST_COVERAGE = 0.5
ROWS_PER_COEFFICIENT = 10
LARGEST_CONDITION = 1e4


def overlap(coverage: float) -> Assumption:
    """Eq 2 needs sources where the target is. `coverage` is from `stability.coverage`."""
    held = coverage >= LEAST_COVERAGE
    detail = f"{coverage:.0%} of the target's rows lie near rows that were trained on"
    if not held:
        detail += ": with so little overlap the model extrapolates, and its error may be far larger"
    return Assumption(name="overlap", held=held, value=coverage, detail=f"{detail}.")


def sample_size(ess: float, features: int) -> Assumption:
    """Whether the weighted rows are enough for the coefficients and the intercept."""
    needed = ROWS_PER_COEFFICIENT * (features + 1)
    held = ess >= needed
    detail = f"The weighted rows count as {ess:,.0f}, and {needed:,} are wanted"
    if not held:
        detail += ", so the coefficients are noisy"
    return Assumption(name="effective sample size", held=held, value=ess, detail=f"{detail}.")


def conditioning(condition: float) -> Assumption:
    """Lemma 4.2 makes the fit unique; a small condition number also makes it stable."""
    held = condition <= LARGEST_CONDITION
    detail = f"The fit's condition number is {condition:,.0f}"
    if not held:
        detail += ": some features nearly repeat others, so single coefficients mean little"
    return Assumption(name="conditioning", held=held, value=condition, detail=f"{detail}.")


def curvature() -> Assumption:
    """Theorem 4.3's linear rate needs a μ > 0, which eq 11 is not known to have."""
    detail = (
        "The mixture objective is not known to be convex: no step raised it, but neither a "
        "linear rate nor a global minimum is claimed."
    )
    return Assumption(name="curvature", held=False, value=None, detail=detail)


def gate_margin(scores: Array, kept: Mask, threshold: float) -> Assumption:
    """Whether τ separates the kept sources from the rejected ones, as in eq 16.

    Theorem 4.4 also needs the harmful sources to be those that score high, which no run can check.
    """
    highest_kept = scores[kept].max(initial=-np.inf)
    lowest_rejected = scores[~kept].min(initial=np.inf)
    held = bool(np.isfinite(threshold) and highest_kept <= threshold < lowest_rejected)
    margin = (threshold if np.isinf(lowest_rejected) else lowest_rejected) - highest_kept
    if np.isinf(threshold):
        detail = "There were too few independent sources to set the gate's threshold."
    elif not held:
        detail = f"The threshold {threshold:.3g} does not separate kept from rejected sources."
    elif np.isinf(lowest_rejected):
        detail = f"Every source with a gate score passed, by {margin:.3g} or more."
    else:
        detail = (
            f"The rejected sources score at least {margin:.3g} above the kept ones; "
            "that does not prove the kept ones harmless."
        )
    value = float(margin) if np.isfinite(margin) else None
    return Assumption(name="gate margin", held=held, value=value, detail=detail)
