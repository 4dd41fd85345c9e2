"""The numeric columns that rows are turned into, each keyed by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows, positions
from sourcewise.sketch.summary import Summary, aligned_statistics

DENSE_LEVELS = 100
"""The most levels for which dense products are the quicker."""


@dataclass(frozen=True)
class Terms:
    """Values, then gaps, then levels, and last the label.

    A value is a number less its origin, or 0 where the cell is missing. A gap is 1 where the cell
    is missing, and a level is 1 where the cell has it. A change of origin adds a multiple of the
    gap to the value, so moments in one set of terms can be restated in another without the rows.
    """

    values: tuple[str, ...]
    origins: tuple[float, ...]
    gaps: tuple[str, ...]
    levels: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, summary: Summary) -> Self:
        """All the terms of one table, about its own means."""
        counts, means = summary.statistics[:2, :-1].tolist()
        gaps = (
            key for key, count in zip(summary.keys, counts, strict=True) if count < summary.rows
        )
        levels = ((key, level) for key, held in summary.levels.items() for level in held)
        return cls(summary.keys, tuple(means), tuple(gaps), tuple(sorted(levels)))

    def __len__(self) -> int:
        return len(self.values) + len(self.gaps) + len(self.levels)

    @cached_property
    def _level_lines(self) -> dict[str, dict[str, int]]:
        lines: dict[str, dict[str, int]] = {}
        for line, (key, level) in enumerate(self.levels, len(self.values) + len(self.gaps)):
            lines.setdefault(key, {})[level] = line
        return lines

    def design(self, rows: Rows) -> Array:
        """A line for each term and a last one for the label."""
        design = np.zeros((len(self) + 1, len(rows)))
        values = design[: len(self.values)]
        np.subtract(rows.lines(self.values), np.array(self.origins)[:, None], out=values)
        if np.isnan(np.vdot(values, values)):
            values[np.isnan(values)] = 0
        if self.gaps:
            design[len(values) : len(values) + len(self.gaps)] = np.isnan(rows.lines(self.gaps))
        for key in self._level_lines.keys() & rows.texts:
            design[self._lines(rows, key), np.arange(len(rows))] = 1
        design[-1] = rows.y
        return design

    def _lines(self, rows: Rows, key: str) -> NDArray[np.int32]:
        """Each row's line for a text column. An unknown level gets -1, the label's line."""
        return rows.codes(key, self._level_lines[key])

    def marginals(self, summaries: Sequence[Summary]) -> tuple[Array, Array]:
        """The mean and variance of each line of `design`, a row for each summary."""
        rows = np.array([[max(summary.rows, 1)] for summary in summaries])
        counts, means, variances = aligned_statistics(summaries, self.values).transpose(1, 0, 2)
        filled, offsets = counts / rows, means - [*self.origins, 0]
        mean, variance = filled * offsets, filled * (variances + (1 - filled) * offsets**2)
        if not (self.gaps or self.levels):
            return mean, variance
        gaps = 1 - aligned_statistics(summaries, self.gaps)[:, 0, :-1] / rows
        shares = np.hstack([gaps, self._level_counts(summaries) / rows])
        return (
            np.hstack([mean[:, :-1], shares, mean[:, -1:]]),
            np.hstack([variance[:, :-1], shares * (1 - shares), variance[:, -1:]]),
        )

    def _level_counts(self, summaries: Sequence[Summary]) -> Array:
        counts = np.zeros((len(summaries), len(self) + 1))
        for row, summary in zip(counts, summaries, strict=True):
            for key in self._level_lines.keys() & summary.levels:
                lines, held = self._level_lines[key], summary.levels[key]
                row[[lines.get(level, -1) for level in held]] = list(held.values())
        return counts[:, len(self.values) + len(self.gaps) : -1]

    def covariance(self, rows: Rows, mean: Array) -> Array:
        """The covariance of the terms and the label over `rows`, where they have this mean."""
        if len(self.levels) > DENSE_LEVELS:
            return self._sparse_covariance(rows, mean)
        total = np.zeros((len(mean), len(mean)))
        for block in rows.blocks():
            centred = self.design(block)
            centred -= mean[:, None]
            total += centred @ centred.T
        return total / max(len(rows), 1)

    def _sparse_covariance(self, rows: Rows, mean: Array) -> Array:
        """The same, in time that does not grow with the levels, of which a row has only a few."""
        from scipy import sparse  # slow to import, and `predict` does without it

        levels = np.arange(len(self) - len(self.levels), len(self))
        others = np.delete(np.arange(len(mean)), levels)
        dense = replace(self, levels=()).design(rows) - mean[others, None]
        lines = np.array([self._lines(rows, key) for key in self._level_lines]).T % len(mean)
        starts = np.arange(0, lines.size + 1, lines.shape[1])
        held = sparse.csr_array(
            (np.ones(lines.size), lines.ravel(), starts), (len(rows), len(mean))
        )
        covariance = (held.T @ held).toarray() / len(rows) - np.outer(mean, mean)
        covariance[:, others] = held.T @ dense.T / len(rows)
        covariance[others] = covariance[:, others].T
        covariance[np.ix_(others, others)] = dense @ dense.T / len(rows)
        return covariance

    def restate(self, covariance: Array, old: "Terms") -> Array:
        """A covariance in the `old` terms, in these. A term that `old` lacks was constant there."""
        if self._names == old._names and not old.gaps:
            return covariance
        lines = positions(old._names, self._names)
        gaps = positions(old._names, [("gap", key) for key in self.values])
        old_origins = np.append(old.origins, 0)[positions(old.values, self.values)]
        moves = np.array(self.origins) - old_origins
        for _ in ("rows", "columns"):
            padded = np.vstack([covariance, np.zeros(covariance.shape[1])])
            restated = padded[lines]
            restated[: len(self.values)] += moves[:, None] * padded[gaps]
            covariance = restated.T
        return covariance

    @cached_property
    def _names(self) -> list[tuple[str, ...]]:
        return [
            *(("value", key) for key in self.values),
            *(("gap", key) for key in self.gaps),
            *(("level", *level) for level in self.levels),
            ("label",),
        ]
