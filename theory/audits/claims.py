"""The audits as rows of the report: a claim for each module, and a step for each of its tests."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import ClassVar

from theory.audits import (
    test_auto,
    test_descent,
    test_gate,
    test_invariance,
    test_lower_level,
    test_record,
    test_regret,
    test_sketches,
    test_weights,
)
from theory.claim import Claim


@dataclass(frozen=True)
class Audit:
    """A property test. Its docstring says what it holds the product to."""

    method: ClassVar[str] = "Hypothesis"
    test: Callable[[], None]

    @property
    def title(self) -> str:
        return str(self.test.__doc__).rstrip(".")

    def check(self) -> list[str]:
        self.test()
        return [f"`{self.test.__name__}` passed."]


def audited(module: ModuleType, name: str, equation: str, inputs: str, covers: str) -> Claim:
    return Claim(
        name,
        str(module.__doc__).rstrip("."),
        equation,
        hypotheses=inputs,
        steps=[Audit(test) for key, test in vars(module).items() if key.startswith("test_")],
        assumed="The sampled inputs stand for the rest.",
        covers=covers.split(),
    )


AUDITS = [
    audited(
        test_weights,
        "Weights",
        "2",
        "normal rows, with and without overlap",
        "paper.ratios:estimate",
    ),
    audited(
        test_regret,
        "Regret",
        "6 to 8",
        "up to 50 sources, with planted terms and errors",
        "paper.score:composite_score paper.score:rank paper.mix:top_ranked",
    ),
    audited(
        test_lower_level,
        "Lower level",
        "9 to 11",
        "sources of unequal sizes, some with fewer rows than features; λ > 0",
        "paper.bilevel:lower_level paper.bilevel:sensitivity paper.bilevel:UpperLevel "
        "core.ridge:ridge",
    ),
    audited(
        test_descent,
        "Descent",
        "12, 13",
        "eq 11 on random sources; quadratics of known μ and L",
        "paper.simplex:project paper.simplex:descend",
    ),
    audited(
        test_gate,
        "Gate",
        "14 to 16",
        "planted envelopes, with scores that tie with τ",
        "paper.shift_gate:gate_score paper.shift_gate:feasible paper.shift_gate:decide",
    ),
    audited(
        test_sketches,
        "Sketches",
        "1",
        "random linear models, sources and mixtures",
        "core.moments:Moments.of core.moments:Moments.mix core.moments:Moments.risk "
        "sketch.sketch:moments",
    ),
    audited(
        test_auto,
        "Quadratic and blend",
        "1, 11, 13",
        "more sources than the embedding has dimensions; up to 9 models",
        "auto.quadratic:matching_objective auto.quadratic:minimise_on_simplex auto.blend:blend",
    ),
    audited(
        test_invariance,
        "Invariance",
        "Algorithm 1; assumption (ii)",
        "six short tables with a category, missing cells and one spoiled source; the default model",
        ":select :SourceSelectionRegressor.fit",
    ),
    audited(
        test_record,
        "Recorded assumptions",
        "assumptions (i), (iv); 13; 16",
        "small pools, with one hypothesis broken at a time",
        "core.assumptions:overlap core.assumptions:curvature",
    ),
]
