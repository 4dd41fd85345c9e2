"""The audits as rows of the report: a claim for each module, and a step for each of its tests."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import ClassVar

from theory.audits import (
    test_algorithm,
    test_blend,
    test_coverage,
    test_descent,
    test_gate,
    test_held_out,
    test_invariance,
    test_lower_level,
    test_quadratic,
    test_record,
    test_regret,
    test_sketches,
    test_update,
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
        test_algorithm,
        "Algorithm 1",
        "2, 6, 9 to 12, 14, 15",
        "six shifted sources with a curved truth, of which one is far too widely spread",
        "paper.diagnose:diagnose paper.mix:mix paper.method:fit paper.shift_gate:calibrate "
        "paper.trade_off:best_threshold paper.fit:error_interval",
    ),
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
        "paper.bilevel:lower_level paper.bilevel:sensitivity paper.bilevel:UpperLevel.__call__ "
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
        test_quadratic,
        "Quadratics",
        "9, 11, 13",
        "more sources than the embedding has dimensions; random anchors",
        "auto.quadratic:matching_objective auto.quadratic:minimise_on_simplex "
        "core.ridge:ridge_towards",
    ),
    audited(
        test_blend,
        "Blend",
        "1",
        "up to 12 stand-ins and 9 fits; whole runs of the default",
        "auto.blend:blend auto.backtest:Backtest.risks auto.training:blended",
    ),
    audited(
        test_held_out,
        "Held-out predictions",
        "none",
        "a new source, a later one, known groups and a single source; 30 features; 300 levels",
        "auto.splits:split auto.learners.ridge:learn auto.learners.flexible:learn "
        "auto.learners.effects:outside_effects auto.blend:nested",
    ),
    audited(
        test_coverage,
        "Coverage",
        "none",
        "sources and a target that are drawn alike",
        "auto.errors.ranks:calibrate auto.errors.model:Errors.forecast auto.interval:predict_mse",
    ),
    audited(
        test_update,
        "Update",
        "none",
        "random priors; 1 to 30 labels",
        "auto.errors.posterior:Posterior.seeing",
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
