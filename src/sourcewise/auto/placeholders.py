"""Columns that the target holds only as a placeholder, such as a payment that is 0 until paid."""

import numpy as np

from sourcewise.auto.reach import FAR
from sourcewise.core.pool import Pool

FILLERS = (0, -1)
RARE = 0.05
"""A value that the sources hold more often than this is a real one."""
LEAST_ROWS = 5
"""Fewer rows can all be equal by chance."""


def placeholders(pool: Pool) -> list[str]:
    """The keys of numbers that vary within the sources, but are one filler all through the target.

    A filler is a 0 or a -1 that the sources seldom hold, or a value far beyond all of theirs.
    """
    keys, target = list(pool.numbers), pool.target.whole
    if len(target) < LEAST_ROWS:
        return []
    found = []
    for key, line in zip(keys, target.lines(keys), strict=True):
        if (value := np.fmin.reduce(line)) != np.fmax.reduce(line):
            continue
        tables = [source.sample.lines([key])[0] for source in pool.sources]
        tables = [cells for table in tables if len(cells := table[~np.isnan(table)])]
        cells = np.concatenate([[], *tables])
        varies = 2 * sum(len(table) for table in tables if np.ptp(table)) > len(cells)
        if (
            varies
            and np.mean(cells == value) < RARE
            and (value in FILLERS or abs(value - cells.mean()) > FAR * cells.std())
        ):
            found.append(key)
    return found
