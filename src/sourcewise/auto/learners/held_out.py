"""Predict rows by the folds that held them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sourcewise.auto.cells import Cells
from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.shuffling import probes, shuffled
from sourcewise.core.moments import Array, Index

Fit = Callable[[Cells, Index], Array]
"""From some rows' cells and sources to their predictions."""


@dataclass(frozen=True)
class HeldOut:
    fits: Sequence[Fit]
    """One for each fold."""
    known: Array
    """A prediction for each row that told its fold when to stop, and NaN for the others."""

    @classmethod
    def of(cls, course: Course, fits: Sequence[Fit]) -> Self:
        known = np.full(len(course.y), np.nan)
        for fit, (_, held) in zip(fits, course.folds, strict=True):
            known[held] = fit(course.cells[held], course.source[held])
        return cls(fits, known)

    @cached_property
    def rows(self) -> Index:
        return np.flatnonzero(~np.isnan(self.known))

    def predict(self, course: Course, rows: Index, cells: Cells) -> Array:
        """Of any rows that were held out, from `cells`, which may hide some of the course's."""
        cells, predictions = cells[rows], self.known[rows]
        new = np.isnan(predictions) | (cells.blank != course.cells[rows].blank).any(axis=0)
        for fit, (_, held) in zip(self.fits, course.split.folds, strict=True):
            if len(here := np.flatnonzero(new)[np.isin(rows[new], held)]):
                predictions[here] = fit(cells[here], course.source[rows[here]])
        return predictions

    def probe(self, course: Course) -> tuple[Index, Array]:
        """Some of the rows, and their predictions with a line for each of the `shuffled` copies."""
        layout = course.cells.layout
        rows, lenders = probes(self.rows, layout)
        own, lent = (
            np.vstack([c.numbers, c.codes]) for c in map(course.cells.__getitem__, (rows, lenders))
        )

        def copies(fit: Fit, here: Index) -> Array:
            blocks = []
            for block in shuffled(layout, layout.keys, own[:, here], lent[:, here]):
                _, count, size = block.shape
                numbers, codes = np.split(block.reshape(-1, count * size), [len(layout.numbers)])
                cells = Cells(layout, numbers, codes.astype(np.int32))
                blocks.append(fit(cells, np.tile(course.source[rows[here]], count)))
            return np.concatenate(blocks).reshape(-1, len(here))

        places = [np.flatnonzero(np.isin(rows, held)) for _, held in course.split.folds]
        made = [copies(fit, here) for fit, here in zip(self.fits, places, strict=True) if len(here)]
        return rows[np.concatenate(places)], np.hstack(made)
