"""Steps 2 to 6 of Algorithm 1: each source's diagnostics, its score, and the gate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import starmap

import numpy as np
import pandas as pd

from sourcewise.core import stability
from sourcewise.core.moments import Array, Moments
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.pool import Pool, Source
from sourcewise.core.settings import Settings
from sourcewise.paper import ratios, score, shift, shift_gate, trade_off
from sourcewise.paper.distances import DISTANCES, Distance


@dataclass(frozen=True)
class Diagnosis:
    """What is known of the sources before they are mixed."""

    sources: pd.DataFrame
    """A row per source of the pool, in its order."""
    threshold: float
    """τ of eq 15."""
    bandwidth: float
    risk_unit: float


def diagnose(
    pool: Pool,
    settings: Settings,
    *,
    estimator: ratios.Estimator | None = None,
    distances: Mapping[str, Distance] = DISTANCES,
    gate: shift_gate.Gate = shift_gate.decide,
) -> Diagnosis:
    """Score and gate every source, from the sketches' samples."""
    paper, bandwidth = settings.paper, shift.pool_bandwidth(pool)
    measure = partial(
        shift.measure_shift,
        estimator=estimator or ratios.ESTIMATORS[paper.ratio],
        clip_quantile=paper.clip_quantile,
        distances=distances,
        bandwidth=bandwidth,
    )
    shifts = [measure(source.X, pool.target.X) for source in pool.sources]
    table = pd.DataFrame(
        [
            fit_diagnostics(source, pool.target.X, found.ratios, paper.ridge_penalty)
            | dict(zip(distances, found.distances, strict=True))
            for source, found in zip(pool.sources, shifts, strict=True)
        ],
        index=pd.Index(pool.names, name="source"),
    )
    unit = score.risk_unit(table["cv_mse"].to_numpy(), np.array([s.y.var() for s in pool.sources]))

    def between(source: Source, stand_in: Source) -> shift.Shift:
        return measure(source.X, stand_in.X[: len(pool.target.X)])

    stand_ins = list(starmap(between, shift.calibration_pairs(pool.sources, settings.random_state)))
    threshold = gate_threshold(pool, stand_ins, between, settings)
    diagnostics = shift.gate_diagnostics(shifts, stand_ins or shifts)
    trusted = np.array([source.trusted for source in pool.sources])
    columns = gate_columns(diagnostics, threshold, trusted, paper, gate)
    table = table.assign(score=scores(table, unit, paper), **columns)
    table["rank"] = score.rank(table["score"].where(table["kept"]).to_numpy())
    return Diagnosis(table, threshold, bandwidth, unit)


def fit_diagnostics(
    source: Source, target: Array, found: ratios.Ratios, ridge_penalty: float
) -> dict[str, float]:
    """The terms of eq 6 for one source."""
    ess = stability.effective_sample_size(found.weights)
    coverage = stability.coverage(source.X, target)
    covariance = Moments.of(source.X, found.weights).covariance
    return {
        "ess": ess,
        "second_moment": stability.second_moment(found.weights),
        "condition": stability.condition_number(covariance, ridge_penalty),
        "cv_mse": score.cross_validated_mse(source.X, source.y, found.weights, ridge_penalty),
        "ratio_variance": found.variance,
        "ess_penalty": score.ess_penalty(ess, len(source.y), coverage),
        "coverage": coverage,
    }


def scores(table: pd.DataFrame, risk_unit: float, paper: PaperSettings) -> Array:
    """J of eq 6 for each row of diagnostics."""
    ess, condition = table["ess"].to_numpy(), table["condition"].to_numpy()
    return score.composite_score(
        table["cv_mse"].to_numpy() / risk_unit,
        table["ratio_variance"].to_numpy(),
        table["ess_penalty"].to_numpy(),
        np.log(condition),
        paper.uncertainty_weight,
        paper.ess_weight,
        paper.conditioning_weight
        * (score.adaptive_factor(ess, condition) if paper.adaptive else 1.0),
    )


def gate_threshold(
    pool: Pool,
    stand_ins: list[shift.Shift],
    between: Callable[[Source, Source], shift.Shift],
    settings: Settings,
) -> float:
    """The user's τ, or else one calibrated on the shifts `between` sources."""
    paper = settings.paper
    if paper.gate_threshold is not None:
        return paper.gate_threshold
    if not stand_ins:
        return np.inf

    def scored(shifts: list[shift.Shift]) -> Array:
        diagnostics = shift.gate_diagnostics(shifts, stand_ins)
        return shift_gate.gate_score(diagnostics, paper.gate_coefficients)

    def trial(stand_in: Source, lenders: list[Source]) -> trade_off.Trial:
        shifts = [between(lender, stand_in) for lender in lenders]
        weights = [found.ratios.weights for found in shifts]
        return trade_off.Trial.of(stand_in, lenders, weights, scored(shifts), paper.ridge_penalty)

    if paper.retention_worth is None:
        return shift_gate.calibrate(scored(stand_ins), paper.gate_quantile)
    casts = trade_off.casts(shift.ring_of(pool.sources, settings.random_state))
    return trade_off.best_threshold(list(starmap(trial, casts)), paper.retention_worth)


def gate_columns(
    diagnostics: Array,
    threshold: float,
    trusted: shift_gate.Mask,
    paper: PaperSettings,
    gate: shift_gate.Gate,
) -> dict[str, np.ndarray | list[str]]:
    """The gate's terms, score, decision and reason for each source."""
    gate_scores = shift_gate.gate_score(diagnostics, paper.gate_coefficients)
    kept = gate(gate_scores, threshold, trusted)
    return {
        **dict(zip(("spread", "disagreement", "tail"), diagnostics.T, strict=True)),
        "gate": gate_scores,
        "kept": kept,
        "reason": [
            "" if passed else shift_gate.reason(row, paper.gate_coefficients, threshold)
            for passed, row in zip(kept, diagnostics, strict=True)
        ],
    }
