"""The fitted regressor, as plain data."""

import numpy as np
from pydantic import BaseModel, ConfigDict, InstanceOf

from sourcewise.core.curves import Curves
from sourcewise.core.ensemble import Regressors, Trees
from sourcewise.core.moments import Array

BLOCK_ROWS = 16_384


class Model(BaseModel):
    """A predictor on encoded features. Its JSON form is what `model.json` stores.

    With x = (features - centre) / scale, it predicts
    intercept + x·coefficients + curves(x)·curve_coefficients + ensemble(x)·ensemble_weight.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    intercept: float
    coefficients: list[float]
    centre: list[float] | float = 0.0
    scale: list[float] | float = 1.0
    curves: Curves | None = None
    curve_coefficients: list[float] = []
    ensemble: Trees | InstanceOf[Regressors] | None = None
    ensemble_weight: float = 0.0

    @property
    def savable(self) -> bool:
        return not isinstance(self.ensemble, Regressors)

    def predict(self, X: Array) -> Array:
        X = (X - np.array(self.centre)) / np.array(self.scale)
        prediction = X @ np.array(self.coefficients) + self.intercept
        if self.curves is not None:
            for start in range(0, len(X), BLOCK_ROWS):
                block = slice(start, start + BLOCK_ROWS)
                prediction[block] += self.curves.columns(X[block]) @ self.curve_coefficients
        if self.ensemble is not None:
            prediction += self.ensemble_weight * self.ensemble.predict(X)
        return prediction
