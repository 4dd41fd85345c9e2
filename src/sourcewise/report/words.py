"""The sentences that the terminal and the report share."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

LEADING_SOURCES = 3
SAME = 0.005
"""A share that would be written as 0%."""
DAYS = " (days since 1970)"
"""How the encoding ends the name of a date's feature."""


def number(value: float) -> str:
    """About three significant digits, without an exponent at everyday sizes."""
    if not math.isfinite(value):
        return "unknown" if math.isnan(value) else "unbounded"
    if 1e4 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:.0f}" if 100 <= abs(value) < 1e4 else f"{value + 0.0:.3g}"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 0.9995 else f"{share:,.0%}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def used(sources: pd.DataFrame) -> pd.DataFrame:
    """The sources that carry weight, heaviest first."""
    return sources[sources["weight"] > 0].sort_values("weight", ascending=False, kind="stable")


def left_out(sources: pd.DataFrame) -> pd.DataFrame:
    """The sources that were not kept, the most suspect first."""
    return sources[~sources["kept"]].sort_values("gate", ascending=False, kind="stable")


def recommendation(sources: pd.DataFrame, label: str) -> str:
    weights = used(sources)["weight"]
    names = [str(name) for name in weights.index[:LEADING_SOURCES]]
    start = f"To predict {label}, train on"
    if len(weights) == 1:
        return f"{start} {names[0]} alone."
    if len(weights) <= LEADING_SOURCES:
        return f"{start} {listing(names)}."
    extent = "all" if len(weights) == len(sources) else f"{len(weights):,} of the"
    if (leading := weights.iloc[:LEADING_SOURCES].sum()) < 0.25:
        leaders = f"none carries more than {percent(weights.iloc[0])} of the weight"
    else:
        leaders = f"{listing(names)} carry {percent(leading)} of the weight"
    return f"{start} {extent} {len(sources):,} sources: {leaders}."


def tally(sources: pd.DataFrame) -> str:
    """What became of all the sources."""
    weighted, kept = (sources["weight"] > 0).sum(), sources["kept"].sum()
    distant = (sources["stage"] == "shortlist").sum()
    fates = {
        "used": weighted,
        "given no weight": kept - weighted - distant,
        "not near enough to be shortlisted": distant,
        "left out": len(sources) - kept,
    }
    parts = [f"{amount:,} {fate}" for fate, amount in fates.items() if amount]
    return f"{count(len(sources), 'source')}: {listing(parts)}."


def licenses(sources_under: Mapping[str, Sequence[str]]) -> str:
    return listing(
        [f"{spdx} ({count(len(names), 'source')})" for spdx, names in sources_under.items()]
    )


def span(low: float, high: float) -> str:
    if math.isinf(high):
        return f"from {number(low)}, with no upper limit"
    return f"{number(low)} to {number(high)}"


def comparison(ratio: float) -> str:
    """An error over another one, as in "12% lower"."""
    if abs(ratio - 1) < SAME:
        return "about the same"
    return f"{min(1 - ratio, 0.99):.0%} lower" if ratio < 1 else f"{ratio - 1:,.0%} higher"


def mean(value: float, feature: str) -> str:
    """A feature's mean, which for a date is a date."""
    if feature.endswith(DAYS):
        return str(np.datetime64(round(value), "D"))
    return number(value)


def gap(deviations: float) -> str:
    """How far the target's mean lies from the sources', in their standard deviations."""
    if abs(deviations) < 0.05:
        return "the same"
    side = "higher" if deviations > 0 else "lower"
    return f"{abs(deviations):,.1f} SD {side}" if abs(deviations) < 1e6 else f"far {side}"
