"""Flexible regressors whose mean prediction is one more column of the model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.boosting import lightgbm
from sourcewise.core.moments import Array


class Trees(BaseModel):
    """Boosted trees on the features and on a linear fit's prediction."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    direction: list[float]
    members: list[str]
    """In LightGBM's text format."""

    def predict(self, X: Array) -> Array:
        inputs = with_prediction(X, np.array(self.direction))
        boosters = (lightgbm().Booster(model_str=text) for text in self.members)
        return np.mean([booster.predict(inputs) for booster in boosters], axis=0)


@dataclass(frozen=True)
class Regressors:
    """Fitted clones of a user's scikit-learn regressor."""

    members: list[Any]

    def predict(self, X: Array) -> Array:
        return np.mean([member.predict(X) for member in self.members], axis=0)


def with_prediction(X: Array, direction: Array) -> Array:
    """Single precision keeps rounding noise from splitting rows that are equal."""
    return np.column_stack([X, X @ direction]).astype(np.float32)


def seeded(regressor: Any, seed: int) -> Any:
    """A clone of a user's regressor, which gets the run's seed if it has none of its own."""
    from sklearn.base import clone  # slow to import, and `predict` does without it

    settings = regressor.get_params()
    unseeded = [
        name for name in settings if name.endswith("random_state") and settings[name] is None
    ]
    return clone(regressor).set_params(**dict.fromkeys(unseeded, seed))
