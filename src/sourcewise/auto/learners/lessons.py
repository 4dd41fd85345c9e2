"""The panel's folds, made ready for a flexible learner."""

from dataclasses import dataclass

import numpy as np

from sourcewise.auto.cells import Cells
from sourcewise.auto.learners.additive import Additive
from sourcewise.auto.learners.centring import table_means
from sourcewise.auto.learners.inputs import DIGITS, Inputs, Matrix
from sourcewise.auto.learners.link import Link
from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import Splits, thinned
from sourcewise.core.moments import Array, Index

FOLD_ROWS = 100_000
"""The most rows that a fold trains on. A third as many tell it when to stop."""
CENTRED_ROWS = 300_000
DISCOUNT = 0.5
"""The power of the gate's discount that weighs a row: trees need every source's region."""
FADE = 0.45
"""The power of a row's recency that weighs it: old rows still show the shape of things."""


@dataclass(frozen=True)
class Examples:
    rows: Index
    """In the panel."""
    X: Matrix
    start: Array
    left: Array
    """The labels through the link, less `start`."""
    weights: Array
    plain: float
    """The additive fit's MSE on these rows, through the link."""


@dataclass(frozen=True)
class Lessons:
    panel: Panel
    splits: Splits
    link: Link
    starts: bool
    centred: list[int]

    def folds(self) -> list[tuple[Examples, Examples]]:
        """For each fold, its training rows and its held-out rows."""
        folds, scored = [], np.concatenate(self.splits.scored)
        for train, held in self.splits.folds:
            rows = thinned(train, FOLD_ROWS)
            inputs, examples = self._learn(rows, self.panel.cells[rows])
            rows = np.union1d(thinned(held, FOLD_ROWS // 3), held[np.isin(held, scored)])
            cells = self.panel.cells[rows]
            folds.append(
                (examples, self._examples(inputs, rows, cells, inputs.additive.lines(cells)))
            )
        return folds

    def final(self) -> tuple[Inputs, Examples]:
        """The inputs for the target, and the rows of the final fit."""
        rows = self.final_rows
        whole = len(rows) == len(self.panel.y)
        inputs, examples = self._learn(rows, self.panel.cells[slice(None) if whole else rows])
        target = self.panel.target.scored.numbers[self.centred]
        means = table_means(target, np.zeros(target.shape[1], int))[:, 0]
        return inputs.model_copy(update={"means": means.tolist()}), examples

    @property
    def final_rows(self) -> Index:
        """All of them, unless centring doubles the width of a large panel."""
        rows = np.arange(len(self.panel.y))
        return thinned(rows, CENTRED_ROWS) if self.centred else rows

    def score(self, held: list[Examples], predictions: list[Array]) -> tuple[Link, Array]:
        """From predictions of `left`: the link without its bias, and the stand-ins' labels."""
        rows = np.concatenate([examples.rows for examples in held])
        z = np.concatenate([examples.start for examples in held]) + np.concatenate(predictions)
        link, held_out = self.link.unbiased(z, self.panel.y[rows]), np.empty(len(self.panel.y))
        held_out[rows] = link.back(z)
        return link, held_out[np.concatenate(self.splits.scored)]

    def weights(self, rows: Index) -> Array:
        weights = self.panel.of_rows("weight")[rows] ** DISCOUNT * self.splits.recency(rows) ** FADE
        return (weights / weights.mean()).round(3)

    @property
    def shares(self) -> Array:
        """Of the panel's sources in the final fit's weight."""
        rows = self.final_rows
        weights = self.weights(rows)
        return (
            np.bincount(self.panel.source[rows], weights, len(self.panel.sources)) / weights.sum()
        )

    def _learn(self, rows: Index, cells: Cells) -> tuple[Inputs, Examples]:
        panel, z = self.panel, self.link.forward(self.panel.y[rows])
        additive, lines = Additive.fit(
            cells, panel.codes[:, rows], z, panel.source[rows], self.splits.strangers[rows]
        )
        inputs = Inputs(additive=additive, starts=self.starts, centred=self.centred)
        return inputs, self._examples(inputs, rows, cells, lines)

    def _examples(self, inputs: Inputs, rows: Index, cells: Cells, lines: Array) -> Examples:
        means = table_means(cells.scored.numbers[self.centred], self.panel.source[rows])
        X, start = inputs.matrix(cells, lines, means)
        z, weights = self.link.forward(self.panel.y[rows]), self.weights(rows)
        plain = float(np.average((z - lines.sum(axis=0)) ** 2, weights=weights))
        return Examples(rows, X, start, (z - start).round(DIGITS), weights, plain)
