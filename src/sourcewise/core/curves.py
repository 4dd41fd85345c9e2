"""Extra columns that let a ridge fit bend: hinges, and products of two features."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array
from sourcewise.core.ridge import leading

KNOTS = (0.2, 0.5, 0.8)
TAIL = 0.002
PRODUCTS = 48
SCREENED_ROWS = 16_384


class Curves(BaseModel):
    """Bounded functions of z, which is the leading features and then a linear fit's prediction.

    Being bounded, they leave extrapolation to the linear part of the model.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    features: list[int]
    direction: list[float]
    hinges: list[tuple[int, float, float, float]]
    """(j, low, knot, high) stands for |clip(z_j, low, high) - knot|."""
    products: list[tuple[int, int]]
    """(i, j) stands for 3 tanh(z_i / 2) tanh(z_j / 2)."""

    @classmethod
    def chosen(cls, X: Array, direction: Array, residuals: Array, weights: Array) -> Self:
        """Hinges at quantiles, and the products that best follow what `direction` leaves."""
        step = -(-len(X) // SCREENED_ROWS)
        plain = cls(
            features=leading(direction).tolist(),
            direction=direction.tolist(),
            hinges=[],
            products=[],
        )
        z = plain.inputs(X[::step])
        products = best_products(np.tanh(z / 2), residuals[::step], weights[::step])
        return plain.model_copy(update={"hinges": hinges(z), "products": products})

    def inputs(self, X: Array) -> Array:
        """z, a row for each of its columns."""
        return np.vstack([X.T[self.features], X @ np.array(self.direction)])

    def columns(self, X: Array) -> Array:
        z = self.inputs(X)
        squashed = np.sqrt(3) * np.tanh(z / 2)
        j, low, knot, high = np.reshape(self.hinges, (-1, 4)).T[..., None]
        first, second = np.transpose(self.products)
        lines = np.empty((len(j) + len(first), len(X)))
        bent, products = lines[: len(j)], lines[len(j) :]
        z.take(j[:, 0].astype(int), axis=0, out=bent, mode="clip")
        np.minimum(np.maximum(bent, low, out=bent), high, out=bent)
        bent -= knot
        np.abs(bent, out=bent)
        np.multiply(squashed[first], squashed[second], out=products)
        return lines.T


def hinges(z: Array) -> list[tuple[int, float, float, float]]:
    """Knots at quantiles of each input, rounded so that the model repeats no row's value."""
    positions = (np.array([TAIL, *KNOTS, 1 - TAIL]) * (z.shape[1] - 1)).round().astype(int)
    quantiles = np.sort(z, axis=1)[:, positions].round(2).tolist()
    return [
        (j, low, knot, high)
        for j, (low, *knots, high) in enumerate(quantiles)
        for knot in sorted(set(knots) - {low, high})
    ]


def best_products(squashed: Array, residuals: Array, weights: Array) -> list[tuple[int, int]]:
    """The pairs of inputs whose product has the largest score statistic against the residuals."""
    centred = squashed - squashed.mean(axis=1, keepdims=True)
    signal = (centred * (weights * residuals)) @ centred.T
    size = (centred**2 * weights) @ (centred**2).T
    first, second = np.triu_indices(len(centred))
    best = leading((signal / np.sqrt(size + 1e-9))[first, second], PRODUCTS)
    return list(zip(first[best].tolist(), second[best].tolist(), strict=True))
