"""A job from scikit-learn's arguments: all rows in one table, and the source of each."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sourcewise.core.errors import InputError
from sourcewise.prepare.job import Job
from sourcewise.tables import Column, Source, Table, as_source, column_key, read_table

ONLY_SOURCE = "all"


def job_of(
    X: Any, y: Any, groups: Any, X_target: Any, trust: Iterable[Hashable] = (), label: str = "y"
) -> tuple[Job, dict[str, Hashable]]:
    """The job, and each group by the name of its source."""
    features = read_table(as_source(X, "X"))
    labels = np.where(np.isfinite(y), y, np.nan)
    while not column_key(label) or _is_feature(features.columns.get(column_key(label)), labels):
        label += " label"
    columns = features.columns | {column_key(label): Column(label, "number", labels)}
    table, sources = replace(features, columns=columns), []
    names: dict[str, Hashable] = {}
    for group, rows in _split(groups, table.rows):
        if names.setdefault(str(group), group) is not group:
            raise InputError(f"Two groups are both written '{group}'. Give them one type.")
        sources.append(_source(str(group), table.take(rows)))
    target = as_source(features if X_target is None else X_target, "X_target")
    inputs = list(map(str, getattr(X, "columns", features.columns)))
    trusted = list(map(str, trust))
    return Job(sources, target, label, trust=trusted, inputs=inputs, may_hold_target=False), names


def _is_feature(namesake: Column | None, labels: np.ndarray) -> bool:
    """A column with the label's name is a feature, such as a lag, unless it holds the labels."""
    return namesake is not None and not np.array_equal(namesake.values, labels, equal_nan=True)


def _source(name: str, table: Table) -> Source:
    return Source(name=name, location=None, stamp=None, data=table)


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
