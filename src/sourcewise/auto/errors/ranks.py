"""Calibrate by ranks over sources, each of which counts once however many rows it has.

If K sources' scores and a new source's are exchangeable, a row of the new one is at most the
sources' quantile at rank q with probability q·K / (K + 1) or more. See docs/labels.md.
"""

import numpy as np

from sourcewise.core.moments import Array, Index

LEVEL = 0.9
"""Of the intervals that are written to files."""
LEVELS = np.r_[1:100, 99.5, 99.9, 100] / 100
"""Those that are stored. Any other is served by the next above it."""


def rank(levels: Array | float, sources: int) -> Array:
    """The rank that guarantees each level, unless that leaves less than one source's rows above.

    An interval would then be as wide as the single worst source makes it.
    """
    share = sources / (sources + 1)
    return np.maximum(levels, np.minimum(np.divide(levels, share), share))


def guaranteed(level: float, sources: int) -> float:
    """The coverage that is proved, of an interval at this level."""
    proved = float(rank(level, sources)) * sources / (sources + 1)
    return round(proved, 9) if sources > 1 else 0.0


def shortfall(level: float, sources: int) -> str:
    """What a user must be told if the level is not proved, and else nothing."""
    if (proved := guaranteed(level, sources)) >= level - 1e-9:
        return ""
    if sources == 1:
        return (
            "With too few sources to show how domains differ, the rows' intervals are for one "
            "like the only source backtested, and guarantee nothing in another."
        )
    return (
        f"The backtest has {sources} sources, too few to guarantee {100 * level:g}% in a new "
        f"domain: the rows' intervals aim at that, and {int(100 * proved)}% is proved."
    )


def calibrate(scores: Array, source: Index) -> list[float]:
    """The score to allow at each of `LEVELS`."""
    order, rows = np.argsort(scores), np.bincount(source)
    sources = int(np.count_nonzero(rows))
    reached = np.cumsum(1 / rows[source[order]]) / sources
    return scores[order[np.searchsorted(reached, rank(LEVELS, sources) - 1e-9)]].tolist()


def allowed(calibrated: list[float], level: float) -> float:
    return calibrated[np.searchsorted(LEVELS, level - 1e-9)]
