"""Cells read in every way that they could be meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sourcewise.tables.evidence import FEW_WORDS, VALUES, Evidence, Form, variety_of
from sourcewise.tables.numbers import CURRENCY, read_numbers
from sourcewise.tables.schema import MARKS
from sourcewise.tables.table import Kind
from sourcewise.tables.times import (
    FIRST_COMPACT,
    FIRST_LETTERS,
    compact_dates,
    read_times,
)
from sourcewise.tables.words import BOOLEANS, MISSING, like

_VALUE = rf"^(?:(?:[^a-z]|{CURRENCY}|{FIRST_LETTERS}).*)?\d"
_MISSING, _BOOLEANS = pa.array(sorted(MISSING)), pa.array(list(BOOLEANS))
_KNOWN = pa.concat_arrays([_MISSING, _BOOLEANS])
_TRUTHS = np.array([*BOOLEANS.values(), np.nan])


@dataclass(frozen=True)
class Readings:
    cells: pa.Array
    """Distinct and folded."""
    values: dict[Kind, np.ndarray]
    """A line for each of the kind's two conventions, with NaN where it cannot read a cell."""
    filled: np.ndarray
    offsets: np.ndarray
    marks: dict[int, str]
    units: set[str]

    @staticmethod
    def all_words(cells: pa.Array) -> bool:
        return not (like(cells, _VALUE).any() or pc.is_in(cells, _KNOWN).true_count)

    @classmethod
    def of(cls, cells: pa.Array, suffix: str) -> Self:
        filled = ~np.asarray(pc.is_in(cells, _MISSING))
        truths = _TRUTHS[pc.index_in(cells, _BOOLEANS).fill_null(-1).to_numpy()]
        numbers, dates, durations = np.full((3, 2, len(cells)), np.nan)
        offsets, marks, units = np.zeros(len(cells)), {}, set[str]()
        if (digits := np.flatnonzero(filled & like(cells, _VALUE))).size:
            numbers[:, digits], said, written = read_numbers(cells.take(digits), suffix)
            marks = {int(digits[at]): mark for at, mark in said.items()}
            filled &= ~np.isinf(numbers).any(axis=0)
            numbers[:, ~filled] = np.nan
            bare = np.abs(np.fmax(*numbers)) > 0
            bare[digits[list(written)]] = False
            units = {*written.values(), *[""] * bool(bare.any())}
            if (rest := digits[~bare[digits] & (np.fmax(*numbers)[digits] != 0)]).size:
                dates[:, rest], durations[:, rest], offsets[rest] = read_times(cells.take(rest))
            if (numbers[0] >= FIRST_COMPACT).any():
                dates[:, bare] = compact_dates(numbers[0, bare])
        pairs = numbers, np.array([truths, truths]), dates, durations
        return cls(cells, dict(zip(VALUES, pairs, strict=True)), filled, offsets, marks, units)

    def evidence(self, shares: np.ndarray) -> Evidence:
        """Of a column in which the cells have these shares of the rows."""
        readable = {kind: ~np.isnan(np.fmax(*pair)) for kind, pair in self.values.items()}
        lines = np.array([self.filled, *readable.values()])
        filled, number, boolean, date, duration = (lines @ shares).tolist()
        numbers = np.fmax(*self.values["number"])[readable["number"]]
        kinds = (kind for kind in VALUES if kind in MARKS and readable[kind].any())
        return Evidence(
            *(filled, number, boolean, date, duration),
            variety=variety_of(numbers[:256].tolist()) if number else 0,
            words=some_words(self.cells, np.flatnonzero(self.filled > lines[1:].any(axis=0))),
            units=tuple(sorted(self.units)),
            forms=tuple(form for kind in kinds for form in self._forms(kind, shares)),
        )

    def _forms(self, kind: Kind, shares: np.ndarray) -> Iterator[Form]:
        pair, cells = self.values[kind], self.cells
        reads = ~np.isnan(pair)
        telling = reads.any(axis=0) & (pair[0] != pair[1])
        only = telling & reads & ~reads[::-1]
        if kind == "duration" and like(cells, r":\d\d:").any():  # 59:30 beside 1:02:03 is minutes.
            only[1] |= telling & (pair[0] >= 86_400)
        for mark in MARKS[kind] if telling.any() else "":
            own = telling & (kind != "number" or np.asarray(pc.match_substring(cells, mark)))
            if own.any():
                disputed = cells.take(np.flatnonzero(own & reads.all(axis=0))[:1]).to_pylist()
                yield Form(mark, *((only & own) @ shares).tolist(), *disputed)

    def read_as(self, kind: Kind, convention: int) -> tuple[np.ndarray, dict[int, str]]:
        """The values and the marks. A cell that only the other convention can read gets that."""
        amount = kind in ("number", "boolean")
        pair = self.values["number" if amount else kind]
        values = np.where(np.isnan(pair[convention]), pair[1 - convention], pair[convention])
        strays = np.flatnonzero(self.filled & np.isnan(values))
        marks = dict(zip(strays.tolist(), self.cells.take(strays).to_pylist(), strict=True))
        if not amount:
            return values, marks
        truths = self.values["boolean"][0]
        for at in np.flatnonzero(truths >= 0).tolist():
            if kind == "boolean" or marks[at] not in "tf":  # T is a trace among numbers.
                values[at] = truths[at]
            if kind == "boolean":
                del marks[at]
        return values, marks | self.marks


def some_words(cells: pa.Array, places: Sequence[int] | np.ndarray) -> tuple[str, ...]:
    return tuple(cells[int(at)].as_py()[:60] for at in places[: FEW_WORDS + 1])
