"""Blend the candidates by how they did on sources that played the target."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sourcewise.auto.quadratic import minimise_on_simplex
from sourcewise.core.moments import Array

CAUTION = 20.0
MOST_PULL = 0.03

Combiner = Callable[[Array, Array], Array]
"""From the stand-ins' error products and importance to a weight for each candidate."""


def blend(products: Array, importance: Array) -> Array:
    """The weights a on the simplex with the least backtested risk, pulled towards equal weights.

    `products[j]` holds the mean products of the candidates' errors on stand-in j, so aᵀ·products·a
    is the blend's exact risk there. Each stand-in's risks are relative to the even blend's. The
    pull is in units of the candidates' disagreement, and weakens as stand-ins are added. It is
    capped by the best candidate's risk, so that it never revives a candidate that is plainly bad.
    """
    share = importance / importance.sum()
    even = products.mean(axis=(1, 2))
    risk = np.tensordot(share / np.where(even > 0, even, 1.0), products, 1)
    pull = CAUTION * (share @ share) * min(disagreement(risk), MOST_PULL * risk.diagonal().min())
    return minimise_on_simplex(risk + pull * np.eye(len(risk)))


def disagreement(products: Array) -> Array:
    """The variance between the candidates' predictions, which needs no labels. It is never zero."""
    mean_risk = np.einsum("...ii->...i", products).mean(axis=-1)
    return np.maximum(mean_risk - products.mean(axis=(-2, -1)), 1e-14 * mean_risk)


def nested_risks(
    products: Array, importance: Array, unrelated: NDArray[np.bool_], combine: Combiner = blend
) -> Array:
    """Each stand-in's risk under a blend that neither it nor its family helped to choose."""
    blends = np.array([combine(products, importance * others + 1e-12) for others in unrelated])
    return np.einsum("ja,jab,jb->j", blends, products, blends)


def restrained(shares: Array, products: Array, gain: float) -> Array:
    """Move a blend towards the first candidate if it strays further from it than was backtested.

    `products` has the target last. The blend may stray as far there as it did on any stand-in, and
    always keeps a share of its departure equal to its backtested `gain`, between 0 and 1.
    """
    first = np.eye(len(shares))[0]
    strayed = np.einsum("a,jab,b->j", shares - first, products, shares - first).clip(1e-300)
    return first + np.clip(strayed[:-1].max() / strayed[-1], gain, 1) * (shares - first)
