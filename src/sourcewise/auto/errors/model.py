"""A model of a blend's errors, as plain data, and what labels of the target have made of it."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.bounds import widened
from sourcewise.auto.cells import Cells
from sourcewise.auto.errors.basis import Basis
from sourcewise.auto.errors.choice import most_useful
from sourcewise.auto.errors.outline import Outline
from sourcewise.auto.errors.posterior import Posterior
from sourcewise.auto.errors.prior import Prior
from sourcewise.auto.errors.ranks import allowed
from sourcewise.auto.errors.rehearsal import Rehearsal
from sourcewise.auto.errors.robust import sides, taught
from sourcewise.auto.errors.spread import Spread
from sourcewise.auto.errors.terms import Terms
from sourcewise.core.moments import Array, Index, Mask


class Departure(BaseModel):
    """The target's, as its labels so far show it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    labels: int
    sums: list[list[float]]
    coefficients: list[float]
    mse: float
    """What the posterior expects on the target."""


class Errors(BaseModel):
    """Its methods take rows as their cells and the blend's predictions of them."""

    model_config = ConfigDict(extra="forbid", frozen=True, ser_json_inf_nan="strings")

    terms: Terms
    spread: Spread
    scores: list[float]
    """The calibration of the rows' intervals before any update."""
    sources: int | None
    """How many independent sources that is by, or None if it is by the target's own groups."""
    later: bool
    bounds: tuple[float, float]
    binary: bool
    """Whether every label is one of the bounds."""
    margin: float = 0.0
    """The share of the way to either bound that an update must leave, as with a probability."""
    basis: Basis
    outline: Outline
    prior: Prior
    rehearsal: Rehearsal
    departure: Departure | None = None
    doubted: int = 0
    """The labels set aside since one was learnt from: those too high, less those too low."""

    @property
    def shift(self) -> float:
        """How far the labels have moved the target's mean prediction, bounds aside."""
        moved = self.departure
        return 0.0 if moved is None else float(np.dot(self.outline.probes[0], moved.coefficients))

    def corrected(self, cells: Cells, predictions: Array) -> Array:
        if self.departure is None:  # most models need no terms to predict
            return predictions
        return self._corrected(self.terms.columns(cells, predictions), predictions)

    def forecast(self, cells: Cells, predictions: Array, level: float | None) -> Array:
        """A row each: the corrected prediction and, given a level, the ends of its interval."""
        if level is None:
            return self.corrected(cells, predictions)[:, None]
        terms = self.terms.columns(cells, predictions)
        middle = self._corrected(terms, predictions)[:, None]
        width = allowed(self.scores, level)
        if self.departure is not None:
            width = allowed(self.rehearsal.scores, level)
            width *= (self.departure.mse / self.outline.size) ** 0.5
        widths = width * self.spread.sizes(terms)
        values = middle + np.outer(widths, [0, -self.spread.below, 1 - self.spread.below])
        if self.binary:  # a label that is likelier than a miss may be is always inside
            chance = np.interp(middle[:, 0], self.bounds, (0, 1))
            values[chance < level, 1], values[chance > 1 - level, 2] = self.bounds
        return values.clip(*self.bounds)

    def updated(self, cells: Cells, predictions: Array, y: Array) -> tuple[Self, Mask]:
        """With these labels too; and which of them were set aside as slips."""
        columns, noise = self._columns(self.terms.columns(cells, predictions), predictions)
        before, errors = self._posterior(), (y - predictions) / noise
        after, aside = taught(before, columns, errors, self.doubted)
        if aside.all():
            doubted = self.doubted + sides(before, columns, errors)
            return self.model_copy(update={"doubted": doubted}), aside
        departure = Departure(
            labels=after.rows,
            sums=after.sums.tolist(),
            coefficients=after.coefficients.tolist(),
            mse=self.outline.mse(after),
        )
        bounds = widened(self.bounds, y[~aside])
        binary = self.binary and bool(np.isin(y[~aside], bounds).all())
        changes = {"departure": departure, "doubted": 0, "bounds": bounds, "binary": binary}
        return self.model_copy(update=changes), aside

    def expected_error(self, rows: int) -> tuple[float, tuple[float, float]]:
        """After an update, the median and a 90% interval of the MSE on so many rows."""
        assert self.departure is not None
        return self.rehearsal.interval(self._posterior(), self.departure.mse, rows, self.later)

    def rows_to_label(self, cells: Cells, predictions: Array, count: int) -> Index:
        blank = np.vstack([cells.blank, np.zeros(len(cells))])
        columns, noise = self._columns(self.terms.columns(cells, predictions), predictions)
        return most_useful(columns, noise, blank.mean(axis=0), self._posterior().covariance, count)

    def _corrected(self, terms: Array, predictions: Array) -> Array:
        if self.departure is None:
            return predictions
        columns, noise = self._columns(terms, predictions)
        corrected = predictions + noise * (columns @ self.departure.coefficients)
        if not (self.binary and self.margin):
            return corrected.clip(*self.bounds)
        return corrected.clip(*(end + self.margin * (predictions - end) for end in self.bounds))

    def _columns(self, terms: Array, predictions: Array) -> tuple[Array, Array]:
        noise = self.basis.noise(self.spread.sizes(terms))
        return self.basis.columns(terms, predictions, noise), noise

    def _posterior(self) -> Posterior:
        if self.departure is None:
            return Posterior.before(self.prior)
        return Posterior(self.prior, np.array(self.departure.sums), self.departure.labels)
