"""What a flexible learner sees of a row: its cells, an additive fit, and its place in its table."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.cells import Cells
from sourcewise.auto.learners.additive import Additive
from sourcewise.core.moments import Array

Matrix = NDArray[np.float32]
"""Single precision keeps rounding noise from splitting rows that are equal."""

DIGITS = 5
"""What comes of a linear solve is rounded, so that every processor grows the same trees."""


class Inputs(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    additive: Additive
    starts: bool
    """Whether the learner starts from the additive fit's prediction, or from zero."""
    centred: list[int]
    """The numbers that are also given as their score less its mean in their table."""
    means: list[float] = []
    """The target's, taken when the model was fitted."""

    def of(self, cells: Cells) -> tuple[Matrix, Array]:
        """For rows of the target: the inputs, and the prediction to start from."""
        return self.matrix(cells, self.additive.lines(cells), np.array(self.means)[:, None])

    def matrix(self, cells: Cells, lines: Array, means: Array) -> tuple[Matrix, Array]:
        """The same from the additive fit's `lines` and the tables' `means`. Codes come first."""
        start = self.starts * lines.sum(axis=0).round(DIGITS)
        within = cells.scored.numbers[self.centred]
        within -= means
        blocks: list[np.ndarray] = [
            cells.codes,
            cells.numbers,
            within.round(DIGITS, out=within),
            lines[1:].round(DIGITS),
            start,
        ]
        return np.vstack(blocks, dtype=np.float32, casting="unsafe").T, start
