"""What is kept of a table's rows, to tell its error after an update: a few mixtures of them."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.auto.errors.posterior import Posterior
from sourcewise.core.moments import Array

PROBES = 8
ROWS_A_PROBE = 4
"""With so many more rows than mixtures, no row can be worked back."""


class Outline(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    noise: float
    """The rows' MSE at σ² = 1, were their departure known."""
    size: float
    """The mean square of their expected errors."""
    probes: list[list[float]]
    """The rows' mean and random mixtures, which have about the rows' mean products."""

    @classmethod
    def of(cls, columns: Array, noise: Array, sizes: Array) -> Self:
        rows, count = columns * noise[:, None], min(PROBES, len(noise) // ROWS_A_PROBE)
        mixing = np.random.default_rng(0).normal(size=(count, len(rows)))
        mixtures = mixing @ (rows - rows.mean(axis=0)) / np.sqrt(max(count, 1) * len(rows))
        probes = np.vstack([rows.mean(axis=0), mixtures]).tolist()
        size = float(np.mean(sizes**2))
        return cls(noise=size / float(np.mean((sizes / noise) ** 2)), size=size, probes=probes)

    def mse(self, posterior: Posterior) -> float:
        """What the posterior expects."""
        return posterior.mse(self.noise, np.array(self.probes))
