"""The published run's baselines, on real tables.

Its ratios, distances, score and gate choose the source and the weights. The final fit is the other
peers' ridge: the published one has no intercept, which only centred synthetic labels allow.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from experiments.params import Published, Selector
from experiments.published.fits import distances, solve
from experiments.published.ratios import LOG_RATIOS, weights_from
from experiments.published.scores import best_of, composite_score, gate_score, retained
from experiments.real.peers import Peer, floored, ridge
from experiments.results import Row
from experiments.settings import Array

RULES = (
    "random",
    "unweighted",
    "mmd_nearest",
    "wasserstein_nearest",
    "stability_aware",
    "gate_composite",
)


def published_weights(X: Array, X_target: Array, selector: Selector) -> Array:
    """The published ratios, from the features that vary, since they divide by each deviation."""
    varies = np.ptp(np.vstack([X, X_target]), axis=0) > 0
    log_ratio = LOG_RATIOS[selector.ratio](X[:, varies], X_target[:, varies])
    return weights_from(log_ratio, selector.clip_quantile)


@dataclass
class SingleSource(Peer):
    """Ridge on the one source that `rule` picks."""

    rule: str
    published: Published

    def learn(self, X: Array, y: Array, rows: dict[Any, Any], X_target: Array) -> Any:
        labels = y / y.std()  # the score adds an MSE to terms without a unit
        tables = {name: (X[inside], labels[inside]) for name, inside in rows.items()}
        inside = list(rows.values())[self._choose(tables, X_target)]
        if self.rule == "unweighted":
            return ridge().fit(X[inside], y[inside])
        weights = published_weights(X[inside], X_target, self.published.selector)
        return ridge().fit(X[inside], y[inside], sample_weight=floored(weights))

    def _choose(self, tables: dict[Any, tuple[Array, Array]], X_target: Array) -> int:
        if self.rule == "random":
            return int(np.random.default_rng(0).integers(len(tables)))
        sources = pd.DataFrame([distances(X, X_target) for X, _ in tables.values()])
        if self.rule not in ("stability_aware", "gate_composite"):
            return sources["wasserstein" if self.rule == "wasserstein_nearest" else "mmd"].argmin()
        sources = sources.join(pd.DataFrame(self._measure(*t, X_target) for t in tables.values()))
        score = composite_score(sources, self.published.selector)
        if self.rule == "stability_aware":
            return int(score.argmin())
        gate = gate_score(sources, self.published.gate)
        kept = retained(gate, self.published.gate.keep_quantile)
        self.sources_ = pd.DataFrame({"gate": gate, "kept": kept}, index=list(tables))
        return best_of(score, kept)

    def _measure(self, X: Array, y: Array, X_target: Array) -> Row:
        selector = self.published.selector
        weights = published_weights(X, X_target, selector)
        return solve(X - X.mean(axis=0), y - y.mean(), weights, selector.ridge_penalty)[1]
