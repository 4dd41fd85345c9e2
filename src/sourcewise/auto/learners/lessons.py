"""A course's rows as one flexible learner sees them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sourcewise.auto.cells import Cells
from sourcewise.auto.learners.additive import Additive
from sourcewise.auto.learners.centring import source_means
from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.inputs import DIGITS, Inputs, Matrix
from sourcewise.auto.learners.link import Link
from sourcewise.auto.splits import thinned
from sourcewise.core.moments import Array, Index

CENTRED_ROWS = 300_000


@dataclass(frozen=True)
class Examples:
    rows: Index
    """In the course."""
    inputs: Inputs
    means: Array
    """Of the centred numbers, a column for each source."""
    X: Matrix
    left: Array
    """The labels through the link, less the prediction to start from."""
    weights: Array
    plain: float
    """The additive fit's MSE on these rows, through the link."""


@dataclass(frozen=True)
class FoldFit:
    """A fold's model, which predicts cells of its held-out sources on the link's scale."""

    inputs: Inputs
    means: Array
    predict: Callable[[Matrix], Array]
    drift: Sequence[float] = ()

    def __call__(self, cells: Cells, source: Index) -> Array:
        lines = self.inputs.additive.lines(cells)
        X, start = self.inputs.matrix(cells, lines, self.means[:, source])
        return start + self.predict(X) + cells.drift(self.drift)


@dataclass(frozen=True)
class Lessons:
    course: Course
    link: Link
    starts: bool
    centred: list[int]

    def folds(self) -> list[tuple[Examples, Examples]]:
        """For each fold, its training rows and its held-out rows."""
        folds = []
        for train, held in self.course.folds:
            examples, cells = self._learn(train, self.course.cells[train]), self.course.cells[held]
            lines = examples.inputs.additive.lines(cells)
            folds.append((examples, self._examples(examples.inputs, held, cells, lines)))
        return folds

    def final(self) -> Examples:
        rows = self.final_rows
        whole = len(rows) == len(self.course.y)
        return self._learn(rows, self.course.cells[slice(None) if whole else rows])

    @property
    def final_rows(self) -> Index:
        """All of them, unless centring doubles the width of a large panel."""
        rows = np.arange(len(self.course.y))
        return thinned(rows, CENTRED_ROWS) if self.centred else rows

    def _learn(self, rows: Index, cells: Cells) -> Examples:
        course, z = self.course, self.link.forward(self.course.y[rows])
        weights, source = course.weights[rows], course.source[rows]
        additive, lines = Additive.fit(
            cells, course.codes[:, rows], z, weights, source, course.split.strangers[rows]
        )
        inputs = Inputs(additive=additive, starts=self.starts, centred=self.centred)
        return self._examples(inputs, rows, cells, lines)

    def _examples(self, inputs: Inputs, rows: Index, cells: Cells, lines: Array) -> Examples:
        course, source = self.course, self.course.source[rows]
        means = source_means(cells.scored.numbers[self.centred], source, len(course.trust))
        X, start = inputs.matrix(cells, lines, means[:, source])
        z, weights = self.link.forward(course.y[rows]), course.training_weights(rows)
        plain = float(np.average((z - lines.sum(axis=0)) ** 2, weights=weights))
        return Examples(rows, inputs, means, X, (z - start).round(DIGITS), weights, plain)
