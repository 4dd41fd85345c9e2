"""Importance weights ŵ = p_target / p_source at a source's rows (eq 2)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sourcewise.core.moments import Array
from sourcewise.paper.folds import FOLDS, splits
from sourcewise.paper.ratio_kernels import kliep, ulsif
from sourcewise.paper.ratio_models import LogRatio, gaussian, logistic

Estimator = Callable[[Array, Array], LogRatio]
"""From source rows and target rows to their log ratio."""

ESTIMATORS: dict[str, Estimator] = {
    "logistic": logistic,
    "gaussian": gaussian,
    "ulsif": ulsif,
    "kliep": kliep,
}
FITTED_ROWS = 4096
"""The most rows of either table that an estimator is fitted on."""
LOG_RANGE = 30.0
"""No weight is smaller than exp(-LOG_RANGE) times the largest."""


@dataclass(frozen=True)
class Ratios:
    """Positive weights of mean 1, each from a fit that did not see its row."""

    weights: Array
    unclipped: Array
    variance: float
    """B of eq 6: the jackknife variance of a weight over the folds, averaged over the rows."""


def estimate(
    source: Array,
    target: Array,
    estimator: Estimator = logistic,
    clip_quantile: float | None = None,
) -> Ratios:
    """Cross-fit the weights of `source`. Both tables' rows must be in random order."""
    source, target = standardise(source, target)
    replicates, held_out = [], np.empty(len(source))
    folds = zip(splits(len(source)), splits(len(target)), strict=True)
    for (train, held), (target_train, _) in folds:
        fitted = estimator(source[train[:FITTED_ROWS]], target[target_train[:FITTED_ROWS]])
        log_ratio = fitted(source)
        held_out[held] = log_ratio[held] - log_mean(log_ratio)  # the fits' constants differ
        replicates.append(normalise(clip(log_ratio, clip_quantile)))
    variance = (FOLDS - 1) * float(np.var(replicates, axis=0).mean())
    return Ratios(normalise(clip(held_out, clip_quantile)), normalise(held_out), variance)


def standardise(source: Array, target: Array) -> tuple[Array, Array]:
    """Scale each column over both tables together. Constant columns become zero."""
    columns = np.concatenate([source.T, target.T], axis=1).copy(order="C")
    columns -= columns[:, :1].copy()
    columns -= columns.mean(axis=1, keepdims=True)
    spread = np.sqrt((columns**2).mean(axis=1, keepdims=True))
    rows = (columns / np.where(spread > 0, spread, 1)).T
    return rows[: len(source)], rows[len(source) :]


def log_mean(log_ratio: Array) -> float:
    """The log of the mean ratio, without overflow."""
    largest = log_ratio.max()
    return largest + np.log(np.exp(log_ratio - largest).mean())


def normalise(log_ratio: Array) -> Array:
    """Positive weights of mean 1, however large or small the log ratios are."""
    weights = np.exp(np.maximum(log_ratio - log_ratio.max(), -LOG_RANGE))
    return weights / weights.mean()


def clip(log_ratio: Array, quantile: float | None) -> Array:
    """Cap the log ratios at the one that stands at `quantile`."""
    if quantile is None:
        return log_ratio
    position = int(quantile * (len(log_ratio) - 1))
    return np.minimum(log_ratio, np.partition(log_ratio, position)[position])
