"""What a method sees: the shortlisted sources and the target, in one encoded space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array, Moments

SAMPLE_ROWS = 1024
"""The most rows that a sketch's sample holds."""


@dataclass(frozen=True)
class Source:
    """One labelled table."""

    name: str
    rows: int
    moments: Moments
    """Of (x, y), over all the rows."""
    X: Array
    """A seeded sample in random order, so that any prefix is a sample too."""
    y: Array
    read: Callable[[], tuple[Array, Array]]
    """A second pass, which gives (X, y) for more rows than the sample holds."""
    family: str
    """Copies and overlapping exports share a family, and never vouch for each other."""
    trusted: bool = False


@dataclass(frozen=True)
class Target:
    """The table without labels."""

    rows: int
    moments: Moments
    """Of x alone, over all the rows."""
    X: Array
    """A seeded sample in random order."""


@dataclass(frozen=True)
class Pool:
    """Finite features, standardised over the pool; labels are in the user's own units."""

    features: list[str]
    sources: list[Source]
    target: Target

    def only(self, chosen: NDArray[np.bool_]) -> "Pool":
        return Pool(self.features, list(compress(self.sources, chosen)), self.target)

    @cached_property
    def names(self) -> list[str]:
        return [source.name for source in self.sources]

    @cached_property
    def rows(self) -> Array:
        return np.array([source.rows for source in self.sources], dtype=float)

    @cached_property
    def moments(self) -> Moments:
        return Moments.stack([source.moments for source in self.sources])

    @cached_property
    def families(self) -> NDArray[np.intp]:
        """Each source's family, numbered in order of appearance."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(s.family, len(numbers)) for s in self.sources])

    @cached_property
    def unrelated(self) -> NDArray[np.bool_]:
        """Which pairs of sources may vouch for each other."""
        return self.families[:, None] != self.families

    @cached_property
    def distinct_rows(self) -> Array:
        """Rows, shared out within a family so that a copy adds no weight."""
        return self.rows / np.bincount(self.families)[self.families]

    @cached_property
    def pooled(self) -> Moments:
        """The moments of all distinct rows together."""
        return self.moments.mix(self.distinct_rows / self.distinct_rows.sum())
