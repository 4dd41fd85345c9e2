"""Backtest the update: each stand-in gets a few of its own labels, and is scored on the rest."""

import math
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.errors.posterior import Posterior
from sourcewise.auto.errors.prior import Prior
from sourcewise.auto.errors.ranks import calibrate
from sourcewise.auto.errors.robust import taught
from sourcewise.auto.errors.spread import widths
from sourcewise.auto.errors.stand_in import StandIn
from sourcewise.core.moments import Array, Index

LABELS = 10
TURNS = 32
"""Few stand-ins take several each, with other labels."""
DRIFT, LATER = 0.1, 0.2
"""Deviations of log MSE that no labels remove: of any target, and of one after the sources."""
NINETY = 1.7
"""The deviations on either side that hold 90%, by Student's t for as many turns."""


class Turn(NamedTuple):
    before: float
    after: float
    expected: float
    scores: Array
    family: int


class Rehearsal(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    labels: int
    """How many each stand-in got: ten, or half the rows of the usual one."""
    gain: float
    """The MSE after them over that before, as a geometric mean."""
    bias: float
    """The mean log of the MSE got over that expected."""
    variance: float
    """That log's, beyond what comes of scoring few rows."""
    scores: list[float]
    """The calibration of the rows' intervals after an update."""

    @classmethod
    def of(
        cls, stand_ins: list[StandIn], prior: Prior, bounds: tuple[float, float], resolution: float
    ) -> Self:
        labels = min(LABELS, int(np.median([len(each.y) for each in stand_ins])) // 2)
        able = [each for each in stand_ins if len(each.y) >= 2 * labels]
        start = Posterior.before(prior)
        turns = [
            take_turn(each, np.arange(labels) + labels * number, start, bounds)
            for each in able
            for number in range(max(TURNS // len(able), 1))
        ]
        before, after, expected = np.log(np.array([turn[:3] for turn in turns]).T + resolution)
        rows = np.array([len(turn.scores) for turn in turns])
        surprises, chance = after - expected, sampling(prior, rows).mean()
        return cls(
            labels=labels,
            gain=np.exp(np.mean(after - before)),
            bias=surprises.mean(),
            variance=max(surprises.var() - chance, surprises.var() / 4),
            scores=calibrate(
                np.concatenate([turn.scores for turn in turns]),
                np.repeat([turn.family for turn in turns], rows),
            ),
        )

    def interval(
        self, posterior: Posterior, expected: float, rows: int, later: bool
    ) -> tuple[float, tuple[float, float]]:
        """The median and a 90% interval of the MSE on so many rows. More labels narrow it.

        After a leap the stand-ins say nothing, and the labels must tell both noise and departure.
        """
        prior, labels = posterior.prior, posterior.rows
        share = (prior.noise_rows + self.labels) / (prior.noise_rows + labels)
        unrehearsed = 2 * posterior.leapt**2 * sampling(prior, labels)
        variance = np.maximum(share * self.variance, unrehearsed)
        variance += sampling(prior, rows) + (LATER if later else DRIFT) ** 2
        middle = expected * math.exp(min(share, 1) * self.bias)
        factor = math.exp(NINETY * math.sqrt(variance))
        return middle, (middle / factor, middle * factor)


def take_turn(table: StandIn, places: Index, start: Posterior, bounds: tuple[float, float]) -> Turn:
    few = places % len(table.y)
    rest = np.delete(np.arange(len(table.y)), few)
    posterior, _ = taught(start, table.columns[few], table.errors[few])
    moved = table.predictions + table.noise * (table.columns @ posterior.coefficients)
    before, after = table.y - table.predictions, table.y - moved.clip(*bounds)
    expected, size = table.outline.mse(posterior), table.outline.size
    scores = widths(after, table.below) / table.sizes / np.sqrt(expected / size)
    risks = (before[rest] ** 2).mean(), (after[rest] ** 2).mean()
    return Turn(*risks, expected, scores[rest], table.family)


def sampling(prior: Prior, rows: Array | int) -> Array:
    """The variance of a log MSE that is measured on so many rows."""
    return np.log1p(2 / (prior.row_worth * rows))
