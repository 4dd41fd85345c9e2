"""The typed table that the rest of the package works on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from difflib import get_close_matches
from typing import Literal, Self

import numpy as np

from sourcewise.core.errors import InputError
from sourcewise.tables.words import column_key

Kind = Literal["number", "boolean", "date", "text", "empty"]
EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Column:
    """One column, under the user's spelling of its name.

    Text has int32 codes into `levels`, and -1 where missing. The other kinds have float64 values
    that are finite or NaN: 0 and 1 for booleans, whose `levels` are the two words used, and days
    since 1970 for dates. `values` may be a view of the user's data. `strays` counts the cells that
    were not of the column's kind, and are now missing. `unit` is what numbers were written in.
    """

    name: str
    kind: Kind
    values: np.ndarray
    levels: tuple[str, ...] = ()
    strays: int = 0
    unit: str = ""

    @property
    def missing(self) -> np.ndarray:
        return self.values < 0 if self.kind == "text" else np.isnan(self.values)

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(self, values=self.values[rows])

    def as_text(self) -> "Column":
        """The same cells as category levels, for a column that is text in other tables."""
        if self.kind == "text":
            return self
        present = ~self.missing
        codes = np.full(len(present), -1, np.int32)
        distinct, codes[present] = np.unique(self.values[present], return_inverse=True)
        return Column(self.name, "text", codes, tuple(map(self._level, distinct.tolist())))

    def _level(self, value: float) -> str:
        if self.kind == "boolean":
            return (self.levels or ("false", "true"))[int(value)]
        if self.kind == "date":
            return str(EPOCH + timedelta(seconds=round(value * 86400))).removesuffix(" 00:00:00")
        return repr(value + 0.0).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by `column_key`, in the file's order.

    A column with more than one reading is not among them: `unclear` says why, and what to do.
    That is an error only for whoever needs the column, so that extra columns do no harm.
    `skipped` has the keys of the columns that were there but left unread. `gaps` counts the rows
    of empty cells dropped from between rows of data, which could have been rows without values.
    """

    origin: str
    rows: int
    columns: dict[str, Column]
    unclear: dict[str, str] = field(default_factory=dict)
    skipped: frozenset[str] = frozenset()
    gaps: int = 0

    @property
    def units(self) -> dict[str, str]:
        return {key: column.unit for key, column in self.columns.items() if column.unit}

    def require(self, keys: Iterable[str]) -> None:
        """Refuse if any of these columns is unclear."""
        for key in keys:
            if key in self.unclear:
                raise InputError(self.unclear[key])

    def column(self, name: str) -> Column:
        """The column with this name, in any case or spacing."""
        key = column_key(name)
        self.require([key])
        if key in self.columns:
            return self.columns[key]
        near = get_close_matches(key, self.columns) or list(self.columns)[:12]
        names = ", ".join(repr(self.columns[other].name) for other in near)
        raise InputError(
            f"{self.origin} has no column {name!r}. Check the spelling: it has {names}."
        )

    def take(self, rows: np.ndarray | slice) -> Self:
        columns = {key: column.take(rows) for key, column in self.columns.items()}
        first = next(iter(columns.values()), None)
        count = len(first.values if first else np.arange(self.rows)[rows])
        return replace(self, rows=count, columns=columns)
