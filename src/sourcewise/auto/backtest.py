"""Let each source near the target play the target, and blend the fits that predict it best."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sourcewise.auto.blend import Combiner, blend, disagreement, nested_risks, restrained
from sourcewise.auto.candidates import (
    CANDIDATES,
    Candidate,
    fit_candidates,
    mixtures,
    source_weights,
)
from sourcewise.auto.design import shared_slopes, widen
from sourcewise.auto.likeness import likeness
from sourcewise.auto.panel import Panel
from sourcewise.auto.tilt import POWERS, Blended, backtested_tilt
from sourcewise.core.model import Model
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import leading
from sourcewise.core.stability import tail_share

REGIME_GAP = 100.0
"""The squared distance that is put between the target's regime and the other sources."""
HALF_RELIABLE_ROWS = 200
LEAST_VARIETY = 3
"""With fewer sources than this, the backtest shows little of how a fit travels between tables."""


@dataclass(frozen=True)
class Choices:
    """What the backtest chooses among, and how."""

    candidates: tuple[Candidate, ...] = CANDIDATES
    powers: tuple[float, ...] = POWERS
    combine: Combiner = blend


@dataclass(frozen=True)
class Backtest:
    """The blend for the target, and how the same procedure did on each stand-in."""

    model: Model
    weights: Array
    """Of the panel's parts."""
    power: float
    risks: Array
    """Nested, so that no stand-in is scored by a blend that it helped to choose."""
    relative_mse: float
    """Against the first candidate."""
    gram: Array
    """The likeness of the stand-ins and then the target."""
    disagreement: Array
    tail: float
    """The share of the squared error that the worst 1% of rows hold."""


def backtest(panel: Panel, choices: Choices, regressor: Any, seed: int) -> Backtest:
    stand_ins, slopes = panel.stand_ins, shared_slopes(panel)
    strongest = leading(slopes)
    gram = likeness(panel.parts, strongest)
    outside = np.append(~panel.in_regime, False)
    kinds = mixtures(panel, gram + REGIME_GAP * np.outer(outside, outside))
    design = widen(
        panel, slopes, (kinds["precise"][-1] + kinds["matched"][-1]) / 2, regressor, seed
    )
    coefficients, intercepts = fit_candidates(design, kinds, choices.candidates)

    played = Moments.stack([*(design.moments[j] for j in stand_ins), design.target])
    products = played.error_products(coefficients, intercepts)
    least_risk = resolution(played)
    products += least_risk * np.eye(len(choices.candidates))
    scored, importance = products[:-1], importance_of(panel)
    shares = choices.combine(scored, importance)
    risks = nested_risks(scored, importance, panel.unrelated_stand_ins, choices.combine)
    relative_mse = float(np.exp(np.average(np.log(risks / scored[:, 0, 0]), weights=importance)))
    if panel.independent_stand_ins < LEAST_VARIETY and panel.in_regime.all():
        shares = restrained(shares, products, max(1 - relative_mse, 0))

    weights = np.stack([source_weights(kinds, each) for each in choices.candidates], axis=1)
    blends = list(map(Blended, shares @ coefficients, intercepts @ shares, shares @ weights))
    final = backtested_tilt(design, blends, strongest, choices.powers)
    tables = np.append(stand_ins, -1)
    return Backtest(
        model=design.model(final.coefficients, float(final.intercept)),
        weights=final.weights,
        power=final.power,
        risks=risks,
        relative_mse=relative_mse,
        gram=gram[np.ix_(tables, tables)],
        disagreement=disagreement(products),
        tail=tail_share(design.residuals(final.coefficients, final.intercept) ** 2 + least_risk),
    )


def importance_of(panel: Panel) -> Array:
    """Nearer stand-ins count for more, and so do those with enough rows to be scored well."""
    rows = panel.distinct_held_rows[panel.stand_ins]
    reliability = rows / (panel.held_rows[panel.stand_ins] + HALF_RELIABLE_ROWS)
    return reliability / np.sqrt(1 + np.arange(len(rows)))


def resolution(moments: Moments) -> float:
    """The least risk that rounding lets us tell from zero."""
    variance, level = moments.covariance[:, -1, -1].max(), np.abs(moments.mean[:, -1]).max()
    return float(1e-12 * variance + (1e-12 * level) ** 2) or 1e-30
