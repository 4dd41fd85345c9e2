"""What a model is made of. An ablation replaces one of these parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from sourcewise.auto.blend import Combiner, blend
from sourcewise.auto.gate.screen import Screening, screen
from sourcewise.auto.learners.candidates import CANDIDATES, Candidate
from sourcewise.auto.learners.learner import Learner
from sourcewise.auto.learners.regressor import Regressor
from sourcewise.auto.learners.trees import BoostedTrees
from sourcewise.core.moments import Mask
from sourcewise.core.pool import Pool

SMOOTH = BoostedTrees("smooth trees", starts=True, logarithm=False, centred=False, randomised=True)
SHARP = BoostedTrees("sharp trees", starts=False, logarithm=True, centred=True, randomised=False)
RELATIVE = BoostedTrees(
    "relative trees", starts=True, logarithm=True, centred=True, randomised=True
)
TREES = (SMOOTH, SHARP, RELATIVE)
"""They are unlike, so that their errors are too."""


@dataclass(frozen=True)
class Recipe:
    flexible: tuple[Learner, ...] = TREES
    """The learners beside ridge."""
    candidates: tuple[Candidate, ...] = CANDIDATES
    gate: Callable[[Pool, Mask], Screening] = screen
    combine: Combiner = blend

    @classmethod
    def of(cls, model: Any) -> Self:
        if not isinstance(model, str):
            return cls((Regressor(model),))
        return cls({"auto": TREES, "boosted": (SMOOTH,), "ridge": ()}[model])
