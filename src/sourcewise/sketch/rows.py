"""Rows of a table as arrays: the form in which they are summed, sampled and encoded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.limits import MAX_MAGNITUDE
from sourcewise.core.moments import Array
from sourcewise.tables import Table

PART = "\x1f"
"""Joins the key of a date column to a part of the date. No column's key holds it."""

CYCLES = {"year": 365.2425, "day": 1.0}
"""The cycles that a date is placed in, and their lengths in days."""

WEEKDAYS = ("thursday", "friday", "saturday", "sunday", "monday", "tuesday", "wednesday")
"""From day 0, 1 January 1970."""

FIRST_DAY, LAST_YEAR = np.array(["0001-01-01", "9999-01-01"], "datetime64[D]").astype(float)
"""Databases write the calendar's first day and its last year for a date that there is not."""


class Text(NamedTuple):
    codes: NDArray[np.int32]
    """Positions in `levels`; -1 is a missing cell."""
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Rows:
    keys: tuple[str, ...]
    """The numeric columns, sorted."""
    numbers: Array
    """A line for each key and a last one for the label. NaN is a missing cell."""
    texts: dict[str, Text]

    @classmethod
    def of(cls, table: Table, label: str | None = None) -> Self:
        """The rows of `table` that have the label; without one, all rows with a label of 0."""
        numbers, texts = {}, {}
        for key, column in table.columns.items():
            if key == label or column.kind == "empty":
                continue
            if column.kind == "text":
                texts[key] = Text(column.values, column.levels)
                continue
            numbers[key] = column.values
            if column.kind == "date":
                real = (column.values > FIRST_DAY) & (column.values < LAST_YEAR)
                numbers[key] = days = np.where(real, column.values, np.nan)
                numbers.update(_cycles(key, days))
                texts[f"{key}{PART}weekday"] = _weekdays(days)
        keys = tuple(sorted(numbers))
        y = np.zeros(table.rows) if label is None else table.columns[label].values
        rows = cls(keys, np.array([*(numbers[key] for key in keys), y]), texts)
        return rows if np.vdot(rows.numbers, rows.numbers) < MAX_MAGNITUDE**2 else rows._usable()

    def _usable(self) -> Self:
        self.numbers[np.abs(self.numbers) > MAX_MAGNITUDE] = np.nan
        unlabelled = np.isnan(self.y)
        return self.take(np.flatnonzero(~unlabelled)) if unlabelled.any() else self

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Rows of one table end to end, holding only the levels that they use."""
        texts = {key: _join([part.texts[key] for part in parts]) for key in parts[0].texts}
        return cls(parts[0].keys, np.concatenate([part.numbers for part in parts], axis=1), texts)

    def __len__(self) -> int:
        return self.numbers.shape[1]

    @property
    def y(self) -> Array:
        return self.numbers[-1]

    def take(self, index: NDArray[np.intp] | slice) -> Self:
        numbers = (
            self.numbers[:, index] if isinstance(index, slice) else self.numbers.take(index, 1)
        )
        texts = {key: Text(text.codes[index], text.levels) for key, text in self.texts.items()}
        return type(self)(self.keys, numbers, texts)

    def blocks(self, size: int = 2048) -> Iterator[Self]:
        """The rows in pieces that stay small when encoded."""
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))


def column_of(key: str) -> str:
    """The column that a key belongs to: itself, unless it is a part of a date."""
    return key.partition(PART)[0]


def _cycles(key: str, days: Array) -> dict[str, Array]:
    return {
        f"{key}{PART}{wave.__name__} of {cycle}": wave(2 * np.pi * (days % length) / length)
        for cycle, length in CYCLES.items()
        for wave in (np.sin, np.cos)
    }


def _weekdays(days: Array) -> Text:
    return Text(np.nan_to_num(np.floor(days) % 7, nan=-1).astype(np.int32), WEEKDAYS)


def _join(parts: Sequence[Text]) -> Text:
    positions: dict[str, int] = {}
    codes = []
    for part in parts:
        renumber = np.full(len(part.levels) + 1, -1, dtype=np.int32)
        for code in np.unique(part.codes[part.codes >= 0]):
            renumber[code] = positions.setdefault(part.levels[code], len(positions))
        codes.append(renumber[part.codes])
    return Text(np.concatenate(codes), tuple(positions))
