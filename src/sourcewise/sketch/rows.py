"""A table's columns as rows of numbers and levels, with each date taken apart."""

import numpy as np

from sourcewise.core.limits import MAX_MAGNITUDE
from sourcewise.core.moments import Array
from sourcewise.core.rows import MARK, PART, Rows, Text
from sourcewise.tables import Table

CYCLES = {"year": 365.2425, "day": 1.0}
"""The cycles that a date is placed in, and their lengths in days."""

WEEKDAYS = ("thursday", "friday", "saturday", "sunday", "monday", "tuesday", "wednesday")
"""From day 0, 1 January 1970."""

FIRST_DAY, LAST_YEAR = np.array(["0001-01-01", "9999-01-01"], "datetime64[D]").astype(float)
"""Databases write the calendar's first day and its last year for a date that there is not."""


def rows_of(table: Table, label: str | None = None) -> Rows:
    """The rows of `table` that have the label; without one, all rows with a label of 0."""
    numbers, texts = {}, {}
    for key, column in table.columns.items():
        if key == label or column.kind == "empty":
            continue
        if column.kind == "text":
            texts[key] = Text(column.values, column.levels)
            continue
        numbers[key] = column.values
        if column.marks:
            texts[key + MARK] = column.marks
        if column.kind == "date":
            real = (column.values > FIRST_DAY) & (column.values < LAST_YEAR)
            numbers[key] = days = np.where(real, column.values, np.nan)
            numbers.update(_cycles(key, days))
            texts[f"{key}{PART}weekday"] = _weekdays(days)
    keys = tuple(sorted(numbers))
    y = np.zeros(table.rows) if label is None else table.columns[label].values
    rows = Rows(keys, np.array([*(numbers[key] for key in keys), y]), texts)
    return rows if np.vdot(rows.numbers, rows.numbers) < MAX_MAGNITUDE**2 else usable(rows)


def usable(rows: Rows) -> Rows:
    """With numbers that are too large made missing, less the rows that then have no label."""
    rows.numbers[np.abs(rows.numbers) > MAX_MAGNITUDE] = np.nan
    unlabelled = np.isnan(rows.y)
    return rows.take(np.flatnonzero(~unlabelled)) if unlabelled.any() else rows


def _cycles(key: str, days: Array) -> dict[str, Array]:
    return {
        f"{key}{PART}{wave.__name__} of {cycle}": wave(2 * np.pi * (days % length) / length)
        for cycle, length in CYCLES.items()
        for wave in (np.sin, np.cos)
    }


def _weekdays(days: Array) -> Text:
    return Text(np.nan_to_num(np.floor(days) % 7, nan=-1).astype(np.int32), WEEKDAYS)
