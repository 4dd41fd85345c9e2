"""All that a flexible learner is taught from. It has no row of the target."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sourcewise.auto.cells import Cells
from sourcewise.auto.learners.effects import Codes
from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import Folds, Splits, thinned
from sourcewise.core.moments import Array, Index

FOLD_ROWS = 100_000
"""The most rows that a fold trains on. A third as many tell it when to stop."""
DISCOUNT = 0.5
"""The power of the gate's discount that weighs a row: trees need every source's region."""
FADE = 0.45
"""The power of a row's recency that weighs it: old rows still show the shape of things."""


@dataclass(frozen=True)
class Course:
    """The fields are as in `Panel`. Targets with equal courses share their trees."""

    cells: Cells
    y: Array
    weights: Array
    source: Index
    codes: Codes
    trust: Array
    """The gate's weight for each source."""
    split: Folds
    large: bool

    @classmethod
    def of(cls, panel: Panel, splits: Splits) -> Self:
        """Where a source's name is a feature, its ways can be learnt and need no discount."""
        trust = panel.sources["weight"].to_numpy() ** (0 if panel.grouped else DISCOUNT)
        split = Folds(splits.folds, splits.units, splits.time, splits.sliced)
        rows = panel.y, panel.weights, panel.source, panel.codes
        return cls(panel.cells[:], *rows, trust, split, panel.large)

    @property
    def folds(self) -> list[tuple[Index, Index]]:
        """For each fold, the rows that it trains on and those that tell it when to stop."""
        return [
            (thinned(train, FOLD_ROWS), thinned(held, FOLD_ROWS // 3))
            for train, held in self.split.folds
        ]

    def training_weights(self, rows: Index) -> Array:
        weights = self.trust[self.source[rows]] * self.split.recency(rows) ** FADE
        return (weights / weights.mean()).round(3) * self.weights[rows] / self.weights[rows].mean()

    def shares(self, rows: Index) -> Array:
        """Of the sources in the training weight of these rows."""
        weights = self.training_weights(rows)
        return np.bincount(self.source[rows], weights, len(self.trust)) / weights.sum()
