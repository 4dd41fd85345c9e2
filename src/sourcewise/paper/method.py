"""`method="paper"`: Algorithm 1, as `diagnose`, then `mix`, then `fit`."""

import numpy as np

from sourcewise.core import assumptions, stability
from sourcewise.core.moments import Array
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Assumption, Selection, Step, directly
from sourcewise.core.settings import Settings
from sourcewise.paper import shift_gate
from sourcewise.paper.diagnose import Diagnosis, diagnose
from sourcewise.paper.fit import (
    WeightedRows,
    error_interval,
    fit_model,
    held_out_errors,
    impartial_weights,
    read_shuffled,
    row_weights,
)
from sourcewise.paper.mix import Mixture, mix

__all__ = ["Diagnosis", "Mixture", "diagnose", "fit", "mix", "run"]

LEADING_COLUMNS = ["weight", "kept", "reason", "gate", "score", "rank", "ess"]


def run(pool: Pool, settings: Settings, step: Step = directly) -> Selection:
    diagnosis = step("diagnose", diagnose, settings, pool)
    mixture = step("mix", mix, settings, pool, diagnosis)
    return step("fit", fit, settings, pool, diagnosis, mixture)


def fit(pool: Pool, diagnosis: Diagnosis, mixture: Mixture, settings: Settings) -> Selection:
    """Steps 12 and 13: the final weighted fit, its expected error, and what may be claimed."""
    tables = [read_shuffled(pool.sources[k], settings.random_state) for k in mixture.chosen]
    rows = WeightedRows.of(tables, mixture.ratios, mixture.iterates[-1])
    impartial = impartial_weights(tables, mixture.ratios, mixture.iterates[-1])
    errors = held_out_errors(rows, settings)
    expected, interval = error_interval(errors, impartial, pool.target.rows)
    iterates = np.zeros((len(mixture.iterates), len(pool.sources)))
    iterates[:, mixture.chosen] = mixture.iterates
    table = diagnosis.sources.assign(weight=iterates[-1])
    overlap = assumptions.overlap(rows_coverage(rows, pool.target.X, settings.random_state))
    return Selection(
        sources=table[[*LEADING_COLUMNS, *table.columns.drop(LEADING_COLUMNS)]],
        model=fit_model(rows, settings),
        expected_mse=expected,
        mse_interval=interval,
        assumptions=[overlap, *other_assumptions(rows, diagnosis, settings)],
        notes=notes(pool, diagnosis, mixture, overlap),
        iterates=iterates,
        row_weights=row_weights(
            [pool.sources[k] for k in mixture.chosen], rows.weights, settings.random_state
        ),
    )


def rows_coverage(rows: WeightedRows, target: Array, random_state: int) -> float:
    """The target's coverage by a random sample of the rows trained on."""
    order = np.random.default_rng(random_state).permutation(np.flatnonzero(rows.weights))
    return stability.coverage(rows.X[order[: stability.REACH_ROWS]], target)


def other_assumptions(
    rows: WeightedRows, diagnosis: Diagnosis, settings: Settings
) -> list[Assumption]:
    """All but overlap. Eq 11 has no certified curvature, so only descent is claimed."""
    covariance, table = rows.moments.covariance[:-1, :-1], diagnosis.sources
    condition = stability.condition_number(covariance, settings.paper.ridge_penalty)
    return [
        assumptions.sample_size(stability.effective_sample_size(rows.weights), len(covariance)),
        assumptions.conditioning(condition),
        assumptions.curvature(),
        assumptions.gate_margin(
            table["gate"].to_numpy(), table["kept"].to_numpy(), diagnosis.threshold
        ),
    ]


def notes(pool: Pool, diagnosis: Diagnosis, mixture: Mixture, overlap: Assumption) -> list[str]:
    """What the user must be told about this run."""
    told = [
        "The interval assumes pure covariate shift, with the same relation and the same noise in "
        "the target as in the chosen sources, and accurate weights. Otherwise it can miss."
    ]
    if not overlap.held:
        told.append(overlap.detail)
    if not shift_gate.feasible(diagnosis.sources["gate"].to_numpy(), diagnosis.threshold).any():
        trusted = any(source.trusted for source in pool.sources)
        kept = "only trusted sources were" if trusted else "the one with the lowest gate score was"
        told.append(f"No source passed the gate, so {kept} kept.")
    if not mixture.converged:
        told.append(f"The mixture was still moving after {len(mixture.iterates) - 1} steps.")
    return told
