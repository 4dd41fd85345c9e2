"""The fitted blend, as plain data."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, InstanceOf

from sourcewise.auto.cells import Cells, Layout
from sourcewise.auto.chances import softened
from sourcewise.auto.learners.inputs import Inputs, Matrix
from sourcewise.auto.learners.link import Link
from sourcewise.core.boosting import lightgbm
from sourcewise.core.model import Model
from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows

THREADED_ROWS = 2_048
"""For fewer, waking other threads can take longer than predicting does."""
PARSED = 48
"""The most sets of trees that are kept ready: those of sixteen models."""


class Linear(BaseModel):
    """The ridge fits, which add up to one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    effects: list[list[float]]
    model: Model

    def predict(self, cells: Cells) -> Array:
        return self.model.predict(cells.linear_design(cells.effects(self.effects)))


class Boosted(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    weight: float
    link: Link
    inputs: Inputs
    drift: list[float]
    """How far each group had lately been from the trees."""
    trees: str
    """In LightGBM's text format."""

    def predict(self, cells: Cells) -> Array:
        X, start = self.inputs.of(cells)
        trees = _booster(self.trees).predict(X, num_threads=int(len(X) < THREADED_ROWS))
        z = start + trees + cells.drift(self.drift)
        return self.weight * self.link.back(z)


@dataclass(frozen=True)
class Custom:
    """A fitted clone of a user's regressor, which cannot be saved."""

    weight: float
    link: Link
    inputs: Inputs
    regressor: Any

    def predict(self, cells: Cells) -> Array:
        X, start = self.inputs.of(cells)
        return self.weight * self.link.back(start + self.regressor.predict(finite(X, cells.layout)))


class Blend(BaseModel):
    """The sum of its members' weighted predictions, kept to where a label can lie."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    layout: Layout
    members: list[Linear | Boosted | InstanceOf[Custom]]
    lowest: float | None
    highest: float | None
    softness: float | None = None
    """For a label of 0 or 1: how gradually a probability nears those."""

    @property
    def savable(self) -> bool:
        return not any(isinstance(member, Custom) for member in self.members)

    @property
    def bounds(self) -> tuple[float, float]:
        return (
            -np.inf if self.lowest is None else self.lowest,
            np.inf if self.highest is None else self.highest,
        )

    def predict(self, rows: Rows) -> Array:
        return self.of(self.layout.cells(rows))

    def of(self, cells: Cells) -> Array:
        return self.bounded(np.sum([member.predict(cells) for member in self.members], axis=0))

    def bounded(self, predictions: Array) -> Array:
        if self.softness is None:
            return predictions.clip(*self.bounds)
        return softened(predictions, self.softness)


def finite(X: Matrix, layout: Layout) -> Array:
    """Inputs for a regressor that knows neither blanks nor categories."""
    codes, numbers, rest = np.split(X.T, np.cumsum([len(layout.categories), len(layout.numbers)]))
    cells = Cells(layout, numbers.astype(float), codes.astype(np.int32))
    return np.hstack([cells.design(), np.nan_to_num(rest).T])


@lru_cache(maxsize=PARSED)
def _booster(trees: str) -> Any:
    return lightgbm().Booster(model_str=trees)
