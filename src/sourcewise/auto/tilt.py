"""Importance weighting: correct the blend where, among the sources' rows, the target lies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sourcewise.auto.design import Design
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import ridge
from sourcewise.core.stability import effective_sample_size
from sourcewise.paper.ratio_models import gaussian
from sourcewise.paper.ratios import clip, normalise

POWERS = (0.5, 1.0)
CLIP_QUANTILE = 0.995
PENALTY = 10.0
FOLDS = 3
LEAST_UNITS = 6
LEAST_EVIDENCE = 1.5
"""In standard errors of the held-out gain."""
TRIALS = 8
TOLERATED_LOSS = 0.005


@dataclass(frozen=True)
class Blended:
    """A blend of the candidates for one target, and the weight that it gives each part."""

    coefficients: Array
    intercept: float
    weights: Array
    power: float = 0.0
    """To which the density ratios were raised."""


def backtested_tilt(
    design: Design, blends: list[Blended], features: NDArray[np.intp], powers: tuple[float, ...]
) -> Blended:
    """Tilt the last blend, the target's, unless tilting loses on the nearest stand-ins.

    Weighted validation alone is misled when sources differ in y given x. The backtest is not.
    """
    parts = design.panel.parts
    proposal = tilt(design, blends[-1], parts.target.X, features, powers)
    if not proposal.power:
        return proposal
    losses = []
    for j, blend in zip(design.panel.stand_ins[:TRIALS], blends, strict=False):
        tilted = tilt(design, blend, parts.sources[j].X, features, (proposal.power,), -np.inf)
        before, after = (
            design.moments[j].risk(b.coefficients, b.intercept) for b in (blend, tilted)
        )
        losses.append((after - before) / (max(before, after) or 1.0))
    return proposal if np.mean(losses) < TOLERATED_LOSS else blends[-1]


def tilt(
    design: Design,
    blend: Blended,
    target: Array,
    features: NDArray[np.intp],
    powers: tuple[float, ...],
    least_evidence: float = LEAST_EVIDENCE,
) -> Blended:
    """Add the weighted ridge fit of the residuals (eq 9), at the power that validates best."""
    X, part = design.sample[:, features], design.sample_parts
    residuals = design.residuals(blend.coefficients, blend.intercept)
    shares = (blend.weights / np.bincount(part))[part]
    evenly = np.searchsorted(np.cumsum(shares), np.linspace(0, 1, 2002)[1:-1])
    log_ratio = clip(gaussian(X[evenly], target[:, features])(X), CLIP_QUANTILE)
    families = design.panel.parts.families
    units = families[part] if families.max() + 1 >= LEAST_UNITS else np.arange(len(X)) % 12
    rows = np.column_stack([X, residuals])
    shares = shares + 1e-12
    weights = {power: shares * normalise(power * log_ratio) for power in (*powers, 1.0)}
    gains = {
        p: np.bincount(units, weights[1.0] * held_out_gain(rows, weights[p], units)) for p in powers
    }
    power = max(gains, key=lambda p: gains[p].sum(), default=0.0)
    if not power or not gains[power].sum() > least_evidence * (
        np.linalg.norm(gains[power]) + 1e-300
    ):
        return blend
    slopes, intercept = correction(rows, weights[power])
    coefficients = blend.coefficients.copy()
    coefficients[features] += slopes
    return Blended(coefficients, blend.intercept + float(intercept), blend.weights, power)


def correction(rows: Array, weights: Array) -> tuple[Array, Array]:
    return ridge(Moments.of(rows, weights), PENALTY / effective_sample_size(weights))


def held_out_gain(rows: Array, weights: Array, units: NDArray[np.intp]) -> Array:
    """How far each row's squared error falls under a correction that did not see its unit."""
    left = rows[:, -1].copy()
    for fold in range(FOLDS):
        held = units % FOLDS == fold
        slopes, intercept = correction(rows, weights * ~held)
        left[held] -= rows[held, :-1] @ slopes + intercept
    return rows[:, -1] ** 2 - left**2
