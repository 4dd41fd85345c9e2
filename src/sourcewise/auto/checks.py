"""Which assumptions of `auto` held in a run."""

from itertools import compress

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.candidates import STABILITY_WEIGHT, effective_sizes
from sourcewise.auto.likeness import distances
from sourcewise.auto.panel import Panel
from sourcewise.core import assumptions
from sourcewise.core.selection import Assumption
from sourcewise.core.stability import REACH_ROWS, condition_number, coverage

LEAST_STAND_INS = 9
"""With fewer, even the largest backtest error bounds the next one less than 90% of the time."""
OUTSIDE = 1.5
HEAVIEST_TAIL = 0.75


def checks(panel: Panel, outcome: Backtest) -> list[Assumption]:
    parts, weights = panel.parts, outcome.weights
    ess = float(1 / (weights**2 @ (1 / parts.distinct_rows)))
    counts = np.ceil(weights * REACH_ROWS * 4).astype(int)
    rows = np.concatenate(
        [part.X[:count] for part, count in zip(parts.sources, counts, strict=True)]
    )
    trained_on = rows[:: -(-len(rows) // REACH_ROWS)]
    covariance = parts.moments.mix(weights).covariance[:-1, :-1]
    return [
        assumptions.overlap(coverage(trained_on, parts.target.X)),
        assumptions.sample_size(ess, len(parts.features)),
        assumptions.conditioning(condition_number(covariance, 1 / ess)),
        assumptions.curvature(2 * STABILITY_WEIGHT / float(effective_sizes(panel).max())),
        enough_sources(panel.independent_stand_ins),
        like_the_sources(panel, outcome),
        features_in_reach(panel),
        no_wild_labels(outcome.tail),
    ]


def enough_sources(families: int) -> Assumption:
    held = families >= LEAST_STAND_INS
    if held:
        detail = f"{families} independent sources were backtested in the target's place."
    elif families > 1:
        detail = (
            f"Only {families} independent sources could be backtested, too few to promise 90%: "
            "read the interval as a rough guide."
        )
    else:
        detail = (
            "Only one independent source could be backtested, too few to promise 90%: the "
            "interval is a rough guide, from that source's held-out rows."
        )
    return Assumption(name="enough sources", held=held, value=families, detail=detail)


def features_in_reach(panel: Panel) -> Assumption:
    fates = {
        "the model extrapolates": panel.far & ~panel.muted,
        "the model ignores what shows no clear effect": panel.muted,
    }
    detail = " ".join(
        f"The target is far outside the sources in {', '.join(names[:5])}"
        f"{f' and {len(names) - 5} more' if names[5:] else ''}, where {fate}: check the unit."
        for fate, chosen in fates.items()
        if (names := list(compress(panel.parts.features, chosen)))
    )
    return Assumption(
        name="features in reach",
        held=not detail,
        value=int(panel.far.sum()),
        detail=detail or "No feature of the target lies far outside the sources.",
    )


def no_wild_labels(tail: float) -> Assumption:
    """Least squares follows its largest errors, which may be typing slips or may be real."""
    held = tail <= HEAVIEST_TAIL
    detail = f"The worst 1% of the rows trained on hold {tail:.0%} of the squared error"
    if not held:
        detail += ", and sway the fit: look for mistyped labels, or predict the label's logarithm"
    return Assumption(name="no wild labels", held=held, value=tail, detail=f"{detail}.")


def like_the_sources(panel: Panel, outcome: Backtest) -> Assumption:
    """Whether the target's nearest source is about as near as the stand-ins' own nearest."""
    between = distances(outcome.gram) + 1e-3
    loneliest = np.where(panel.unrelated_stand_ins, between[:-1, :-1], np.inf).min(axis=1).max()
    chance = np.sqrt(max(np.median(panel.parts.rows) / panel.parts.target.rows, 1))
    ratio = float(between[-1, :-1].min() / loneliest)
    held = bool(ratio <= OUTSIDE * chance)
    detail = "The target is about as near to the sources as they are to each other."
    if not held:
        detail = (
            f"The target lies outside the sources, {ratio:.2g} times as far from the nearest as "
            "any is from its own neighbour: the backtest does not speak for it, and its error "
            "may lie outside the interval."
        )
    return Assumption(name="target like the sources", held=held, value=ratio, detail=detail)
