"""Numbers such as -999 and 999999, which people write in place of a missing cell."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows

Codes = dict[str, list[float]]
"""By column, the numbers that stand for a missing cell."""

_NINES = [float("9" * digits + tail) for digits in range(3, 13) for tail in ("", ".9", ".99")]
CANDIDATES = frozenset([-99.0, *_NINES, *(-nines for nines in _NINES)])
GAP = 5
"""How many times the range of a column's other cells a code must lie beyond them."""
ENOUGH_CELLS = 20


def find_codes(rows: Rows, label: str) -> Codes:
    if len(rows) <= ENOUGH_CELLS:
        return {}
    lows, highs = (ufunc.reduce(rows.numbers, axis=1).tolist() for ufunc in (np.fmin, np.fmax))
    if CANDIDATES.isdisjoint(lows + highs):
        return {}
    lines = zip((*rows.keys, label), rows.numbers, strict=True)
    return {key: codes for key, cells in lines if (codes := _far_nines(cells))}


def _far_nines(cells: Array) -> list[float]:
    nines = np.isin(cells, list(CANDIDATES))
    others = cells[~nines & ~np.isnan(cells)]
    if len(others) < ENOUGH_CELLS or not (reach := GAP * np.ptp(others)):
        return []
    low, high = others.min(), others.max()
    floor = 0 if low >= 0 else low - reach
    return [code for code in np.unique(cells[nines]).tolist() if not floor <= code <= high + reach]


def without_codes(rows: Rows, label: str, codes: Codes) -> Rows:
    """The rows with these numbers missing, less any row that loses its label."""
    if not codes:
        return rows
    numbers = rows.numbers.copy()
    for key, cells in zip((*rows.keys, label), numbers, strict=True):
        cells[np.isin(cells, codes.get(key, []))] = np.nan
    return Rows(rows.keys, numbers, rows.texts).take(np.flatnonzero(~np.isnan(numbers[-1])))


def merged(found: Iterable[Mapping[str, Sequence[float]]]) -> Codes:
    union: Codes = {}
    for codes in found:
        for key, numbers in codes.items():
            union[key] = sorted({*union.get(key, ()), *numbers})
    return union
