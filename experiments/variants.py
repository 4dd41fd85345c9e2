"""The ridge model of `auto` with one part taken out, to show what that part earns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np

from sourcewise.auto import method
from sourcewise.auto.gate.screen import Screening, keep_all, screen
from sourcewise.auto.learners.candidates import CANDIDATES, Candidate
from sourcewise.auto.recipe import Recipe
from sourcewise.core.moments import Array, Mask
from sourcewise.core.pool import Pool
from sourcewise.core.settings import Settings
from sourcewise.prepare.arrays import job_of
from sourcewise.run import pipeline
from sourcewise.sketch.scanner import Scanner

FULL = Recipe.of("ridge")


class VariantRegressor:
    def __init__(self, name: str) -> None:
        self.recipe = VARIANTS[name]

    def fit(self, X: Any, y: Any, groups: Any, X_target: Any) -> Self:
        settings, (job, _) = Settings(model="ridge"), job_of(X, y, groups, X_target)
        scanner = Scanner.in_memory(job.sources, settings.most_sources)
        self.result = pipeline.run(
            job, settings, scanner, method=partial(method.run, recipe=self.recipe)
        )
        return self

    def predict(self, X: Any) -> Array:
        return self.result.predict(X)


def only(wanted: Callable[[Candidate], bool]) -> Recipe:
    return replace(FULL, candidates=tuple(filter(wanted, CANDIDATES)))


def undiscounted(pool: Pool, own: Mask) -> Screening:
    screening = screen(pool, own)
    return replace(screening, sources=screening.sources.assign(discount=1.0))


def winner(products: Array, importance: Array, prior: Array, spread: float) -> Array:
    losses = importance @ np.log(np.einsum("jaa->ja", products))
    return np.eye(len(losses))[losses.argmin()]


VARIANTS = {
    "full": FULL,
    "no_curves": only(lambda candidate: not candidate.anchored),
    "no_matching": only(lambda candidate: candidate.mixture == "pooled"),
    "no_extrapolation": only(lambda candidate: candidate.mixture != "extrapolated"),
    "no_own_levels": replace(FULL, candidates=tuple(replace(c, mixed=False) for c in CANDIDATES)),
    "no_doubt": replace(FULL, gate=undiscounted),
    "no_gate": replace(FULL, gate=keep_all),
    "no_backtest": replace(FULL, combine=lambda products, importance, prior, spread: prior),
    "no_blend": replace(FULL, combine=winner),
}
