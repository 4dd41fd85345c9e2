"""The ridge fits, from plain pooling to the nearest sources alone. All are solved from moments."""

from dataclasses import dataclass

import numpy as np

from sourcewise.auto.quadratic import extrapolated, matched, matching_objective
from sourcewise.core.moments import Array, Index, Mask

STABILITY_WEIGHT = 0.2
"""ρ, for ESS measured in parts of average size."""


@dataclass(frozen=True)
class Candidate:
    """A fit of one mixture of the parts."""

    name: str
    mixture: str
    penalty: tuple[float, float]
    """On (features, curves), in rows: λ is this over the mixture's ESS. Infinity fixes them."""
    anchored: bool
    """Whether the penalty holds it towards the fit that all parts share, or towards zero."""
    prior: float = 1.0
    mixed: bool = True
    """Whether it allows for each part having a level of its own."""


FIXED = np.inf
MEAN = Candidate("mean", "pooled", (FIXED, FIXED), anchored=False, prior=0.0)
"""For features that say little of a new source. A known group has a better one of its own."""
CANDIDATES = (
    Candidate("pooled ridge", "pooled", (0.01, FIXED), anchored=False, mixed=False),
    Candidate("shrunk ridge", "pooled", (300, FIXED), anchored=False),
    Candidate("matched ridge", "matched", (1, FIXED), anchored=False),
    Candidate("extrapolated level", "extrapolated", (FIXED, FIXED), anchored=True, prior=2.0),
    Candidate("pooled curves", "pooled", (0.1, 1), anchored=True),
    Candidate("matched curves", "matched", (3, 30), anchored=True, prior=2.0),
    MEAN,
)
"""The first is the yardstick for the others."""


def mixtures(gram: Array, worth: Array, stand_ins: Index, allowed: Mask) -> dict[str, Array]:
    """Each kind of mixture, with a row for each stand-in and then one for the target."""
    objectives = [
        matching_objective(gram, target, worth / worth.mean(), STABILITY_WEIGHT)
        for target in [*stand_ins, len(worth)]
    ]
    kinds = {
        "pooled": allowed * worth,
        "matched": np.array(list(map(matched, objectives, allowed))),
        "extrapolated": np.array(list(map(extrapolated, objectives, allowed))),
    }
    return {name: weights / weights.sum(axis=1, keepdims=True) for name, weights in kinds.items()}
