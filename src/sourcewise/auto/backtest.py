"""The learners' held-out predictions, of which the blend and the interval are functions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sourcewise.core.moments import Array, Index


@dataclass(frozen=True)
class Backtest:
    names: list[str]
    predictions: Array
    """A row for each held-out row, and a column for each fit."""
    y: Array
    stand_in: Index
    """Of each row. A stand-in's rows lie together."""
    families: Index
    """Of each stand-in."""
    importance: Array
    weights: Array | float = 1.0
    """The user's for each row, with a mean of 1 in each stand-in."""

    @cached_property
    def rows(self) -> Index:
        return np.bincount(self.stand_in)

    @cached_property
    def resolution(self) -> float:
        """The least risk that rounding lets us tell from zero."""
        return float(1e-12 * self.y.var() + (1e-12 * np.abs(self.y).max()) ** 2) or 1e-30

    @cached_property
    def products(self) -> Array:
        """For each stand-in, the mean products of the fits' errors: blend a has risk aᵀ·this·a."""
        errors = (self.predictions.T - self.y) * np.sqrt(self.weights)
        parts = np.split(errors.T, self.rows.cumsum()[:-1])
        products = np.array([part.T @ part / len(part) for part in parts])
        return products + self.resolution * np.eye(len(self.names))

    def squares(self, predictions: Array) -> Array:
        """Each row's weighted squared error."""
        return self.weights * (predictions - self.y) ** 2

    def risks(self, predictions: Array) -> Array:
        """Each stand-in's MSE."""
        return np.bincount(self.stand_in, self.squares(predictions)) / self.rows + self.resolution
