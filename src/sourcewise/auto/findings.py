"""What a run of `auto` found: the expected error, each source's part, and what to be told."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from sourcewise.auto import interval
from sourcewise.auto.blanks import unseen_margin
from sourcewise.auto.checks import checks
from sourcewise.auto.comparison import showing
from sourcewise.auto.errors.learn import learn
from sourcewise.auto.gate.screen import Screening
from sourcewise.auto.learners.course import FOLD_ROWS
from sourcewise.auto.model import Linear
from sourcewise.auto.panel import Panel
from sourcewise.auto.parts import Parts
from sourcewise.auto.splits import Splits
from sourcewise.auto.training import Trained
from sourcewise.core.assumptions import gate_margin
from sourcewise.core.moments import Array, Index
from sourcewise.core.pool import Pool
from sourcewise.core.rows import PART
from sourcewise.core.selection import Assumption, Selection
from sourcewise.core.stability import effective_rows, effective_sample_size

MUST_BE_TOLD = (
    "overlap",
    "enough sources",
    "guaranteed row intervals",
    "target like the sources",
    "features in reach",
    "no wild labels",
)
LEARNING = 0.3
"""The most that trees are taken to gain from rows that no fold had, as a power of the rows."""
IS_PLACEHOLDER = "the target holds one value in it, which looks like a placeholder"
NOT_NEEDED = "not needed: nearer sources have its rows, or rows enough"
IS_RARE = "too few source rows have any of the target's levels"


def findings(
    pool: Pool,
    screening: Screening,
    panel: Panel,
    splits: Splits,
    parts: Parts,
    trained: Trained,
    fillers: Collection[str],
    reach: Assumption,
) -> Selection:
    backtest, table = trained.backtest, source_table(screening, panel, splits, trained)
    expected, bounds = expected_error(pool, panel, splits, parts, trained)
    found = checks(splits, parts, trained, panel.effective_rows, panel.grouped, reach)
    notes = [each.detail for each in found if each.name in MUST_BE_TOLD and not each.held]
    errors = learn(
        trained.model,
        backtest,
        panel.cells[np.concatenate(splits.scored)],
        trained.held_out,
        panel.target,
        sources=None if panel.grouped else splits.independent,
        later=splits.time is not None,
    )
    gains = np.log(backtest.risks(trained.held_out) / backtest.products[:, 0, 0])
    used = {category.key for category in panel.cells.layout.categories}
    rare = [key for key in pool.texts if key not in used and PART not in key]
    return Selection(
        sources=table,
        model=trained.model,
        expected_mse=expected,
        mse_interval=bounds,
        assumptions=[
            *found,
            gate_margin(table.gate.to_numpy(), table.kept.to_numpy(), screening.threshold),
        ],
        notes=notes + design_notes(pool, panel, splits, table),
        relative_mse=float(np.exp(np.average(gains, weights=backtest.importance))),
        dropped=dict.fromkeys(fillers, IS_PLACEHOLDER) | dict.fromkeys(rare, IS_RARE),
        blend=dict(zip(backtest.names, trained.weights.tolist(), strict=True)),
        errors=errors,
        showing=showing(splits, parts, trained),
    )


def expected_error(
    pool: Pool, panel: Panel, splits: Splits, parts: Parts, trained: Trained
) -> tuple[float, tuple[float, float]]:
    backtest, rows = trained.backtest, np.concatenate(splits.scored)
    errors, risks = (
        backtest.squares(trained.held_out) + backtest.resolution,
        backtest.risks(trained.held_out),
    )
    if panel.grouped and (own := panel.of_rows("own")[rows]).any():
        risks *= errors[own].mean() / np.exp(np.log(risks).mean())
    tables = np.append(splits.stand_ins, -1)
    expected, (low, high) = interval.predict_mse(
        risks,
        np.append(effective_rows(backtest.stand_in, panel.weights[rows]), pool.target.rows),
        interval.similarity(parts.gram[np.ix_(tables, tables)]),
        families=len(risks) if panel.grouped else splits.independent,
        later=splits.time is not None,
    )
    if not all(isinstance(member, Linear) for member in trained.model.members):
        low *= min(1.5 * FOLD_ROWS / len(panel.y), 1) ** LEARNING
    return expected, (low, high * unseen_margin(panel, pool.target.whole, rows, errors))


def source_table(
    screening: Screening, panel: Panel, splits: Splits, trained: Trained
) -> pd.DataFrame:
    table, scored = screening.sources, panel.source[np.concatenate(splits.scored)]
    places = table.index.get_indexer(panel.sources.index)

    def total(sources: Index, values: Array) -> Array:
        return np.bincount(places[sources], values, len(table)).astype(float)

    everyone = np.arange(len(places))
    ess = total(everyone, panel.effective_rows * panel.sources["weight"].to_numpy())
    tested = total(scored, np.ones(len(scored)))
    return table.assign(
        reason=np.where(table.kept.to_numpy() & (ess == 0), NOT_NEEDED, table.reason.to_numpy()),
        weight=total(everyone, trained.shares / trained.shares.sum()),
        ess=ess,
        backtest_mse=total(scored, trained.backtest.squares(trained.held_out))
        / np.where(tested, tested, np.nan),
    )


def design_notes(pool: Pool, panel: Panel, splits: Splits, table: pd.DataFrame) -> list[str]:
    """How the backtest was suited to this target."""
    layout, names, notes = panel.cells.layout, pool.numbers | pool.texts, []
    if not np.ptp(panel.y):
        notes.append("Every label is the same, so there is nothing to learn. Check the column.")
    if pool.weight is not None:
        notes.append(
            "The fit and its errors are weighted. With those weights, the "
            f"{len(panel.y):,} rows count as {effective_sample_size(panel.weights):,.0f}."
        )
    if table.regime.any():
        notes.append(
            f"The model follows {table.regime.sum()} of the sources against the majority, whose "
            "labels behave differently, because the target is taken to be of their kind."
        )
    if layout.group is not None:
        name = names[layout.categories[layout.group].key]
        notes.append(f"The target's groups are among the sources, so '{name}' is a feature.")
    if splits.later is not None:
        notes.append(
            f"The target comes after the sources in '{names[splits.later]}', so the backtest "
            "predicted later rows from earlier ones."
        )
    return notes
