"""The typed table that the rest of the package works on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from difflib import get_close_matches
from typing import Self

import numpy as np

from sourcewise.core.errors import InputError
from sourcewise.core.rows import Text
from sourcewise.tables.evidence import Evidence, Kind
from sourcewise.tables.schema import Meaning
from sourcewise.tables.times import EPOCH
from sourcewise.tables.words import column_key


@dataclass(eq=False, slots=True)
class Column:
    """One column, under the user's spelling of its name. It may be a view of the user's data.

    Text has int32 codes into `levels`, and -1 where missing. The other kinds have float64 values
    that are finite or NaN: 0 and 1 for booleans, days since 1970 for dates, and seconds.
    """

    name: str
    kind: Kind
    values: np.ndarray
    levels: tuple[str, ...] = ()
    marks: Text | None = None
    """What cells say beside their value or in place of one: `*`, `<4`, `1a` or `on request`."""
    offsets: np.ndarray | float = 0.0
    """How far local dates are ahead of UTC."""

    @property
    def missing(self) -> np.ndarray:
        return self.values < 0 if self.kind == "text" else np.isnan(self.values)

    @property
    def strays(self) -> int:
        """How many cells have words in place of a value."""
        return 0 if self.marks is None else int((self.missing & (self.marks.codes >= 0)).sum())

    def take(self, rows: np.ndarray | slice) -> "Column":
        marks = self.marks and Text(self.marks.codes[rows], self.marks.levels)
        offsets = self.offsets[rows] if isinstance(self.offsets, np.ndarray) else 0.0
        return Column(self.name, self.kind, self.values[rows], self.levels, marks, offsets)

    def as_text(self) -> "Column":
        """The same cells as category levels."""
        if self.kind == "text":
            return self
        present = ~self.missing
        codes = np.full(len(present), -1, np.int32)
        distinct, codes[present] = np.unique(self.values[present], return_inverse=True)
        levels = tuple(spelled(self.kind, value) for value in distinct.tolist())
        return Column(self.name, "text", codes, levels)


def spelled(kind: Kind, value: float) -> str:
    if kind == "boolean":
        return "true" if value else "false"
    if kind == "date":
        return str(EPOCH + timedelta(seconds=round(value * 86400))).removesuffix(" 00:00:00")
    if kind == "duration":
        return str(timedelta(seconds=value)).zfill(8)
    return repr(value + 0.0).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by `column_key`, in the file's order.

    A column with more than one reading is not among them: `unclear` says why, and what to do.
    That is an error only for whoever needs the column, so that extra columns do no harm.
    """

    origin: str
    rows: int
    columns: dict[str, Column]
    evidence: dict[str, Evidence] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)
    """How each column was read, with the conventions that the table itself shows."""
    unclear: dict[str, str] = field(default_factory=dict)
    skipped: frozenset[str] = frozenset()
    """The columns that were there but left unread."""
    passed: tuple[tuple[str, int | str], ...] = ()
    """What was not taken as data: why, and a line's number or a sheet's name."""
    places: np.ndarray | None = None
    """Of its rows in the table that it is a group of."""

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
