"""A method's selection and the filter's record, put together as one result."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from sourcewise.core.errors import listing
from sourcewise.core.limits import MIN_ROWS
from sourcewise.core.model import Model
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Selection
from sourcewise.core.settings import Settings
from sourcewise.prepare.blanks import blank_costs
from sourcewise.prepare.job import Job
from sourcewise.prepare.steps import Prepared
from sourcewise.run.records import Shift, StoredColumn
from sourcewise.run.result import Result
from sourcewise.tables import column_key

NOTABLE_BLANKS = 0.05
FIRST_COLUMNS = {
    "weight": 0.0,
    "kept": True,
    "reason": "",
    "gate": 0.0,
    "score": np.nan,
    "ess": np.nan,
}
"""The columns that every method gives, and their values for a source that it never saw."""


def result_of(settings: Settings, prepared: Prepared, selection: Selection) -> Result:
    job, encoding = prepared.job, prepared.encoding
    if isinstance(selection.model, Model):
        selection = _with_blank_cells(selection, prepared)
    elif blank := [
        name
        for key, name in encoding.columns.items()
        if prepared.excess_blanks.get(key, 0) > NOTABLE_BLANKS
    ]:
        prepared.ledger.notes.append(
            f"The target has more blank cells than the sources in {listing(blank)}. "
            "The expected error allows for that."
        )
    called = encoding.numbers | encoding.texts
    prepared.ledger.dropped.update({called[key]: why for key, why in selection.dropped.items()})
    names = sorted(source.name for source in job.sources)
    columns = _method_columns(names, prepared, selection) | _own_columns(names, job, prepared)
    columns["stage"] = _stages(names, columns["kept"], prepared)
    model = settings.model_name
    return Result(
        label=job.label,
        method=settings.method,
        model_name=model,
        settings=settings.model_dump(mode="json", exclude={"model"}) | {"model": model},
        target_rows=prepared.pool.target.rows,
        expected_mse=selection.expected_mse,
        mse_interval=selection.mse_interval,
        relative_mse=selection.relative_mse,
        blend=selection.blend,
        assumptions=selection.assumptions,
        notes=[*selection.notes, *prepared.ledger.notes, *_notes(prepared)],
        inputs=list(job.inputs or prepared.ledger.target_columns),
        dropped=prepared.ledger.dropped,
        licenses=_licenses(job, prepared.pool),
        shifts=_shifts(prepared, selection),
        source_names=list(names),
        source_columns={name: _stored(values) for name, values in columns.items()},
        iterates=None if selection.iterates is None else selection.iterates.tolist(),
        encoding=encoding.without(selection.dropped),
        model=selection.model,
        errors=selection.errors,
        showing=selection.showing,
        label_mean=float(prepared.pool.only(selection.sources["kept"].to_numpy()).pooled.mean[-1]),
        weight=job.weight,
        classes=_classes(prepared),
        row_weights=selection.row_weights,
    )


def _classes(prepared: Prepared) -> list[bool | int | float | str]:
    """Labels within 0 and 1 are all one or the other if their variance is as large as it can be."""
    pool, meaning = prepared.pool, prepared.encoding.meanings.of(column_key(prepared.job.label))
    if meaning.classes:
        return list(meaning.classes)
    mean, variance = pool.pooled.mean[-1], pool.pooled.variances[-1]
    if not (0 < mean < 1 and np.isclose(variance, mean * (1 - mean))):
        return []
    if not all(np.isin(source.y, (0, 1)).all() for source in pool.sources):
        return []
    return [False, True] if meaning.kind == "boolean" else [0, 1]


def _with_blank_cells(selection: Selection, prepared: Prepared) -> Selection:
    """Add the cost of the target's blank cells, if it is over a tenth of the expected error.

    The interval keeps its lower end, since the cost is only an estimate.
    """
    encoding, weights = prepared.encoding, selection.sources["weight"].to_numpy()
    costs = blank_costs(prepared.excess_blanks, encoding, prepared.pool, weights, selection.model)
    if (cost := sum(costs.values())) <= selection.expected_mse / 10:
        return selection
    low, high = selection.mse_interval
    note = (
        "The target has more blank cells than the sources, above all in "
        f"'{encoding.columns[max(costs, key=costs.__getitem__)]}'. "
        f"That adds about {cost:.3g} to the expected MSE."
    )
    return replace(
        selection,
        expected_mse=selection.expected_mse + cost,
        mse_interval=(low, high + 2 * cost),
        notes=[*selection.notes, note],
    )


def _method_columns(names: list[str], prepared: Prepared, selection: Selection) -> dict[str, list]:
    """The method's table, with a row for every source."""
    table, left_out = selection.sources, prepared.ledger.left_out
    places = {name: place for place, name in enumerate(prepared.pool.names)}
    lines = [places.get(name, -1) for name in names]
    columns = {}
    for column in dict.fromkeys([*FIRST_COLUMNS, *table.columns]):
        held = table[column].to_numpy()
        absent = FIRST_COLUMNS.get(column, {"b": False, "O": ""}.get(held.dtype.kind, np.nan))
        values = [*(_finite(held) if column == "gate" else held).tolist(), absent]
        columns[column] = [values[line] for line in lines]
    for row, name in enumerate(names):
        if count := prepared.ledger.own_rows[name]:
            own = f"{count:,} of its rows are the target's own, and were not trained on"
            columns["reason"][row] = f"{columns['reason'][row]}; {own}".removeprefix("; ")
        if name in left_out:
            stage, columns["reason"][row] = left_out[name]
            columns["kept"][row] = stage == "shortlist"
    return columns


