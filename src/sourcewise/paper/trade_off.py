"""A threshold for the gate that trades retention against error (section 7.2).

Sources play the target in turn, so only their labels are used.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import Source
from sourcewise.core.ridge import ridge

STAND_INS, LENDERS = 6, 8
"""The most sources that play the target, and the most that are gated for each."""


@dataclass(frozen=True)
class Trial:
    """One stand-in's."""

    scores: Array
    """G of its lenders, in rising order."""
    errors: Array
    """Its log MSE under an even mixture of the first lender, of the first two, and so on."""

    @classmethod
    def of(
        cls, stand_in: Source, lenders: list[Source], ratios: list[Array], G: Array, penalty: float
    ) -> Self:
        order = np.argsort(G)
        each = Moments.stack([_moments(lenders[k], ratios[k]) for k in order])
        firsts = np.tri(len(order))
        fits = ridge(each.mix(firsts / firsts.sum(axis=1, keepdims=True)), penalty)
        return cls(G[order], np.log(_moments(stand_in).risk(*fits) + 1e-300))

    def cost(self, thresholds: Array, worth: float) -> Array:
        """At each τ: the log MSE, less `worth` times the share kept. One lender always is."""
        kept = self.scores.searchsorted(thresholds, "right").clip(1)
        return self.errors[kept - 1] - worth * kept / len(self.scores)


def casts(ring: list[Source]) -> list[tuple[Source, list[Source]]]:
    """Each stand-in, with the lenders that follow it in the ring and are not of its family."""
    return [
        (own, [other for other in ring[k:] + ring[:k] if other.family != own.family][:LENDERS])
        for k, own in enumerate(ring[:STAND_INS])
    ]


def best_threshold(trials: list[Trial], worth: float) -> float:
    """The highest of the trials' scores at which their mean cost is least."""
    thresholds = np.unique(np.concatenate([trial.scores for trial in trials]))[::-1]
    costs = np.mean([trial.cost(thresholds, worth) for trial in trials], axis=0)
    return float(thresholds[costs.argmin()])


def _moments(source: Source, weights: Array | None = None) -> Moments:
    return Moments.of(np.column_stack([source.X, source.y]), weights)
