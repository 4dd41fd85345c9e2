"""What is known of a table column by column. Its size is linear in the number of columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from sourcewise.core.limits import MAX_COLUMNS, MAX_LEVELS
from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows, Text, positions


@dataclass(frozen=True)
class Summary:
    rows: int
    keys: tuple[str, ...]
    statistics: Array
    """Lines for the count, mean and variance of the filled cells of each key, then of the label."""
    levels: dict[str, dict[str, int]]
    """The rows of each level of each text column."""
    crowded: dict[str, bool]
    """The text columns with too many levels to keep, and whether most of their cells differ."""

    @classmethod
    def of(cls, rows: Rows) -> Self:
        levels = {key: _level_counts(text) for key, text in rows.texts.items()}
        return cls(len(rows), rows.keys, _statistics(rows.numbers), *_uncrowd(levels, {}))

    @classmethod
    def over(cls, chunks: Iterable[Rows]) -> Self:
        return reduce(cls.merge, map(cls.of, chunks))

    def filled(self, key: str) -> float:
        """How many cells of a column are not missing."""
        if key in self.keys:
            return float(self.statistics[0, self.keys.index(key)])
        return self.rows if key in self.crowded else sum(self.levels.get(key, {}).values())

    def merge(self, other: Self) -> Self:
        """The summary of two chunks of one table."""
        both = [self, other]
        statistics = pooled_statistics(np.array([self.statistics, other.statistics]))
        levels, crowded = _uncrowd(pooled_levels(both), other.crowded | self.crowded)
        return type(self)(self.rows + other.rows, self.keys, statistics, levels, crowded)


def aligned_statistics(summaries: Sequence[Summary], keys: Sequence[str]) -> Array:
    """Each summary's statistics for `keys` and the label. A column that it lacks has count 0."""
    alike = defaultdict(list)
    for place, summary in enumerate(summaries):
        alike[summary.keys].append(place)
    if alike.keys() == {tuple(keys)}:
        return np.array([summary.statistics for summary in summaries])
    aligned = np.zeros((len(summaries), 3, len(keys) + 1))
    for own, places in alike.items():
        lines = positions(own, keys)
        statistics = np.array([summaries[place].statistics for place in places])
        aligned[places] = statistics[:, :, [*lines, -1]] * [*(line >= 0 for line in lines), True]
    return aligned


def pooled_statistics(statistics: Array) -> Array:
    """The count, mean and variance over all the tables along the first axis."""
    counts, means, variances = statistics.transpose(1, 0, 2)
    count = counts.sum(axis=0)
    shares = counts / np.maximum(count, 1)
    origin = means[counts.argmax(axis=0), np.arange(len(count))]  # keeps a constant exact
    mean = origin + (shares * (means - origin)).sum(axis=0)
    return np.array([count, mean, (shares * (variances + (means - mean) ** 2)).sum(axis=0)])


def pooled_levels(summaries: Sequence[Summary]) -> dict[str, dict[str, int]]:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for summary in summaries:
        for key, counts in summary.levels.items():
            totals[key].update(counts)
    return dict(totals)


def _statistics(numbers: Array) -> Array:
    """Sums are taken about a cell of each column, so an offset of 1e9 costs no precision."""
    lines, length = numbers.shape
    if length == 0:
        return np.zeros((3, lines))
    count, origin = np.full(lines, length), numbers[:, 0]
    shifted = numbers - origin[:, None]
    total = shifted.sum(axis=1)
    if np.isnan(total).any():
        filled = ~np.isnan(numbers)
        count = filled.sum(axis=1)
        origin = np.nan_to_num(numbers[np.arange(lines), filled.argmax(axis=1)])
        shifted = np.where(filled, numbers - origin[:, None], 0)
        total = shifted.sum(axis=1)
    cells = np.maximum(count, 1)
    variance = np.vecdot(shifted, shifted) / cells - (total / cells) ** 2
    return np.array([count, origin + total / cells, np.maximum(variance, 0)])


def _level_counts(text: Text) -> dict[str, int]:
    counts = np.bincount(text.codes + 1, minlength=1)[1:]
    used = np.flatnonzero(counts)
    return dict(
        zip(map(text.levels.__getitem__, used.tolist()), counts[used].tolist(), strict=True)
    )


def _uncrowd(
    levels: dict[str, dict[str, int]], crowded: dict[str, bool]
) -> tuple[dict[str, dict[str, int]], dict[str, bool]]:
    """Set aside the text columns that are past the limits, those with the most levels first."""
    kept, crowded, room = {}, dict(crowded), MAX_COLUMNS
    for key in sorted(levels.keys() - crowded, key=lambda key: (len(levels[key]), key)):
        counts = levels[key]
        if len(counts) > min(MAX_LEVELS, room):
            crowded[key] = 2 * len(counts) > sum(counts.values())
        else:
            kept[key] = counts
            room -= len(counts)
    return kept, crowded