def _finite(gate: np.ndarray) -> np.ndarray:
    """A gate score that failed is the most suspect of all."""
    finite = np.isfinite(gate)
    return np.where(finite, gate, 1 + 2 * gate[finite].max(initial=0))


def _own_columns(names: list[str], job: Job, prepared: Prepared) -> dict[str, list]:
    rows = {scanned.name: scanned.summary.rows for scanned in prepared.scans}
    read = {scanned.name: scanned.header.rows for scanned in prepared.scans}
    family = {source.name: source.family for source in prepared.pool.sources}
    columns: dict[str, list] = {
        "rows": [rows.get(name, 0) for name in names],
        "unlabelled": [read.get(name, 0) - rows.get(name, 0) for name in names],
        "distance": [prepared.distances.get(name, np.nan) for name in names],
        "shortlisted": [name in family for name in names],
        "family": [family.get(name, name) for name in names],
        "trusted": [name in job.trust for name in names],
    }
    if job.manifest is not None:
        terms = {source.name: job.manifest.terms(source) for source in job.sources}
        columns["license"] = [terms[name].license for name in names]
        columns["provenance"] = [terms[name].provenance for name in names]
    return columns


def _stages(names: list[str], kept: list[bool], prepared: Prepared) -> list[str]:
    left_out = prepared.ledger.left_out
    return [
        left_out[name][0] if name in left_out else "mix" if passed else "gate"
        for name, passed in zip(names, kept, strict=True)
    ]


def _stored(values: list[Any]) -> StoredColumn:
    kinds = set(map(type, values))
    dtype = "object" if str in kinds else kinds.pop().__name__ if len(kinds) == 1 else "float"
    return StoredColumn.model_construct(dtype=dtype, values=values)


def _licenses(job: Job, pool: Pool) -> dict[str, list[str]]:
    """Every source of the pool counts, since even one without weight shaped the gate and scale."""
    if job.manifest is None:
        return {}
    sources, under = {source.name: source for source in job.sources}, defaultdict(list)
    for name in pool.names:
        under[job.manifest.terms(sources[name]).license or "unknown"].append(name)
    return dict(sorted(under.items()))


def _notes(prepared: Prepared) -> list[str]:
    notes, by_reason = [], defaultdict(list)
    for column, reason in prepared.ledger.dropped.items():
        by_reason[reason].append(column)
    for reason, columns in by_reason.items():
        notes.append(f"Not a feature, since {reason}: {listing(columns, most=12)}.")
    if unlabelled := sum(scanned.header.rows - scanned.summary.rows for scanned in prepared.scans):
        why = "for want of a label" + ", or for a weight of 0" * bool(prepared.job.weight)
        notes.append(f"Source rows left out {why}: {unlabelled:,}.")
    if holders := [name for name, count in prepared.ledger.own_rows.items() if count]:
        total = prepared.ledger.own_rows.total()
        notes.append(
            f"The target's own rows, {total:,} in all, were taken out of {listing(holders)}."
        )
    if copies := [source.name for source in prepared.pool.sources if source.family != source.name]:
        notes.append(
            f"Near copies of other sources, which they cannot vouch for: {listing(copies)}."
        )
    return notes


def _shifts(prepared: Prepared, selection: Selection) -> list[Shift]:
    pool, encoding = prepared.pool, prepared.encoding
    if pool.target.rows < MIN_ROWS:  # the means of so few rows would give them away
        return []
    mixed = pool.moments.mix(np.array([pool.rows / pool.rows.sum(), selection.sources["weight"]]))
    means = np.vstack([pool.target.moments.mean, mixed.mean[:, :-1]])
    variances = np.vstack([pool.target.moments.variances, mixed.variances[:, :-1]])
    deviations = np.sqrt(variances) * encoding.scale
    pairs = np.stack([encoding.in_units(means), deviations], axis=1).reshape(6, -1)
    lines = zip(encoding.names, *pairs.tolist(), (means[0] - means[1]).tolist(), strict=True)
    return [Shift(**dict(zip(Shift.model_fields, line, strict=True))) for line in lines]
