"""Take the schema's codes, and the cells beyond its bounds, out of the numbers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sourcewise.core.moments import Array, Mask
from sourcewise.core.rows import MARK, PART, Rows, Text, column_of
from sourcewise.tables import Schema

Codes = Mapping[str, tuple[float, ...]]


def without_codes(rows: Rows, label: str, codes: Codes) -> Rows:
    """The rows with these values as marks, less any row that loses its label."""
    keys = (*rows.keys, label)
    found = [
        (key, code, where)
        for key, cells in zip(keys, rows.numbers, strict=True)
        for code in codes.get(key, ())
        if (where := _equal(cells, code)).any()
    ]
    if not found:
        return rows
    rows = _blanked(rows, keys, [(key, where) for key, _, where in found])
    for key, code, where in (each for each in found if each[0] != label):
        marks, levels = rows.text(key + MARK)
        rows.texts[key + MARK] = Text(
            np.where(where, len(levels), marks), (*levels, f"{code:.15g}")
        )
    return rows.take(np.flatnonzero(~np.isnan(rows.y)))


def _equal(cells: Array, code: float) -> Mask:
    """Also where the cells have been through single precision."""
    return (cells == code) | (cells == float(np.float32(np.clip(code, -1e38, 1e38))))


def _blanked(rows: Rows, keys: Sequence[str], cells: Iterable[tuple[str, Mask]]) -> Rows:
    """A copy without these cells, or any part of them if they are dates."""
    numbers, texts = rows.numbers.copy(), dict(rows.texts)
    for key, where in cells:
        numbers[np.ix_(np.array([column_of(part) == key for part in keys]), where)] = np.nan
        if days := texts.get(weekday := f"{key}{PART}weekday"):
            texts[weekday] = Text(np.where(where, -1, days.codes), days.levels)
    return Rows(rows.keys, numbers, texts)


def within_bounds(rows: Rows, schema: Schema) -> tuple[Rows, Counter[str]]:
    """The rows without the cells that would give a wild prediction; and those, by column."""
    bounds = [schema.of(key).bounds or (-np.inf, np.inf) for key in rows.keys]
    low, high = np.reshape(bounds, (-1, 2)).T[:, :, None]
    wild = (rows.numbers[:-1] < low) | (rows.numbers[:-1] > high)
    if not wild.any():
        return rows, Counter()
    cells = {key: where for key, where in zip(rows.keys, wild, strict=True) if where.any()}
    counts = Counter({key: int(where.sum()) for key, where in cells.items()})
    return _blanked(rows, (*rows.keys, ""), cells.items()), counts
