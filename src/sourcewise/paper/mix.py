"""Steps 7 to 11 of Algorithm 1: the mixture of the top-ranked sources."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sourcewise.core import stability
from sourcewise.core.moments import Array
from sourcewise.core.pool import Pool
from sourcewise.core.settings import Settings
from sourcewise.paper import bilevel, ratios, simplex
from sourcewise.paper.diagnose import Diagnosis
from sourcewise.paper.distances import mmd_gram
from sourcewise.paper.fit import read_shuffled, shuffled
from sourcewise.paper.folds import Rows, splits
from sourcewise.paper.shift import DISTANCE_ROWS

Optimiser = Callable[[simplex.Objective, Array, int], simplex.Descent]
"""From an objective, a first mixture and the most steps, to the path taken."""


@dataclass(frozen=True)
class Mixture:
    """The path of eq 12 over the chosen sources."""

    chosen: Rows
    """Their positions in the pool, best first."""
    iterates: Array
    values: Array
    converged: bool
    ratios: Array
    """ŵ for the rows of their second pass, end to end."""


def mix(
    pool: Pool,
    diagnosis: Diagnosis,
    settings: Settings,
    *,
    estimator: ratios.Estimator | None = None,
    optimiser: Optimiser = simplex.descend,
) -> Mixture:
    """Read the top-ranked sources again, weight their rows, and descend on eq 11."""
    paper, chosen = settings.paper, top_ranked(diagnosis, settings.paper.top_sources)
    estimator = estimator or ratios.ESTIMATORS[paper.ratio]
    sources = [pool.sources[k] for k in chosen]
    centre, unit = sources[0].y.mean(), np.sqrt(diagnosis.risk_unit)
    weights, moments = [], []
    for source in sources:
        X, y = read_shuffled(source, settings.random_state)
        weights.append(ratios.estimate(X, pool.target.X, estimator, paper.clip_quantile).weights)
        if pool.weight is not None:
            weights[-1] = weights[-1] * shuffled(
                pool.weights_of(source.second()), settings.random_state
            )
            weights[-1] /= weights[-1].mean()
        moments.append(fold_moments(X, (y - centre) / unit, weights[-1]))
    train, held_out = np.stack(moments, axis=2)
    samples = [source.X[:DISTANCE_ROWS] for source in sources]
    objective = bilevel.UpperLevel(
        train,
        held_out,
        mmd_gram(samples, pool.target.X[:DISTANCE_ROWS], diagnosis.bandwidth),
        np.array([stability.effective_sample_size(w) for w in weights]),
        paper.ridge_penalty,
        paper.discrepancy_weight,
        paper.stability_weight,
    )
    path = optimiser(objective, first_mixture(objective), paper.steps)
    return Mixture(chosen, path.iterates, path.values, path.converged, np.concatenate(weights))


def top_ranked(diagnosis: Diagnosis, count: int) -> Rows:
    """The positions of the kept sources with the lowest scores. Names break ties."""
    table = diagnosis.sources.reset_index()
    return table[table["kept"]].sort_values(["score", "source"]).index.to_numpy()[:count]


def first_mixture(objective: bilevel.UpperLevel) -> Array:
    """π₀: shares in proportion to ESS, or a single source if U is lower there.

    U can have several minima, and descent from here never ends worse than any one source.
    """
    starts = [objective.ess / objective.ess.sum(), *np.eye(len(objective.ess))]
    return min(starts, key=lambda start: objective(start)[0])


def fold_moments(X: Array, y: Array, weights: Array) -> Array:
    """One source's weighted second moments, by (training or held out) and fold."""
    return np.array(
        [
            [bilevel.second_moments(X[rows], y[rows], weights[rows]) for rows in part]
            for part in zip(*splits(len(y)), strict=True)
        ]
    )
