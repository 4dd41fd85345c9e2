"""Rows as the learners see them: standardised numbers, and a code for each level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array, Index, Mask
from sourcewise.core.rows import Rows


class Number(BaseModel):
    key: str
    centre: float
    scale: float
    gaps: bool = False
    """Whether blank cells are common enough for a feature of their own."""
    beyond: bool = False
    """Whether the target lies beyond the sources, as a later one does in time."""
    knots: list[float] = []
    scores: list[float] = []
    """The normal score of each knot's rank. A column without knots is its own score."""
    skewed: bool = False
    """Whether its scores are far from a straight line in it."""


class Category(BaseModel):
    key: str
    levels: list[str]
    many: bool
    """Whether it enters as one column of effects, in place of a feature for each level."""

    @cached_property
    def numbering(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}


class Layout(BaseModel):
    """The columns of a model, settled when it is fitted."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    numbers: list[Number]
    categories: list[Category]
    group: int | None = None
    """The category that names each source, if the target's own groups are among them."""

    def cells(self, rows: Rows) -> "Cells":
        centre, scale = np.reshape([(n.centre, n.scale) for n in self.numbers], (-1, 2)).T
        numbers = rows.lines([number.key for number in self.numbers]) - centre[:, None]
        numbers /= scale[:, None]
        codes = [rows.codes(category.key, category.numbering) for category in self.categories]
        return Cells(self, numbers, np.array(codes, np.int32).reshape(len(codes), len(rows)))

    @property
    def many(self) -> list[int]:
        return [j for j, category in enumerate(self.categories) if category.many]

    @property
    def keys(self) -> list[str]:
        """Of the numbers, and then of the categories."""
        return [number.key for number in self.numbers] + [each.key for each in self.categories]

    @property
    def linear_keys(self) -> list[str]:
        """The column behind each feature of `Cells.linear_design`."""
        design = [
            *(number.key for number in self.numbers),
            *(number.key for number in self.numbers if number.gaps),
            *(each.key for each in self.categories if not each.many for _ in each.levels),
        ]
        skewed = [number.key for number in self.numbers if number.skewed]
        return [*(design or [""]), *skewed, *(self.categories[j].key for j in self.many)]


@dataclass(frozen=True)
class Cells:
    """A line for each column. A blank number is NaN, and a blank or unknown level is -1."""

    layout: Layout
    numbers: Array
    codes: NDArray[np.int32]

    def __len__(self) -> int:
        return self.numbers.shape[1]

    def __getitem__(self, rows: Index | slice) -> "Cells":
        return replace(self, numbers=_take(self.numbers, rows), codes=_take(self.codes, rows))

    @property
    def blank(self) -> Mask:
        """A line for each number, and then for each category."""
        return np.vstack([np.isnan(self.numbers), self.codes < 0])

    @cached_property
    def scored(self) -> "Cells":
        """With each number as its normal score, which undoes skew as a logarithm would."""
        scores = self.numbers.copy()
        for line, number in zip(scores, self.layout.numbers, strict=True):
            if number.knots:
                line[:] = np.interp(line, number.knots, number.scores)
        return replace(self, numbers=scores)

    def design(self) -> Array:
        """Finite features, a row each: the numbers, their gaps, and the levels of few."""
        blank = np.isnan(self.numbers)
        levels = [
            codes == np.arange(len(category.levels))[:, None]
            for codes, category in zip(self.codes, self.layout.categories, strict=True)
            if not category.many
        ]
        gaps = blank[[j for j, number in enumerate(self.layout.numbers) if number.gaps]]
        lines = np.vstack([np.where(blank, 0, self.numbers), gaps, *levels])
        return lines.T if len(lines) else np.zeros((len(self), 1))

    def linear_design(self, effects: list[Array]) -> Array:
        """The design, then the scores of skewed numbers, then the effects of many levels."""
        skewed = [
            np.nan_to_num(np.interp(line, number.knots, number.scores))
            for line, number in zip(self.numbers, self.layout.numbers, strict=True)
            if number.skewed
        ]
        extra = [*skewed, *effects]
        return np.vstack([self.design().T, *extra]).T if extra else self.design()

    def drift(self, of_groups: Sequence[float]) -> Array | float:
        """Each row's group's entry, or 0 if there is none."""
        return np.append(of_groups, 0)[self.codes[self.layout.group]] if of_groups else 0.0

    def effects(self, of_levels: list[list[float]]) -> list[Array]:
        """Each row's effect in each category of many levels. An unknown level has none."""
        lines = zip(self.layout.many, of_levels, strict=True)
        return [np.append(effects, 0)[self.codes[j]] for j, effects in lines]


def _take(lines: np.ndarray, rows: Index | slice) -> np.ndarray:
    """Indexing would give the columns' cells strided, which makes all later work on them slow."""
    return lines[:, rows] if isinstance(rows, slice) else lines.take(rows, axis=1)
