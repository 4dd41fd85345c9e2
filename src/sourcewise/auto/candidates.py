"""The fits that the backtest compares, from plain pooling to the nearest sources alone."""

from dataclasses import dataclass

import numpy as np

from sourcewise.auto.design import Design
from sourcewise.auto.panel import Panel
from sourcewise.auto.quadratic import extrapolated, matched, matching_objective
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import intercept_of, ridge_towards

STABILITY_WEIGHT = 0.2
"""ρ, for ESS measured in sources of average size and precision."""
SHARED_PENALTY = (0.1, 100.0)
"""Of the fit that all sources share, on (features, curves), in rows."""


@dataclass(frozen=True)
class Straight:
    """A linear ridge fit of the mixture, on all of its sources' rows."""

    mixture: str
    penalty: float
    """In rows: λ is this over the mixture's ESS."""


@dataclass(frozen=True)
class Level:
    """The slopes and curves that all sources share, moved to the mixture's level."""

    mixture: str


@dataclass(frozen=True)
class Refit:
    """A fit of the mixture, held towards the shared one by penalties on (features, curves)."""

    mixture: str
    penalty: tuple[float, float]


Candidate = Straight | Level | Refit
CANDIDATES: tuple[Candidate, ...] = (
    Straight("pooled", 0.01),
    Straight("precise", 0.01),
    Straight("precise", 300),
    Straight("matched", 1),
    Level("extrapolated"),
    Refit("precise", (0.1, 1)),
    Refit("matched", (3, 30)),
)
"""The first is the yardstick for the others."""


def mixtures(panel: Panel, gram: Array) -> dict[str, Array]:
    """Each kind of mixture, with a row for each stand-in and then one for the target."""
    rows = panel.parts.distinct_rows
    ess = effective_sizes(panel)
    targets = [*panel.stand_ins, len(rows)]
    objectives = [matching_objective(gram, target, ess, STABILITY_WEIGHT) for target in targets]
    kinds = {
        "pooled": panel.allowed * rows,
        "precise": panel.allowed * ess,
        "matched": np.array(list(map(matched, objectives, panel.allowed))),
        "extrapolated": np.array(list(map(extrapolated, objectives, panel.allowed))),
    }
    return {name: weights / weights.sum(axis=1, keepdims=True) for name, weights in kinds.items()}


def effective_sizes(panel: Panel) -> Array:
    return panel.ess / panel.parts.distinct_rows.mean()


def fit_candidates(
    design: Design, kinds: dict[str, Array], candidates: tuple[Candidate, ...]
) -> tuple[Array, Array]:
    """Coefficients (targets, candidates, columns) and intercepts (targets, candidates)."""
    parts, wide = design.panel.parts, design.moments
    features = len(parts.features)
    extra = wide.mean.shape[1] - 1 - features
    held = design.panel.distinct_held_rows

    def refit(
        moments: Moments, mixture: Array, penalty: tuple[float, float], anchor: Array | float
    ) -> tuple[Array, Array]:
        penalties = np.outer(mixture**2 @ (1 / held), np.repeat(penalty, [features, extra]))
        return ridge_towards(moments, penalties, anchor)

    shared, _ = refit(wide.within(kinds["precise"]), kinds["precise"], SHARED_PENALTY, 0.0)

    def fit(candidate: Candidate) -> tuple[Array, Array]:
        mixture = kinds[candidate.mixture]
        match candidate:
            case Straight(penalty=penalty):
                penalties = penalty * mixture**2 @ (1 / parts.distinct_rows[:, None])
                slopes, intercept = ridge_towards(parts.moments.mix(mixture), penalties, 0.0)
                return np.pad(slopes, [(0, 0), (0, extra)]), intercept
            case Level():
                return shared, intercept_of(mixture @ wide.mean, shared)
            case Refit():
                return refit(wide.mix(mixture), mixture, candidate.penalty, shared)

    coefficients, intercepts = zip(*map(fit, candidates), strict=True)
    return np.stack(coefficients, axis=1), np.stack(intercepts, axis=1)


def source_weights(kinds: dict[str, Array], candidate: Candidate) -> Array:
    """What a candidate owes to each part, with a row for each target.

    One that starts from the shared fit owes half to that fit's mixture and half to its own.
    """
    own = kinds[candidate.mixture].clip(0)
    own = own / own.sum(axis=1, keepdims=True)
    return own if isinstance(candidate, Straight) else (own + kinds["precise"]) / 2
