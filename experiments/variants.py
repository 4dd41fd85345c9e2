"""`auto` with one part taken out, to show what that part earns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sourcewise.auto import method as auto
from sourcewise.auto.backtest import Choices
from sourcewise.auto.candidates import CANDIDATES, Candidate, Straight
from sourcewise.auto.gate.consensus import Fits
from sourcewise.core.moments import Array
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Selection
from sourcewise.core.settings import Settings
from sourcewise.prepare.arrays import job_of
from sourcewise.run import pipeline
from sourcewise.sketch.scanner import Scanner


@dataclass(frozen=True)
class Variant:
    """A method for the product's pipeline."""

    choices: Choices = auto.ALL_CHOICES
    gate: bool = True
    variance: Callable[[Pool], Array | float] | None = None

    def diagnose(self, pool: Pool, settings: Settings) -> auto.Diagnosis:
        found = auto.diagnose(pool, settings) if self.gate else auto.ungated(Fits(pool))
        if self.variance is None:
            return found
        return replace(found, sources=found.sources.assign(variance=self.variance(pool)))

    def mix(self, pool: Pool, diagnosis: auto.Diagnosis, settings: Settings) -> auto.Mixture:
        return auto.mix(pool, diagnosis, settings, self.choices)

    def fit(self, *arguments: Any) -> Selection:
        return auto.fit(*arguments)


class VariantRegressor:
    def __init__(self, name: str) -> None:
        self.variant = VARIANTS[name]

    def fit(self, X: Any, y: Any, groups: Any, X_target: Any) -> Self:
        settings, (job, _) = Settings(), job_of(X, y, groups, X_target)
        scanner = Scanner.in_memory(job.sources, settings.shortlist)
        self.result = pipeline.run(job, settings, scanner, method=self.variant)
        return self

    def predict(self, X: Any) -> Array:
        return self.result.predict(X)


def only(wanted: Callable[[Candidate], bool]) -> Variant:
    return Variant(Choices(tuple(filter(wanted, CANDIDATES))))


def evenly(products: Array, importance: Array) -> Array:
    return np.full(products.shape[1], 1 / products.shape[1])


def winner(products: Array, importance: Array) -> Array:
    losses = importance @ np.log(np.einsum("jaa->ja", products))
    return np.eye(len(losses))[losses.argmin()]


VARIANTS = {
    "full": Variant(),
    "no_curves": only(lambda candidate: isinstance(candidate, Straight)),
    "no_matching": only(lambda candidate: candidate.mixture in ("pooled", "precise")),
    "no_extrapolation": only(lambda candidate: candidate.mixture != "extrapolated"),
    "no_precision": Variant(variance=lambda pool: 1.0),
    "no_doubt": Variant(variance=lambda pool: Fits(pool).noise),
    "no_gate": Variant(gate=False),
    "no_ratios": Variant(Choices(powers=())),
    "no_backtest": Variant(Choices(combine=evenly)),
    "no_blend": Variant(Choices(combine=winner)),
}
