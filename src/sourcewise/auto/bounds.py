"""Where a label can lie."""

import numpy as np

from sourcewise.core.moments import Array

PILE, PILE_ROWS = 0.01, 10
"""The share and the number of rows at the very end that show a floor or a ceiling there."""


def label_bounds(y: Array) -> tuple[float | None, float | None]:
    """The lowest and the highest prediction, or None where the labels show no such bound.

    Labels keep their sign, shares stay within 1, and a scale ends where labels pile up.
    """
    least, most = float(y.min()), float(y.max())
    lowest = least if _piled(y, least) else 0.0 if least >= 0 else None
    highest = most if _piled(y, most) else 0.0 if most <= 0 else None
    return lowest, 1.0 if highest is None and least >= 0 and most <= 1 else highest


def _piled(y: Array, end: float) -> bool:
    return bool(np.count_nonzero(y == end) >= max(PILE * len(y), PILE_ROWS))


def widened(bounds: tuple[float, float], y: Array) -> tuple[float, float]:
    """An end that one of these labels lies beyond gives way, as far as zero or altogether."""
    (lowest, highest), least, most = bounds, y.min(), y.max()
    return (
        lowest if least >= lowest else 0.0 if least >= 0 else -np.inf,
        highest if most <= highest else 0.0 if most <= 0 else np.inf,
    )
