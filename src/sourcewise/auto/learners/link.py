"""The scale on which a learner fits the label."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array

LEAST_SKEW = 1.2
"""How much longer than the lower tail the upper one must be for a logarithm."""


class Link(BaseModel):
    """z = (log(y - floor) - centre) / scale, or the same of y itself if there is no floor."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    floor: float | None = None
    centre: float = 0.0
    scale: float = 1.0
    highest: float = np.finfo(float).max
    """No prediction is further above the floor, for an exponential soon outruns any label."""
    smear: float = 1.0
    """The mean of y - floor over its geometric mean, given the features."""

    @classmethod
    def fit(cls, y: Array, logarithm: bool) -> Self:
        """A `logarithm` is taken only of skewed labels, with the floor that evens their tails."""
        low, middle, high = np.quantile(y, [0.05, 0.5, 0.95])
        link = cls()
        if (
            logarithm
            and high - middle > LEAST_SKEW * (middle - low)
            and np.any((y > y.min()) & (y < y.max()))
        ):
            even = low - (middle - low) ** 2 / (high + low - 2 * middle)
            floor = min(even, y.min() - (y.mean() - y.min()) / 10)
            link = cls(floor=floor, highest=2 * y.max() - y.min() - floor)
        z = link.forward(y)
        return link.model_copy(update={"centre": z.mean(), "scale": z.std() if np.ptp(z) else 1.0})

    def forward(self, y: Array) -> Array:
        return ((y if self.floor is None else np.log(y - self.floor)) - self.centre) / self.scale

    def back(self, z: Array) -> Array:
        z = self.centre + self.scale * z
        if self.floor is None:
            return z
        return self.floor + self.smear * np.exp(z.clip(max=np.log(self.highest)))

    def unbiased(self, held_out: Array, y: Array, weights: Array) -> Self:
        """With the smear that the errors of these held-out predictions call for."""
        if self.floor is None:
            return self
        errors = self.scale * (self.forward(y) - held_out)
        errors -= np.average(errors, weights=weights)
        smear = np.average(np.exp(errors), weights=weights * (self.back(held_out) - self.floor))
        return self.model_copy(update={"smear": float(smear)})
