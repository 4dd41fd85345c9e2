"""The quantities of Theorem 4.1 for `method="paper"` on a linear task, in the units of the MSE.

The paper does not say what A to D estimate. Here each is its estimate's mean over new samples of
the same distributions, so ε_tot holds the sampling error and ξ all that is systematic.
"""

from collections.abc import Callable

import numpy as np

from experiments import ours
from experiments.results import Row
from experiments.settings import Array, Task
from sourcewise import SourceSelectionRegressor
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.paper.score import adaptive_factor, risk_unit


def excess_risk(task: Task, predict: Callable[[Array], Array]) -> float:
    """Δ of eq 3, exactly, for a linear predictor and a linear truth."""
    mean, variances = task.target.mean, task.target.variances
    points = np.vstack([mean, mean + np.diag(np.sqrt(variances))])
    bias, *moved = predict(points) - task.law.truth(points)
    return float(bias**2 + np.sum((np.array(moved) - bias) ** 2))


def source_excess_risks(task: Task) -> Array:
    """Δ_k: the excess risk of the weighted ridge on each source alone."""
    fits = (
        SourceSelectionRegressor(method="paper").fit(X, y, X_target=task.X_target)
        for X, y in zip(task.X, task.y, strict=True)
    )
    return np.array([excess_risk(task, fitted.predict) for fitted in fits])


def score_terms(task: Task) -> Array:
    """A, αB, βC and γD of eq 6, a row each. Their sum is J times the product's unit of risk."""
    sources, settings = ours.source_table(task, ours.fit(task, "paper")), PaperSettings()
    risk, uncertainty, ess_penalty, ess, condition = (
        sources[["cv_mse", "ratio_variance", "ess_penalty", "ess", "condition"]].to_numpy(float).T
    )
    unit = risk_unit(risk, task.y.var(axis=1))
    adaptation = adaptive_factor(ess, condition) if settings.adaptive else 1.0
    return np.array(
        [
            risk,
            unit * settings.uncertainty_weight * uncertainty,
            unit * settings.ess_weight * ess_penalty,
            unit * settings.conditioning_weight * adaptation * np.log(condition),
        ]
    )


def bounds(excess: Array, estimated: Array, expected: Array) -> Row:
    """The regret of the lowest score, against its bounds. The terms have a column for each source.

    A bound says something only if it is below `worst_regret`, which any choice achieves.
    """
    epsilon_total = np.abs(estimated - expected).max(axis=1).sum()
    misfits = excess - expected.sum(axis=0)
    regret = excess[estimated.sum(axis=0).argmin()] - excess.min()
    mended_bound = 2 * (epsilon_total + np.abs(misfits).max())
    return {
        "epsilon_total": epsilon_total,
        "misfit": np.abs(misfits).max(),
        "regret": regret,
        "worst_regret": np.ptp(excess),
        "printed_bound": 2 * epsilon_total,
        "mended_bound": mended_bound,
        # A constant added to every score changes no ranking, so half the range of misfits will do.
        "centred_bound": 2 * epsilon_total + np.ptp(misfits),
        "printed_holds": float(regret <= 2 * epsilon_total),
        "mended_informative": float(mended_bound < np.ptp(excess)),
    }
