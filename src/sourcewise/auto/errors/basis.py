"""The ways in which a table's labels may depart from the predictions."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array

BROAD = 4
"""The first columns: a shift, a factor, a contrast, and a shift that grows with the noise."""
TEMPER = 0.5
"""The power of a row's expected error that counts as its noise, so that no row has all the say."""
QUIETEST = 0.2


class Basis(BaseModel):
    """Errors and columns are both divided by the row's `noise`, which makes rows alike."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    unit: float
    """The mean absolute error of the backtest."""
    origin: float
    """The label that a factor leaves as it is."""
    middle: float = 0.0
    """The table's mean prediction."""
    means: list[float] = []
    """Of the table's terms."""

    def about(self, terms: Array, predictions: Array) -> Self:
        """For the table that has these rows."""
        centre = {"middle": float(predictions.mean()), "means": terms.mean(axis=0).tolist()}
        return self.model_copy(update=centre)

    def noise(self, sizes: Array) -> Array:
        return self.unit * np.hypot(sizes / self.unit, QUIETEST) ** TEMPER

    def columns(self, terms: Array, predictions: Array, noise: Array) -> Array:
        shift = np.full(len(noise), self.unit)
        broad = np.array([shift, predictions - self.origin, predictions - self.middle, noise])
        return np.vstack([broad / noise, (terms - self.means).T]).T
