"""Fit boosted trees, or a user's regressor, to what a linear fit leaves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.boosting import lightgbm
from sourcewise.core.ensemble import Regressors, Trees, seeded, with_prediction
from sourcewise.core.model import Model
from sourcewise.core.moments import Array

FOLDS = 3
MOST_TREES = 300
PATIENCE = 10
BOOSTING = {
    "learning_rate": 0.12,
    "num_leaves": 31,
    "min_data_in_leaf": 20,
    "max_bin": 127,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Residuals:
    """What the linear fit along `direction` leaves, and each row's weight and fold."""

    X: Array
    direction: Array
    values: Array
    weights: Array
    folds: NDArray[np.intp]

    def splits(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        held_out = [self.folds == fold for fold in np.unique(self.folds)]
        return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


def cross_fit(rows: Residuals, regressor: Any, seed: int) -> tuple[Trees | Regressors, Array]:
    """A member for each fold, and each row's prediction by the member that did not see it."""
    return boost(rows, seed) if regressor == "boosted" else fit_clones(rows, regressor, seed)


def boost(rows: Residuals, seed: int) -> tuple[Trees, Array]:
    """Grow all folds together, and stop when their mean held-out error no longer falls."""
    inputs = with_prediction(rows.X, rows.direction)
    data = lightgbm().Dataset(inputs, rows.values, weight=rows.weights / rows.weights.mean())
    splits = rows.splits()
    outcome: Any = lightgbm().cv(
        BOOSTING | {"seed": seed},
        data,
        MOST_TREES,
        folds=splits,
        callbacks=[lightgbm().early_stopping(PATIENCE, verbose=False)],
        return_cvbooster=True,
    )
    boosters = outcome["cvbooster"].boosters
    held_out = np.empty(len(inputs))
    for booster, (_, held) in zip(boosters, splits, strict=True):
        held_out[held] = booster.predict(inputs[held])
    members = [booster.model_to_string() for booster in boosters]
    return Trees(direction=rows.direction.tolist(), members=members), held_out


def fit_clones(rows: Residuals, regressor: Any, seed: int) -> tuple[Regressors, Array]:
    members, held_out = [], np.empty(len(rows.X))
    for train, held in rows.splits():
        member = seeded(regressor, seed)
        weights = rows.weights[train] / rows.weights[train].mean()
        members.append(member.fit(rows.X[train], rows.values[train], sample_weight=weights))
        held_out[held] = member.predict(rows.X[held])
    return Regressors(members), held_out


def fit_residuals(
    base: Model, X: Array, y: Array, weights: Array, regressor: Any, random_state: int
) -> Model:
    """Add `regressor`, "boosted" or a scikit-learn one, to the linear model `base`."""
    residuals = y - base.predict(X)
    unit = float(residuals.std()) or 1.0
    direction = np.array(base.coefficients) / (float(y.std()) or 1.0)
    rows = Residuals(X, direction, residuals / unit, weights, np.arange(len(y)) % FOLDS)
    ensemble, _ = cross_fit(rows, regressor, random_state)
    return base.model_copy(update={"ensemble": ensemble, "ensemble_weight": unit})
