"""What a user could do instead, behind the product's own `fit` and `predict`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

from experiments.baselines import tuned_lightgbm
from experiments.settings import Array

Weigher = Callable[[Array, Array], Array]
"""From the sources' rows and the target's to weights with mean 1."""

LEAST_WEIGHT = 1e-6


def ridge() -> RidgeCV:
    """Ridge with an intercept, and the penalty that leave-one-out prefers."""
    return RidgeCV(alphas=10.0 ** np.arange(-3, 4))


def floored(weights: Array) -> Array:
    """Weights with mean 1, raised to where leave-one-out can tell the penalties apart.

    If one or two rows hold all the weight, nothing is left to fit without them. The penalties then
    tie, and the processor's rounding chooses among them.
    """
    return np.maximum(weights, LEAST_WEIGHT)


def boosting() -> HistGradientBoostingRegressor:
    return HistGradientBoostingRegressor(random_state=0)


def skada_gaussian_weights(X: Array, X_target: Array) -> Array:
    from skada import GaussianReweightAdapter  # slow to import, and few jobs need it

    return _skada_weights(GaussianReweightAdapter(), X, X_target)


def skada_kliep_weights(X: Array, X_target: Array) -> Array:
    from skada import KLIEPReweightAdapter

    gammas = [factor / X.shape[1] for factor in (0.1, 1.0)]
    return _skada_weights(KLIEPReweightAdapter(gammas, cv=3, random_state=0), X, X_target)


def _skada_weights(adapter: Any, X: Array, X_target: Array) -> Array:
    """A row where both densities underflow, which skada weighs as 0/0, gets no weight."""
    rows, side = np.vstack([X, X_target]), np.repeat([1, -1], [len(X), len(X_target)])
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = adapter.fit(rows, sample_domain=side).compute_weights(rows, sample_domain=side)
    weights = np.nan_to_num(weights[: len(X)], nan=0, posinf=0)
    return weights / weights.mean()


class Peer:
    """Standardises the features over the sources, and leaves the choice of `model` to `learn`."""

    def learn(self, X: Array, y: Array, rows: dict[Any, Any], X_target: Array) -> Any:
        """A fitted regressor. `rows` holds the positions of each source's rows."""
        raise NotImplementedError

    def fit(self, X: pd.DataFrame, y: pd.Series, groups: pd.Series, X_target: pd.DataFrame) -> Self:
        self.scale = StandardScaler().fit(X).transform
        rows = groups.groupby(groups).indices
        self.model = self.learn(self.scale(X), y.to_numpy(), rows, self.scale(X_target))
        return self

    def predict(self, X: pd.DataFrame) -> Array:
        return self.model.predict(self.scale(X))


@dataclass
class Pooled(Peer):
    """One regressor on all the rows, optionally with importance weights."""

    regressor: Callable[[], Any] = ridge
    weigh: Weigher | None = None

    def learn(self, X: Array, y: Array, rows: dict[Any, Any], X_target: Array) -> Any:
        weights = floored(self.weigh(X, X_target)) if self.weigh else None
        return self.regressor().fit(X, y, sample_weight=weights)


class TunedLightGBM(Peer):
    def learn(self, X: Array, y: Array, rows: dict[Any, Any], X_target: Array) -> Any:
        groups = np.empty(len(y), int)
        for number, inside in enumerate(rows.values()):
            groups[inside] = number
        return tuned_lightgbm(X, y, groups)


class HindsightSource(Peer):
    """The best single source's ridge. Nobody can deploy it, since it needs the scored labels."""

    def learn(self, X: Array, y: Array, rows: dict[Any, Any], X_target: Array) -> Any:
        return [ridge().fit(X[inside], y[inside]) for inside in rows.values()]

    def least_mse(self, X: pd.DataFrame, y: pd.Series) -> float:
        scaled = self.scale(X)
        return min(np.mean((model.predict(scaled) - y.to_numpy()) ** 2) for model in self.model)
