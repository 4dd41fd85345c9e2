"""A sum of effects: a line in each number's normal score, and a value for each level."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.cells import Cells
from sourcewise.auto.learners.effects import Codes, level_effects, outside_effects
from sourcewise.core.model import BLOCK_ROWS
from sourcewise.core.moments import Array, Index, Moments
from sourcewise.core.ridge import ridge

PENALTY = 10.0
"""In rows."""
FITTED_ROWS = 50_000


class Additive(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    intercept: float
    slopes: list[float]
    effects: list[list[float]]
    """Of each level, for each category that has many."""

    @classmethod
    def fit(
        cls, cells: Cells, codes: Codes, y: Array, weights: Array, source: Index, units: Index
    ) -> tuple[Self, Array]:
        """The fit, and its `lines` for these rows, with effects from outside each row's unit.

        Effects are learnt from `codes`, of which `cells` may hide some.
        """
        rows = slice(None, None, -(-len(y) // FITTED_ROWS))
        X, weights = cells.scored[rows].design(), weights / weights.mean()
        slopes, intercept = mixed_ridge(X, y[rows], weights[rows], source[rows])
        lines, effects = [_linear(cells, slopes, intercept)], []
        left = y - lines[0]
        for j in cells.layout.many:
            levels = len(cells.layout.categories[j].levels)
            effects.append(level_effects(codes[j], levels, left, weights).tolist())
            own = outside_effects(codes[j], left, weights, units)
            lines.append(np.where(cells.codes[j] < 0, 0, own))
            left = left - own
        return cls(intercept=intercept, slopes=slopes.tolist(), effects=effects), np.array(lines)

    def lines(self, cells: Cells) -> Array:
        """The linear part, and then each category's effects. Their sum is the prediction."""
        return np.vstack(
            [_linear(cells, np.array(self.slopes), self.intercept), *cells.effects(self.effects)]
        )


def _linear(cells: Cells, slopes: Array, intercept: float) -> Array:
    blocks = (
        cells.scored[start : start + BLOCK_ROWS] for start in range(0, len(cells), BLOCK_ROWS)
    )
    return np.concatenate([block.design() @ slopes for block in blocks]) + intercept


def mixed_ridge(X: Array, y: Array, weights: Array, source: Index) -> tuple[Array, float]:
    """Ridge in which each source has a random level. A source's rows lie together.

    The more the levels differ, the less a source's mean says beyond one row's worth, and the more
    the slopes come from within the sources.
    """
    rows, starts = np.column_stack([X, y]), np.flatnonzero(np.diff(source, prepend=-1))
    sizes = np.add.reduceat(weights, starts)
    means = np.add.reduceat(rows * weights[:, None], starts) / sizes[:, None]
    rows -= np.repeat(means, np.diff(starts, append=len(y)), axis=0)
    rows *= np.sqrt(weights)[:, None]
    within, ratio = rows.T @ rows, 0.0
    for _ in range(3):
        worth = sizes / (1 + ratio * sizes)
        between = Moments.of(means, worth)
        slopes, intercept = ridge(
            Moments(between.mean, within + worth.sum() * between.covariance), PENALTY
        )
        residual = np.append(-slopes, 1)
        noise = residual @ within @ residual / max(len(y) - len(sizes), 1)
        spread = (
            np.average((means @ residual - intercept) ** 2, weights=sizes) - noise / sizes.mean()
        )
        ratio = min(max(spread, 0) / noise, 1e6) if noise > 0 else 0.0
    return slopes, float(intercept)
