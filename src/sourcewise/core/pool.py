"""What a method sees: the shortlisted sources and the target, in one encoded space."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array, Index, Moments
from sourcewise.core.rows import Rows
from sourcewise.core.shared import ALONE, Shared

SAMPLE_ROWS = 1024
"""The most rows that a sketch's sample holds."""

NO_ROWS = Rows((), np.empty((1, 0)), {})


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
    """Copies and near copies share a family, and never vouch for each other."""
    trusted: bool = False
    sample: Rows = NO_ROWS
    """The rows of `X` as they were read, with their levels and blanks."""
    more: Callable[[int], Rows] = lambda size: NO_ROWS
    """Up to so many such rows, by a second pass if the sample is not enough."""
    overlaps: bool = False
    """Whether another source repeats some of its rows."""
    second: Callable[[], Rows] = lambda: NO_ROWS
    """The rows of `read` as they were read."""
    places: Callable[[], Index] | None = None
    """Their positions in the user's table, unless only a catalog still knows it."""


@dataclass(frozen=True)
class Target:
    """The table without labels."""

    rows: int
    moments: Moments
    """Of x alone, over all the rows."""
    X: Array
    """A seeded sample in random order."""
    whole: Rows = NO_ROWS
    """Every row, as it was read."""


@dataclass(frozen=True)
class Pool:
    """Finite features, standardised over the pool; labels are in the user's own units."""

    features: list[str]
    sources: list[Source]
    target: Target
    numbers: dict[str, str] = field(default_factory=dict)
    """The names of the numeric columns, by key. They are the first of the features."""
    texts: dict[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    """The keys of the numeric columns that hold one value or a blank."""
    many_levels: bool = False
    """Whether a text column has too many levels to be among the features."""
    weight: str | None = None
    """The key of the column that has the user's weight for each source row."""
    shared: Shared = ALONE
    key: Hashable = None
    """Is equal in pools whose sources and features are, whatever their targets."""

    def weights_of(self, rows: Rows) -> Array:
        return np.ones(len(rows)) if self.weight is None else rows.lines([self.weight])[0]

    def only(self, chosen: NDArray[np.bool_]) -> "Pool":
        return replace(self, sources=list(compress(self.sources, chosen)), shared=ALONE)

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
