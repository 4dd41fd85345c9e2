"""Two samples of a table, neither of which depends on how it was cut into chunks."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.fingerprints import fingerprints
from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows

WITNESS_ROWS = 256


class Sampler:
    """Gives each position a seeded priority, and keeps the rows of the lowest, in that order.

    So a smaller sample is a prefix of a larger one, and a table's name plays no part.
    """

    def __init__(self, size: int) -> None:
        self.size, self.seen = size, 0
        self.priorities = np.empty(0)
        self.sample: Rows | None = None

    def add(self, rows: Rows) -> Rows:
        """The sample of all the rows so far."""
        places, priorities = _draw(self.seen, len(rows), self.size)
        sample = rows.take(places)
        if self.sample is not None:
            priorities = np.concatenate([self.priorities, priorities])
            places = _lowest(priorities, self.size)
            sample, priorities = Rows.join([self.sample, sample]).take(places), priorities[places]
        self.seen, self.sample, self.priorities = self.seen + len(rows), sample, priorities
        return sample


def order(rows: int) -> NDArray[np.intp]:
    """The positions of a table's rows, as a sample that holds them all has them."""
    return _draw(0, rows, rows)[0]


def witnesses(rows: Rows) -> Rows:
    """The rows whose labels hash lowest: tables that share rows pick the same ones.

    Equal labels are told apart by a hash of the whole row.
    """
    if len(rows) <= WITNESS_ROWS:
        return rows
    hashes = fingerprints(rows.numbers[-1:])
    places = np.flatnonzero(hashes <= np.partition(hashes, WITNESS_ROWS - 1)[WITNESS_ROWS - 1])
    if len(places) > WITNESS_ROWS:
        order = np.lexsort((fingerprints(rows.numbers.take(places, 1)), hashes[places]))
        places = places[order[:WITNESS_ROWS]]
    return rows.take(places)


@lru_cache(maxsize=64)
def _draw(start: int, count: int, size: int) -> tuple[NDArray[np.intp], Array]:
    priorities = np.random.Generator(np.random.PCG64(0).advance(start)).random(count)
    places = _lowest(priorities, size)
    return places, priorities[places]


def _lowest(priorities: Array, size: int) -> NDArray[np.intp]:
    if len(priorities) <= size:
        return priorities.argsort()
    places = priorities.argpartition(size)[:size]
    return places[priorities[places].argsort()]
