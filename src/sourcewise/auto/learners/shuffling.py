"""How far a learner's held-out error rises when a column is shuffled."""

from collections.abc import Iterator, Sequence

import numpy as np

from sourcewise.auto.cells import Layout
from sourcewise.auto.splits import thinned
from sourcewise.core.moments import Array, Index
from sourcewise.core.rows import column_of

PREDICTIONS, FEWEST_ROWS, MOST_ROWS = 8_000, 100, 600
"""For all the columns together, and the rows that each is shuffled in."""
BLOCK_CELLS = 2**20


def columns_of(layout: Layout) -> list[str]:
    """The user's own: a date with its parts, and a number with its marks, are one."""
    return sorted(set(map(column_of, layout.keys)))


def probes(held: Index, layout: Layout) -> tuple[Index, Index]:
    """Of these rows, those to predict, and for each another that lends it a cell."""
    count = np.clip(PREDICTIONS // (len(columns_of(layout)) + 1), FEWEST_ROWS, MOST_ROWS)
    rows = thinned(held, count)
    return rows, np.random.default_rng(0).permutation(rows)


def shuffled(layout: Layout, keys: Sequence[str], own: Array, lent: Array) -> Iterator[Array]:
    """Copies of `own`, which has a line for each key: one as it is, then one for each column with
    that column's lines from `lent`. They come in blocks of the shape (keys, copies, rows).
    """
    taken = np.array(list(map(column_of, keys)), object)[:, None] == [None, *columns_of(layout)]
    step = max(BLOCK_CELLS // max(own.size, 1), 1)
    for start in range(0, taken.shape[1], step):
        yield np.where(taken[:, start : start + step, None], lent[:, None], own[:, None])


def rises(predictions: Array, y: Array, weights: Array) -> Array:
    """From predictions of the copies, on the last axis but one, to each column's rise in MSE."""
    errors = np.average((predictions - y) ** 2, axis=-1, weights=weights)
    return errors[..., 1:] - errors[..., :1]
