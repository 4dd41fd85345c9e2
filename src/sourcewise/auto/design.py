"""Widen the panel's features with curves and, if asked for, a flexible regressor's prediction."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sourcewise.auto.panel import Panel
from sourcewise.core.curves import Curves
from sourcewise.core.ensemble import Regressors, Trees
from sourcewise.core.model import Model
from sourcewise.core.moments import Array, Moments
from sourcewise.core.residual import FOLDS, Residuals, cross_fit
from sourcewise.core.ridge import ridge

SAMPLED_ROWS = 8192


@dataclass(frozen=True)
class Design:
    """The columns [features, curves, ensemble], and their moments in each part and the target."""

    panel: Panel
    curves: Curves
    ensemble: Trees | Regressors | None
    moments: Moments
    target: Moments
    """With a constant in place of the label."""
    sample: Array
    """Some rows of each part, with the label last."""
    sample_parts: NDArray[np.intp]

    def residuals(self, coefficients: Array, intercept: float) -> Array:
        """Of the sample."""
        return self.sample[:, -1] - self.sample[:, :-1] @ coefficients - intercept

    def model(self, coefficients: Array, intercept: float) -> Model:
        features = len(self.panel.centre)
        curved = len(coefficients) - (self.ensemble is not None)
        return Model(
            intercept=intercept,
            coefficients=coefficients[:features].tolist(),
            centre=self.panel.centre.tolist(),
            scale=self.panel.scale.tolist(),
            curves=self.curves,
            curve_coefficients=coefficients[features:curved].tolist(),
            ensemble=self.ensemble,
            ensemble_weight=float(coefficients[curved:].sum()),
        )


def shared_slopes(panel: Panel) -> Array:
    """The linear fit within parts, in which each has an intercept of its own."""
    within = panel.parts.moments.within(panel.ess / panel.ess.sum())
    return ridge(within, 1 / panel.parts.distinct_rows.sum())[0]


def widen(panel: Panel, slopes: Array, mixture: Array, regressor: Any, seed: int) -> Design:
    """Fit the extra columns to what `slopes` leaves within each part, weighting parts by `mixture`.

    A part's ensemble column comes from members that never saw its family.
    """
    parts, target = panel.parts.sources, panel.parts.target
    rows = residuals_of(panel, slopes, mixture)
    curves = Curves.chosen(rows.X, rows.direction, rows.values, rows.weights)
    tables = [
        *((part.X, part.y) for part in parts),
        (target.X, np.full(len(target.X), parts[0].y[0])),
    ]
    ensemble, predicted = None, [np.empty((len(X), 0)) for X, _ in tables]
    if regressor != "ridge":
        ensemble, held_out = cross_fit(rows, regressor, seed)
        ends = np.cumsum(panel.held_rows).astype(int)
        predicted = np.split(np.append(held_out, ensemble.predict(target.X))[:, None], ends)
    moments, samples = [], []
    for (X, y), extra in zip(tables, predicted, strict=True):
        wide = np.vstack([X.T, curves.columns(X).T, extra.T, y]).T
        moments.append(Moments.of(wide))
        samples.append(wide[: SAMPLED_ROWS // len(parts)].copy())
    sample_parts = np.repeat(np.arange(len(parts)), [len(sample) for sample in samples[:-1]])
    stack, sample = Moments.stack(moments), np.concatenate(samples[:-1])
    return Design(panel, curves, ensemble, stack[:-1], stack[-1], sample, sample_parts)


def residuals_of(panel: Panel, slopes: Array, mixture: Array) -> Residuals:
    """Centred in each part, and scaled, so that the labels' unit plays no part."""
    parts, counts = panel.parts, panel.held_rows.astype(int)
    X = np.concatenate([part.X for part in parts.sources])
    left = [part.y - part.X @ slopes for part in parts.sources]
    values = np.concatenate([residuals - residuals.mean() for residuals in left])
    weights = np.repeat(mixture / counts, counts) * len(X)
    unit = np.sqrt(np.average(values**2, weights=weights)) or 1.0
    direction = slopes / (np.std(X @ slopes) or 1.0)
    return Residuals(
        X, direction, values / unit, weights, np.repeat(parts.families % FOLDS, counts)
    )
