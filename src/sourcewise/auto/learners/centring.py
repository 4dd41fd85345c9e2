"""Numbers less their table's mean, which tell a row's place in its table whatever its level."""

import numpy as np

from sourcewise.auto.cells import Cells
from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import thinned
from sourcewise.core.limits import MIN_ROWS
from sourcewise.core.moments import Array, Index

SAMPLED_ROWS = 20_000
LEAST_SPREAD = 0.01
"""The variance of scores that counts as none."""
MIXTURE = 0.75
"""How far from one table's spread towards that of them all a target's may be."""


def source_means(lines: Array, source: Index, sources: int) -> Array:
    """A column for each table. The means of a few rows would give them away, and count as 0."""
    starts, filled = np.flatnonzero(np.diff(source, prepend=-1)), ~np.isnan(lines)
    counts, sums = (
        np.add.reduceat(cells, starts, axis=1, dtype=float)
        for cells in (filled, np.where(filled, lines, 0))
    )
    means = np.zeros((len(lines), sources))
    means[:, source[starts]] = np.where(counts >= MIN_ROWS, sums / counts.clip(1), 0)
    return means


def target_means(target: Cells, centred: list[int]) -> list[float]:
    lines = target.scored.numbers[centred]
    return source_means(lines, np.zeros(len(target), int), 1)[:, 0].tolist()


def centred_numbers(panel: Panel) -> list[int]:
    """The numbers whose level differs between tables, if the target is one table like them.

    A target that spreads as all the sources do together is a mixture, whose means say nothing.
    """
    inside = np.flatnonzero([not number.beyond for number in panel.cells.layout.numbers])
    if panel.grouped or len(panel.target) < MIN_ROWS or not len(inside):
        return []
    rows = thinned(np.arange(len(panel.y)), SAMPLED_ROWS)

    def spread(cells: Cells, source: Index) -> Array:
        lines = cells.scored.numbers[inside]
        squares = (lines - source_means(lines, source, source[-1] + 1)[:, source]) ** 2
        return np.nansum(squares, axis=1) / np.isfinite(squares).sum(axis=1).clip(1) + LEAST_SPREAD

    cells = panel.cells[rows]
    within, total = spread(cells, panel.source[rows]), spread(cells, 0 * rows)
    own = spread(panel.target, np.zeros(len(panel.target), int))
    differ = np.log(total / within)
    one_table = np.log(own / within) @ differ < MIXTURE * differ @ differ
    return inside[(differ > 0) & (within > 1.1 * LEAST_SPREAD)].tolist() if one_table else []
