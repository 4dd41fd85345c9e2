"""Means and covariances of (x, y): all that a linear fit or its risk needs to know of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Index = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Moments:
    """Centred moments, divided by the total weight, with the label as the last column.

    Leading axes, if any, stack several sets of moments.
    """

    mean: Array
    covariance: Array

    @classmethod
    def of(cls, rows: Array, weights: Array | None = None) -> Self:
        """The moments of `rows`, optionally weighted."""
        share = np.full(len(rows), 1 / len(rows)) if weights is None else weights / weights.sum()
        mean = share @ rows
        scaled = rows - mean
        if weights is None or not np.ptp(weights):
            return cls(mean, scaled.T @ scaled / len(rows))
        scaled *= np.sqrt(share)[:, None]
        return cls(mean, scaled.T @ scaled)

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        return cls(np.stack([p.mean for p in parts]), np.stack([p.covariance for p in parts]))

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.mean[index], self.covariance[index])

    @property
    def variances(self) -> Array:
        return np.einsum("...ii->...i", self.covariance).clip(0)

    def mix(self, mixture: Array, apart: Array | float = 1.0) -> Self:
        """The moments of a mixture of the stack, or of one mixture per row of `mixture`.

        The spread between the members' means counts `apart` times.
        """
        mixed = self.within(mixture)
        offsets = self.mean - mixed.mean[..., None, :]
        between = (offsets.mT * (apart * mixture)[..., None, :]) @ offsets
        return type(self)(mixed.mean, mixed.covariance + between)

    def within(self, mixture: Array) -> Self:
        """As `mix`, but without the spread between the members' means."""
        return type(self)(mixture @ self.mean, np.tensordot(mixture, self.covariance, 1))

    def risks(self, coefficients: Array, intercepts: Array) -> Array:
        """The risk of each fit (columns) on each member of the stack (rows)."""
        residuals = np.column_stack([coefficients, -np.ones_like(intercepts)])
        spread = [np.vecdot(residuals @ covariance, residuals) for covariance in self.covariance]
        return np.maximum(spread, 0) + (self.mean @ residuals.T + intercepts) ** 2

    def risk(self, coefficients: Array, intercept: Array | float) -> Array:
        """The exact mean of (y - xβ - intercept)² over the rows behind these moments."""
        minus_one = np.full((*coefficients.shape[:-1], 1), -1.0)
        residual = np.concatenate([coefficients, minus_one], axis=-1)
        bias = (self.mean * residual).sum(axis=-1) + intercept
        spread = (residual[..., None, :] @ self.covariance @ residual[..., None])[..., 0, 0]
        return np.maximum(spread, 0) + bias**2
