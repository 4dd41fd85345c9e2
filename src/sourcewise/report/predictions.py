"""`predictions.csv`, with any of the target's own columns."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sourcewise.core.errors import InputError
from sourcewise.core.moments import Array
from sourcewise.tables import Column, column_key, read_table

HEADER = ("prediction", "low", "high")
FORMULA = r"^(?![+-][\d.,]*\d(?:[eE][+-]?\d+)?%?$)(?=\s*[=+\-@]|[\t\r])"
"""The start of text that a spreadsheet would run. A plain signed number is harmless."""


def predictions_csv(values: Array, kept: Sequence[Column] = ()) -> str:
    """Of `Forecast.values`. Each number has the digits that read back as the same float."""
    lines = [
        *(map(_quoted, [_heading(column), *as_written(column)]) for column in kept),
        *([name, *map(repr, line)] for name, line in zip(HEADER, values.T.tolist(), strict=False)),
    ]
    return "\n".join([*map(",".join, zip(*lines, strict=True)), ""])


def kept_columns(
    table: Any, names: Sequence[str], label: str, features: Iterable[str] = ()
) -> list[Column]:
    """As the table spells them. `features` are those that the header is found by."""
    if not names:
        return []
    if column_key(label) in map(column_key, names):
        raise InputError(f"'{label}' is the label, which is never read. Do not --keep it.")
    read = read_table(table, expect=features, skip=[label], verbatim=names)
    return list(dict.fromkeys(map(read.column, names)))


def as_written(column: Column, commas: bool = False) -> list[str]:
    """A verbatim column's cells. A workbook's number, which the reader spells as 1.5e0, gets a
    plain decimal mark.
    """
    mark = r"\1,\2" if commas else r"\1.\2"
    levels = [*(re.sub(r"^(-?\d+)\.(\d+)e0$", mark, level) for level in column.levels), ""]
    return [levels[code] for code in column.values.tolist()]


def _heading(column: Column) -> str:
    return f"{column.name} (kept)" if column_key(column.name) in HEADER else column.name


def _quoted(cell: str) -> str:
    return '"' + re.sub(FORMULA, "'", cell).replace('"', '""') + '"'
