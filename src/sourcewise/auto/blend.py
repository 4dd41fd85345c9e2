"""Start from a fixed blend, and let the backtest move it as far as its evidence goes."""

from collections.abc import Callable

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.quadratic import minimise_on_simplex
from sourcewise.core.moments import Array

SPREAD = 0.04
"""The variance of a weight about its prior, before any backtest."""
SPREAD_IN_TIME = 0.002
"""The same where all the stand-ins share one stretch of time, and so can all mislead alike."""
ROUNDS = 2

Combiner = Callable[[Array, Array, Array, float], Array]
"""From the stand-ins' error products and importance, the prior and its spread, to weights."""


def blend(products: Array, importance: Array, prior: Array, spread: float = SPREAD) -> Array:
    """The weights a on the simplex that minimise aᵀRa + λ‖a - prior‖².

    R is the stand-ins' mean risk, each relative to the prior's. Ten sources are ten observations,
    however many rows they have, so λ grows with how much they disagree on which way to move: one
    that all agree on is followed to the end.
    """
    share, risks = importance / importance.sum(), products @ prior @ prior
    products = products / (risks + risks.mean() / 100)[:, None, None]
    risk, away = np.tensordot(share, products, 1), np.eye(len(prior)) - prior[:, None]
    weights, curvature = prior, risk.trace() - risk.sum() / len(prior)
    for _ in range(ROUNDS):
        pull = disagreement(products @ weights, share) / (curvature * spread or 1.0)
        weights = minimise_on_simplex(risk + pull * away.T @ away)
    return weights


def disagreement(gradients: Array, share: Array) -> float:
    """The sampling variance of the stand-ins' mean gradient, along the simplex."""
    along = gradients - gradients.mean(axis=1, keepdims=True)
    return float(
        share**2 @ ((along - share @ along) ** 2).sum(axis=1) / max(1 - share @ share, 1e-9)
    )


def nested(backtest: Backtest, prior: Array, spread: float, combine: Combiner = blend) -> Array:
    """Each row's prediction by a blend that its stand-in's family did not help to choose."""
    blends = [
        combine(backtest.products[others], backtest.importance[others], prior, spread)
        if others.any()
        else prior
        for others in backtest.families[:, None] != backtest.families
    ]
    return np.vecdot(backtest.predictions, np.array(blends)[backtest.stand_in])
