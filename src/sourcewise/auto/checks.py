"""Which assumptions of `auto` held in a run."""

from collections.abc import Sequence

import numpy as np

from sourcewise.auto.errors.ranks import LEVEL, guaranteed, shortfall
from sourcewise.auto.likeness import distances
from sourcewise.auto.parts import Parts
from sourcewise.auto.splits import ENOUGH_STAND_INS, Splits
from sourcewise.auto.training import Trained
from sourcewise.core import assumptions
from sourcewise.core.moments import Array
from sourcewise.core.selection import Assumption
from sourcewise.core.stability import REACH_ROWS, condition_number, coverage, tail_share

OUTSIDE = 1.5
HEAVIEST_TAIL = 0.75


def checks(
    splits: Splits, parts: Parts, trained: Trained, rows: Array, grouped: bool, reach: Assumption
) -> list[Assumption]:
    """`rows` are the effective ones of each of the panel's sources."""
    ess, mixture = float(1 / (trained.shares**2 @ (1 / rows))), parts.worth / parts.worth.sum()
    X = np.concatenate(
        [
            table[: int(np.ceil(share * REACH_ROWS)), :-1]
            for table, share in zip(parts.tables, mixture, strict=True)
        ]
    )
    covariance, backtest = parts.moments.mix(mixture).covariance[:-1, :-1], trained.backtest
    return [
        assumptions.overlap(
            coverage(X[np.random.default_rng(0).permutation(len(X))], parts.target)
        ),
        assumptions.sample_size(ess, len(covariance)),
        assumptions.conditioning(condition_number(covariance, 1 / ess)),
        *(check(splits.independent) for check in (enough_sources, row_intervals) if not grouped),
        like_the_sources(splits, parts),
        reach,
        no_wild_labels(tail_share(backtest.squares(trained.held_out) + backtest.resolution)),
    ]


def enough_sources(families: int) -> Assumption:
    held = families >= ENOUGH_STAND_INS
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


def row_intervals(families: int) -> Assumption:
    short = shortfall(LEVEL, families)
    detail = short or f"{families} sources are enough to prove the rows' 90% intervals."
    value = guaranteed(LEVEL, families)
    return Assumption(name="guaranteed row intervals", held=not short, value=value, detail=detail)


def features_in_reach(far: Sequence[str], muted: Sequence[str]) -> Assumption:
    fates = {
        "the model extrapolates": [name for name in far if name not in muted],
        "the model ignores what shows no clear effect": muted,
    }
    detail = " ".join(
        f"The target is far outside the sources in {', '.join(names[:5])}"
        f"{f' and {len(names) - 5} more' if names[5:] else ''}, where {fate}: check the unit."
        for fate, names in fates.items()
        if names
    )
    return Assumption(
        name="features in reach",
        held=not detail,
        value=len(far),
        detail=detail or "No feature of the target lies far outside the sources.",
    )


def no_wild_labels(tail: float) -> Assumption:
    """Least squares follows its largest errors, which may be typing slips or may be real."""
    held = tail <= HEAVIEST_TAIL
    detail = f"The worst 1% of the rows backtested hold {tail:.0%} of the squared error"
    if not held:
        detail += ", and sway the fit: look for mistyped labels, or predict the label's logarithm"
    return Assumption(name="no wild labels", held=held, value=tail, detail=f"{detail}.")


def like_the_sources(splits: Splits, parts: Parts) -> Assumption:
    """Whether the target's nearest source is about as near as the stand-ins' own nearest."""
    between = distances(parts.gram) + 1e-3
    loneliest = (
        np.where(splits.allowed[:-1], between[splits.stand_ins, :-1], np.inf).min(axis=1).max()
    )
    chance = np.sqrt(max(np.median(list(map(len, splits.scored))) / len(parts.target), 1))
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
