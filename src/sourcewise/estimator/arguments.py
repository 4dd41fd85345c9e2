"""Check what scikit-learn's methods are given."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils import check_array
from sklearn.utils.validation import column_or_1d

from sourcewise.core.errors import InputError, listing
from sourcewise.core.moments import Array
from sourcewise.tables import column_key
from sourcewise.tables.numbers import widened
from sourcewise.tables.source import is_records
from sourcewise.tables.words import spell

TEXTUAL = (str, date, time, timedelta)
"""Cells of an array that the reader must type."""


def one_table(X: Any, y: Any, estimator: str) -> None:
    """Refuse what `select` is for."""
    items = (
        list(X.values()) if isinstance(X, Mapping) else X if isinstance(X, list | tuple) else [X]
    )
    first: Any = items[0] if items else None
    if isinstance(first, str | PathLike) or (first is not X and np.ndim(first) == 2):
        raise InputError(
            "fit takes one table, with groups for each row's source. For files, or a list or dict "
            "of tables, call sourcewise.select(sources, target, label=...)."
        )
    if y is None:
        raise InputError(f"{estimator} requires y to be passed, but the target y is None.")


def are_records(X: Any, name: str) -> bool:
    """Refuses what is nearly a list of records."""
    if type(X) is dict:  # a sparse matrix can be a kind of one
        raise InputError(f"{name} is a dict. Put each row's record in a list, or pass a frame.")
    if not isinstance(X, list | tuple):
        return False
    if not X:
        raise InputError(f"{name} has no rows.")
    if isinstance(X[0], Mapping) and not (is_records(X) and any(X)):
        raise InputError(f"Each row of {name} must be a dict of its cells, by column.")
    return is_records(X)


def warn_of_absent_keys(records: Sequence[Mapping], columns: Iterable[Hashable]) -> None:
    """A key that only some records lack may well be misspelt there."""
    shapes = {tuple(record) for record in records}
    held = [set(map(column_key, keys)) for keys in shapes]
    patchy = set.union(*held) - set.intersection(*held)
    if absent := [str(name) for name in columns if column_key(name) in patchy]:
        warnings.warn(f"Some records lack {listing(absent)}, which is blank there.", stacklevel=4)


def listed(items: Any) -> list[Any]:
    return [] if items is None else list(items) if pd.api.types.is_list_like(items) else [items]


def cells(values: Any) -> list[str]:
    return [spell(value) or "" for value in listed(values)]


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def array(X: Any, **limits: int) -> np.ndarray:
    """An array of numbers, or of objects if some of its columns are text."""
    X = X.toarray() if issparse(X) else X
    kind = getattr(getattr(X, "dtype", None), "kind", "O")
    if kind in "OU" and any(isinstance(cell, TEXTUAL) for cell in np.asarray(X, dtype=object).flat):
        return check_array(X, dtype=object, ensure_all_finite=False, **limits)
    return check_array(X, dtype=[np.float64, np.float32], ensure_all_finite=False, **limits)


def numbers(y: Any, fewest: int = 1) -> Array:
    floats = [np.float64, np.float32]
    try:
        y = check_array(
            y,
            ensure_2d=False,
            dtype=floats,
            ensure_all_finite=False,
            ensure_min_samples=fewest,
            input_name="y",
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold numbers: {error}") from error
    return column_or_1d(widened(y), warn=True)


def row_weights(sample_weight: Any, rows: int) -> Array:
    try:
        weights = np.array(
            np.full(rows, sample_weight)
            if np.isscalar(sample_weight)
            else np.asarray(sample_weight),
            float,
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from error
    if weights.shape != (rows,):
        raise InputError(
            f"sample_weight has shape {weights.shape}. Give one for each of the {rows:,} rows."
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError(
            "Each sample_weight must be a number that is not negative, and the weights cannot all "
            "be zero."
        )
    return weights
