"""The default method: gate with the sources' labels, then backtest on the sources."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sourcewise.auto import interval
from sourcewise.auto.backtest import Backtest, Choices, backtest
from sourcewise.auto.checks import checks
from sourcewise.auto.gate.consensus import Fits
from sourcewise.auto.gate.reasons import reason
from sourcewise.auto.gate.verdict import doubt, judge, target_regime
from sourcewise.auto.likeness import separation
from sourcewise.auto.panel import assemble
from sourcewise.core.assumptions import gate_margin
from sourcewise.core.moments import Array
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Assumption, Selection
from sourcewise.core.settings import Settings

RIDGE_ROWS = 40_000
FLEXIBLE_ROWS = 250_000
"""The rows that the backtest works on. Trees go on gaining from rows for longer than ridge does."""
LEAST_VOTERS = 3
MUST_BE_TOLD = (
    "overlap",
    "enough sources",
    "target like the sources",
    "features in reach",
    "no wild labels",
)
ALL_CHOICES = Choices()


@dataclass(frozen=True)
class Diagnosis:
    sources: pd.DataFrame
    threshold: float


@dataclass(frozen=True)
class Mixture:
    outcome: Backtest
    sources: pd.DataFrame
    """The weight, ESS and backtested MSE of each source of the panel."""
    rows: Array
    """Of the stand-ins, and then the target."""
    families: int
    """How many independent sources played the target."""
    assumptions: list[Assumption]


def diagnose(pool: Pool, settings: Settings) -> Diagnosis:
    """Gate the sources by their labels, and measure how far each is from the target."""
    fits = Fits(pool)
    if len(set(pool.families)) < LEAST_VOTERS:
        return ungated(fits)
    verdict = judge(fits)
    between = separation(pool, verdict.passed)
    trusted = np.array([source.trusted for source in pool.sources])
    regime = target_regime(fits, verdict, between, trusted)
    excuses = np.select([regime, trusted], ["like the target, though ", "trusted, though "], "")
    columns = {
        "kept": verdict.passed | regime | trusted,
        "reason": [
            "" if passed else f"{excuses[k]}{reason(fits, verdict, k)}"
            for k, passed in enumerate(verdict.passed)
        ],
        "gate": verdict.scores,
        "score": between[-1, :-1],
        "variance": fits.noise * np.where(regime | trusted, 1, doubt(verdict)),
        "regime": regime,
    }
    return Diagnosis(pd.DataFrame(columns, pd.Index(pool.names, name="source")), verdict.threshold)


def ungated(fits: Fits) -> Diagnosis:
    """Keep every source, as one must when there is no majority to appeal to."""
    pool, kept = fits.pool, np.ones(len(fits.pool.sources), dtype=bool)
    table = pd.DataFrame(
        {"kept": kept, "reason": "", "gate": 0.0}, pd.Index(pool.names, name="source")
    )
    return Diagnosis(
        table.assign(score=separation(pool, kept)[-1, :-1], variance=fits.noise, regime=False),
        np.inf,
    )


def mix(
    pool: Pool, diagnosis: Diagnosis, settings: Settings, choices: Choices = ALL_CHOICES
) -> Mixture:
    """Backtest the choices on the kept sources nearest to the target."""
    budget = RIDGE_ROWS if settings.model == "ridge" else FLEXIBLE_ROWS
    panel = assemble(pool, diagnosis.sources, budget, settings.random_state)
    outcome = backtest(panel, choices, settings.model, settings.random_state)
    risks = np.full(len(panel.precision), np.nan)
    risks[panel.stand_ins] = outcome.risks
    parts = pd.DataFrame({"weight": outcome.weights, "ess": panel.ess, "backtest_mse": risks})
    table = parts.groupby(np.array(panel.parts.names)).agg(
        {"weight": "sum", "ess": "sum", "backtest_mse": "mean"}
    )
    rows = np.append(panel.distinct_held_rows[panel.stand_ins], pool.target.rows)
    return Mixture(outcome, table, rows, panel.independent_stand_ins, checks(panel, outcome))


def fit(pool: Pool, diagnosis: Diagnosis, mixture: Mixture, settings: Settings) -> Selection:
    """The blended model, with the error that the backtest predicts for it."""
    outcome, table = mixture.outcome, diagnosis.sources.join(mixture.sources)
    kernel = interval.similarity(outcome.gram, outcome.disagreement)
    expected, bounds = interval.predict_mse(outcome.risks, mixture.rows, kernel, mixture.families)
    table.loc[table.kept & table.weight.isna(), "reason"] = (
        "not needed: nearer sources have rows enough"
    )
    margin = gate_margin(table.gate.to_numpy(), table.kept.to_numpy(), diagnosis.threshold)
    notes = [a.detail for a in mixture.assumptions if a.name in MUST_BE_TOLD and not a.held]
    if table.regime.any():
        notes.append(
            f"The model follows {table.regime.sum()} of the sources against the majority, whose "
            "labels behave differently, because the target is taken to be of their kind."
        )
    if outcome.power:
        notes.append(f"Rows were weighted by their density ratio to the power {outcome.power:g}.")
    table["weight"] /= table.weight.sum()
    return Selection(
        sources=table.fillna({"weight": 0.0, "ess": 0.0}),
        model=outcome.model,
        expected_mse=expected,
        mse_interval=bounds,
        assumptions=[*mixture.assumptions, margin],
        notes=notes,
        relative_mse=outcome.relative_mse,
    )
