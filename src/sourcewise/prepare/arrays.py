"""A job from scikit-learn's arguments: all rows in one table, and the source of each."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sourcewise.core.errors import InputError
from sourcewise.prepare.job import Job
from sourcewise.tables import Column, Schema, Source, Table, as_source, column_key, read_table

ONLY_SOURCE = "all"
NO_GROUPS = (
    "No groups were given, so all rows are one source and none is judged by the others. Pass "
    "groups to fit; cross_validate and searches pass them on only with metadata routing."
)


def job_of(
    X: Any,
    y: Any,
    groups: Any,
    X_target: Any,
    trust: Iterable[Hashable] = (),
    label: str = "y",
    schema: Schema | None = None,
    weights: np.ndarray | None = None,
) -> tuple[Job, dict[str, Hashable]]:
    """The job, and each group by the name of its source."""
    source, labels = as_source(X, "X"), np.where(np.isfinite(y), y, np.nan)
    schema = schema or Schema()
    features = read_table(source, schema=schema)
    while not column_key(label) or _is_feature(features.columns.get(column_key(label)), labels):
        label += " label"
    parts, names = list(_split(groups, features.rows)), dict[str, Hashable]()
    for group, _ in parts:
        if names.setdefault(str(group), group) is not group:
            raise InputError(f"Two groups are both written '{group}'. Give them one type.")
    extra = [read_table(pd.DataFrame({label: labels}, copy=False), label=label, schema=schema)]
    weight = None
    if weights is not None:
        weight = "sample_weight"
        while column_key(weight) in {*features.evidence, column_key(label)}:
            weight += " weight"
        extra.append(read_table(pd.DataFrame({weight: weights}, copy=False)))

    def split(features: Table) -> list[Source]:
        table, places = reduce(_beside, extra, features), np.arange(features.rows)
        return [
            Source(str(group), data=replace(table.take(rows), places=places[rows]))
            for group, rows in parts
        ]

    job = Job(
        split(features),
        source if X_target is None else as_source(X_target, "X_target"),
        label,
        trust=list(map(str, trust)),
        inputs=list(map(str, column_names(X) or features.columns)),
        may_hold_target=X_target is not None,
        notes=[NO_GROUPS] * (groups is None),
        retyped=lambda schema: split(read_table(source, schema=schema)),
        may_be_classes=False,
        weight=weight,
    )
    return job, names


def _beside(table: Table, other: Table) -> Table:
    return replace(
        table,
        columns=table.columns | other.columns,
        evidence=table.evidence | other.evidence,
        meanings=table.meanings | other.meanings,
    )


def column_names(X: Any) -> list[Hashable] | None:
    """Of a frame or an Arrow table."""
    names = (
        X.column_names if isinstance(X, pa.Table | pa.RecordBatch) else getattr(X, "columns", None)
    )
    return None if names is None else list(names)


def _is_feature(namesake: Column | None, labels: np.ndarray) -> bool:
    """A column with the label's name is a feature, such as a lag, unless it holds the labels."""
    return namesake is not None and not np.array_equal(namesake.values, labels, equal_nan=True)


def _split(groups: Any, rows: int) -> Iterator[tuple[Hashable, np.ndarray | slice]]:
    """Each group and its rows: as a slice, which copies nothing, where they lie together."""
    if groups is None:
        yield ONLY_SOURCE, slice(None)
        return
    codes, names = _factorise(groups, rows)
    ends = np.bincount(codes).cumsum().tolist()
    together = (codes[1:] >= codes[:-1]).all()
    order = (
        None if together else codes.astype(np.min_scalar_type(len(names))).argsort(kind="stable")
    )
    for name, start, end in zip(names, [0, *ends], ends, strict=False):
        yield name, slice(start, end) if order is None else order[start:end]


def _factorise(groups: Any, rows: int) -> tuple[np.ndarray, list[Hashable]]:
    if not isinstance(groups, pd.Series | pd.Index | pd.Categorical):
        groups = pd.Series(groups) if isinstance(groups, list | tuple) else np.asarray(groups)
    if groups.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"groups has shape {groups.shape}. Give one for each of the {rows:,} rows."
        )
    groups = groups[:, 0] if groups.ndim == 2 else groups
    if (
        isinstance(groups, np.ndarray) and groups.dtype.kind in "SU"
    ):  # slow to hash, quick to compare
        starts = np.flatnonzero(np.append(True, groups[1:] != groups[:-1]))
        codes, names = pd.factorize(groups[starts])
        return np.repeat(codes, np.diff(starts, append=rows)), names.tolist()
    codes, names = pd.factorize(groups)
    if (missing := np.count_nonzero(codes < 0)) > 0:
        raise InputError(f"groups is missing for {missing:,} rows. Give every row a source.")
    return codes, pd.Index(names).tolist()
