"""The held-out rows that errors are learnt from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sourcewise.core.moments import Array, Index


@dataclass(frozen=True)
class Held:
    """A stand-in's rows lie together, in random order."""

    terms: Array
    predictions: Array
    y: Array
    stand_in: Index
    family: Index
    """Of each row, numbered from 0."""
    resolution: float
    """The least squared error that rounding lets us tell from zero."""

    @cached_property
    def errors(self) -> Array:
        return self.y - self.predictions

    @cached_property
    def parts(self) -> list[slice]:
        """The rows of each stand-in."""
        ends = np.bincount(self.stand_in).cumsum().tolist()
        return list(map(slice, [0, *ends], ends))

    @cached_property
    def weights(self) -> Array:
        """Every family has the same in all, and a row has 1 on average."""
        weights = 1 / np.bincount(self.family)[self.family]
        return weights / weights.mean()

    def centred(self, values: Array) -> Array:
        """Less their stand-in's mean."""
        return np.concatenate([values[part] - values[part].mean(axis=0) for part in self.parts])
