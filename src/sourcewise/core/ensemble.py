"""Flexible regressors whose mean prediction is one more column of the model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array


class Trees(BaseModel):
    """Boosted trees on the features and on a linear fit's prediction."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    direction: list[float]
    members: list[str]
    """In LightGBM's text format."""

    def predict(self, X: Array) -> Array:
        from lightgbm import Booster

        inputs = with_prediction(X, np.array(self.direction))
        return np.mean([Booster(model_str=text).predict(inputs) for text in self.members], axis=0)


@dataclass(frozen=True)
class Regressors:
    """Fitted clones of a user's scikit-learn regressor."""

    members: list[Any]

    def predict(self, X: Array) -> Array:
        return np.mean([member.predict(X) for member in self.members], axis=0)


def with_prediction(X: Array, direction: Array) -> Array:
    """Single precision keeps rounding noise from splitting rows that are equal."""
    return np.column_stack([X, X @ direction]).astype(np.float32)
