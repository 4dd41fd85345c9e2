"""The second pass of Algorithm 1: the chosen sources' weighted rows, the fit and its error."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sourcewise.core import stability
from sourcewise.core.model import Model
from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import Source
from sourcewise.core.ridge import ridge
from sourcewise.core.settings import Settings
from sourcewise.paper.folds import splits
from sourcewise.paper.residual import fit_residuals


def read_shuffled(source: Source, random_state: int) -> tuple[Array, Array]:
    """A source's rows in random order, as the folds need them."""
    X, y = source.read()
    return shuffled(X, random_state), shuffled(y, random_state)


def shuffled(rows: np.ndarray, random_state: int) -> np.ndarray:
    return rows[np.random.default_rng(random_state).permutation(len(rows))]


def row_weights(sources: list[Source], weights: Array, random_state: int) -> pd.Series | None:
    """The `weights` of these sources' shuffled rows by source and position, with a mean of 1."""
    places = [shuffled(source.places(), random_state) for source in sources if source.places]
    if len(places) < len(sources):
        return None
    names = np.repeat(np.array([source.name for source in sources], object), list(map(len, places)))
    index = pd.MultiIndex.from_arrays([names, np.concatenate(places)], names=["source", "row"])
    used = pd.Series(weights, index, name="weight")[weights > 0]
    return (used / used.mean()).sort_index()


@dataclass(frozen=True)
class WeightedRows:
    """The rows of a mixture, weighted by π_k ŵ / n_k as in eq 9."""

    X: Array
    y: Array
    weights: Array

    @classmethod
    def of(cls, tables: list[tuple[Array, Array]], ratios: Array, mixture: Array) -> Self:
        """`ratios` holds ŵ for the rows of `tables`, end to end."""
        sizes = np.array([len(y) for _, y in tables])
        X, y = (np.concatenate(parts) for parts in zip(*tables, strict=True))
        return cls(X, y, np.repeat(mixture / sizes, sizes) * ratios)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.X[rows], self.y[rows], self.weights[rows])

    @property
    def moments(self) -> Moments:
        return Moments.of(np.column_stack([self.X, self.y]), self.weights)


def fit_model(rows: WeightedRows, settings: Settings) -> Model:
    """The weighted ridge of eq 9, with the user's model fitted to what it leaves."""
    coefficients, intercept = ridge(rows.moments, settings.paper.ridge_penalty)
    model = Model(intercept=float(intercept), coefficients=coefficients.tolist())
    if settings.model in ("auto", "ridge"):
        return model
    used = rows[rows.weights > 0]
    return fit_residuals(model, used.X, used.y, used.weights, settings.model, settings.random_state)


def held_out_errors(rows: WeightedRows, settings: Settings) -> Array:
    """Each row's squared error under a model that was fitted without its fold."""
    errors = np.empty(len(rows.y))
    for train, held in splits(len(rows.y)):
        errors[held] = rows.y[held] - fit_model(rows[train], settings).predict(rows.X[held])
    return errors**2


def impartial_weights(tables: list[tuple[Array, Array]], ratios: Array, mixture: Array) -> Array:
    """Row weights that give each source in use a share in proportion to its ESS.

    The mixture's own shares favour sources whose errors fell low by chance, so they would
    understate the error.
    """
    by_source = np.split(ratios, np.cumsum([len(y) for _, y in tables])[:-1])
    return np.concatenate(
        [
            weights / stability.second_moment(weights) * (share > 0)
            for weights, share in zip(by_source, mixture, strict=True)
        ]
    )


def error_interval(
    errors: Array, weights: Array, target_rows: int
) -> tuple[float, tuple[float, float]]:
    """The weighted mean of the squared errors, and a 90% interval for the target's MSE.

    It is a t interval on the log scale, for the sampling error of the weighted rows and that of
    the target's. It holds under pure covariate shift, with overlap and accurate weights.
    """
    share = weights / weights.sum()
    mean = float(share @ errors)
    if mean == 0:
        return 0.0, (0.0, 0.0)
    deviations = (errors / mean - 1) ** 2
    variance = share**2 @ deviations + share @ deviations / target_rows
    freedom = max(stability.effective_sample_size(weights) - 1, 1)
    factor = float(np.exp(stdtrit(freedom, 0.95) * np.sqrt(variance)))
    return mean, (mean / factor, mean * factor)
