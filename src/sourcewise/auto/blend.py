"""Start from a fixed blend, and let the backtest move it as far as its evidence goes."""

from collections.abc import Callable

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.quadratic import minimise_on_simplex
from sourcewise.core.moments import Array

TAU = 0.02
REL = 0.5
ROUNDS = 3

Combiner = Callable[[Array, Array, Array], Array]
"""From the stand-ins' error products and importance, and the prior, to each fit's weight."""


def blend(products: Array, importance: Array, prior: Array) -> Array:
    """The weights a on the simplex that minimise aᵀRa + λ‖a - prior‖², R being the mean risk."""
    share = importance / importance.sum()
    products = (
        products / ((risks := products @ prior @ prior) + 0.01 * risks.mean())[:, None, None] ** REL
    )
    risk, weights = np.tensordot(share, products, 1), prior
    away = np.eye(len(prior)) - prior[:, None]
    for _ in range(ROUNDS):
        slopes = products @ weights
        slopes = slopes - slopes.mean(axis=1, keepdims=True)
        slopes -= share @ slopes
        doubt = share**2 @ (slopes**2).sum(axis=1) / max(1 - share @ share, 1e-9)
        curvature = risk.trace() - risk.sum() / len(prior)
        weights = minimise_on_simplex(risk + doubt / (curvature * TAU or 1.0) * away.T @ away)
    return weights


def nested(backtest: Backtest, prior: Array, combine: Combiner = blend) -> Array:
    """Each row's prediction by a blend that its stand-in's family did not help to choose."""
    blends = [
        combine(backtest.products[others], backtest.importance[others], prior)
        if others.any()
        else prior
        for others in backtest.families[:, None] != backtest.families
    ]
    return np.vecdot(backtest.predictions, np.array(blends)[backtest.stand_in])
