"""The terms in which a row's error is modelled: its prediction, its numbers and its levels."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.cells import Cells
from sourcewise.core.moments import Array, Index

NUMBERS, BENT, LEVELS = 24, 10, 96
"""The most numbers, numbers that may bend, and levels. The prediction speaks for the rest."""
RANKS = (0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99)
"""Of the predictions' knots."""
BENDS = np.array([-2.0, -1.0, 0.0, 1.0, 2.0])
"""The knots of a number's normal score."""
FURTHEST = 4.0


class Terms(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    knots: list[float]
    numbers: int
    """How many of the layout's, which are in order of their pull on the label."""
    bent: list[int]
    gaps: list[int]
    levels: list[tuple[int, int]]
    """Each is a category and a code."""

    @classmethod
    def of(cls, cells: Cells, predictions: Array, target: Cells) -> Self:
        """The levels are the commonest, among these rows and the target's together."""
        numbers, shares = cells.layout.numbers[:NUMBERS], dict[tuple[int, int], float]()
        for j, category in enumerate(cells.layout.categories):
            size = len(category.levels) + 1
            share = sum(np.bincount(c.codes[j] + 1, None, size) / len(c) for c in (cells, target))
            shares |= {(j, code): -each for code, each in enumerate(np.delete(share, 0)) if each}
        knots = np.quantile(predictions, RANKS)
        return cls(
            knots=knots[np.diff(knots, prepend=-np.inf) > 1e-6 * np.ptp(knots)].tolist(),
            numbers=len(numbers),
            bent=[j for j, number in enumerate(numbers) if number.knots][:BENT],
            gaps=[j for j, number in enumerate(numbers) if number.gaps],
            levels=sorted(sorted(shares, key=shares.__getitem__)[:LEVELS]),
        )

    def blocks(self, cells: Cells, predictions: Array) -> list[np.ndarray]:
        """Terms of a kind lie together, a line each."""
        scores = cells.scored.numbers[: self.numbers]
        filled = np.nan_to_num(scores).clip(-FURTHEST, FURTHEST)
        beyond = np.array([n.beyond for n in cells.layout.numbers[: self.numbers]], bool)
        categories, codes = np.array(self.levels, int).reshape(-1, 2).T
        return [
            ramps(predictions[None], np.array(self.knots)),
            filled[~beyond],
            filled[beyond],
            ramps(filled[self.bent], BENDS),
            np.vstack([np.isnan(scores[self.gaps]), cells.codes[categories] == codes[:, None]]),
        ]

    def columns(self, cells: Cells, predictions: Array) -> Array:
        """A row each."""
        return np.vstack(self.blocks(cells, predictions)).T

    def kinds(self, cells: Cells) -> Index:
        """The block of each column."""
        sizes = list(map(len, self.blocks(cells[:1], np.zeros(1))))
        return np.repeat(np.arange(len(sizes)), sizes)


def ramps(lines: Array, knots: Array) -> Array:
    """For each line and pair of knots, how far from the one to the other it is."""
    climbed = (lines[:, None] - knots[:-1, None]) / np.diff(knots)[:, None]
    return climbed.clip(0, 1, out=climbed).reshape(-1, lines.shape[1])
