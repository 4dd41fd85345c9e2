"""One chunk of a column of text, read in every way that it could be meant."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sourcewise.core.rows import Text
from sourcewise.tables.evidence import FEW_WORDS, VALUES, Evidence, Form, of_values, variety_of
from sourcewise.tables.numbers import CURRENCY, common_suffix, plain_numbers, read_numbers
from sourcewise.tables.schema import MARKS
from sourcewise.tables.table import Column, Kind
from sourcewise.tables.times import (
    FIRST_COMPACT,
    FIRST_LETTERS,
    compact_dates,
    iso_dates,
    read_times,
)
from sourcewise.tables.words import BOOLEANS, MISSING, folded, leveled, like

PROBE = 256
"""The cells that show a long column to be text, which then need not be read as values."""
_VALUE = rf"^(?:(?:[^a-z]|{CURRENCY}|{FIRST_LETTERS}).*)?\d"
_MISSING, _BOOLEANS = pa.array(sorted(MISSING)), pa.array(list(BOOLEANS))
_KNOWN = pa.concat_arrays([_MISSING, _BOOLEANS])
_TRUTHS = np.array([*BOOLEANS.values(), np.nan])


@dataclass(frozen=True)
class Readings:
    """Of distinct cells. Each kind has a line of values for each of its two conventions."""

    values: dict[Kind, np.ndarray]
    filled: np.ndarray
    offsets: np.ndarray
    marks: dict[int, str]
    units: set[str]


class Cells:
    """Strings, null where blank. Python 3.11's cached_property lets in one thread at a time."""

    def __init__(self, strings: pa.Array, suffix: str = "", may_be_plain: bool = True) -> None:
        self.strings, self.suffix = strings, suffix
        self._plain: tuple[Column | None, str] | None = None if may_be_plain else (None, "")
        self._distinct: tuple[pa.Array, np.ndarray] | None = None
        self._readings: Readings | None = None
        self._evidence: Evidence | None = None

    @property
    def plain(self) -> Column | None:
        """The column, if every cell is blank, or a number or date as programs write it."""
        if self._plain is None:
            numbers, mark = plain_numbers(self.strings)
            kind: Kind = "date" if numbers is None else "number"
            values = iso_dates(self.strings) if numbers is None else numbers
            self._plain = None if values is None else Column("", kind, values), mark
        return self._plain[0]

    @property
    def distinct(self) -> tuple[pa.Array, np.ndarray]:
        """The distinct cells, folded, and each row's place among them."""
        if self._distinct is None:
            filled = self.strings.fill_null("") if self.strings.null_count else self.strings
            encoded = filled.dictionary_encode()
            self._distinct = folded(encoded.dictionary), encoded.indices.to_numpy()
        return self._distinct

    @property
    def readings(self) -> Readings:
        self._readings = self._readings or _read(self.distinct[0], self.suffix)
        return self._readings

    @property
    def evidence(self) -> Evidence:
        self._evidence = self._evidence or self._survey()
        return self._evidence

    def _survey(self) -> Evidence:
        if (plain := self.plain) and self._plain:
            return of_values(plain.kind, plain.values, self._plain[1])
        cells, codes = self.distinct
        shares = np.bincount(codes, minlength=len(cells)) / max(len(codes), 1)
        if len(cells) > 4 * PROBE:
            glance = Cells(
                cells.take(np.arange(0, len(cells), len(cells) // PROBE)), self.suffix
            ).evidence
            if sum(getattr(glance, kind) for kind in VALUES) < 0.05:
                return glance
        if not (like(cells, _VALUE).any() or pc.is_in(cells, _KNOWN).true_count):
            return Evidence(float(shares.sum()), words=_words(cells, range(len(cells))))
        found = self.readings
        readable = {kind: ~np.isnan(np.fmax(*pair)) for kind, pair in found.values.items()}
        lines = np.array([found.filled, *map(readable.get, VALUES)])
        words = np.flatnonzero(lines[0] > lines[1:].any(axis=0))
        filled, number, boolean, date, duration = (lines @ shares).tolist()
        numbers = np.fmax(*found.values["number"])[readable["number"]]
        return Evidence(
            *(filled, number, boolean, date, duration),
            variety=variety_of(numbers[:PROBE].tolist()) if number else 0,
            words=_words(cells, words),
            units=tuple(sorted(found.units)),
            forms=tuple(
                form
                for kind, pair in found.values.items()
                if kind in MARKS and readable[kind].any()
                for form in _forms(MARKS[kind], pair, cells, shares)
            ),
        )

    def column(self, name: str, kind: Kind, convention: int = 0) -> Column:
        """A cell that only the other convention can read is read by that."""
        (cells, codes), found = self.distinct, self.readings
        amount = kind in ("number", "boolean")
        pair = found.values["number" if amount else kind]
        values = np.where(np.isnan(pair[convention]), pair[1 - convention], pair[convention])
        marked = np.flatnonzero(found.filled & np.isnan(values))
        marks = dict(zip(marked.tolist(), cells.take(marked).to_pylist(), strict=True))
        if amount:
            truths = found.values["boolean"][0]
            for at in np.flatnonzero(truths >= 0).tolist():
                if kind == "boolean" or marks[at] not in "tf":  # T is a trace among numbers.
                    values[at] = truths[at]
                if kind == "boolean":
                    del marks[at]
            marks |= found.marks
        offsets = found.offsets[codes] if found.offsets.any() else 0.0
        if not marks:
            return Column(name, kind, values[codes], offsets=offsets)
        said = np.full(len(cells), "", object)
        said[list(marks)] = list(marks.values())
        return Column(name, kind, values[codes], (), _text(pa.array(said), codes), offsets)

    def levels(self, verbatim: bool = False) -> Text:
        """Only a blank is missing, for NA may be a region. Verbatim levels are only stripped."""
        if verbatim:
            stripped = pc.utf8_trim_whitespace(self.strings).fill_null("")
            return _text(stripped, np.arange(len(stripped)))
        return _text(leveled(self.distinct[0]), self.distinct[1])

    def common_suffix(self) -> str:
        head = [] if self.plain else self.distinct[0][:32].to_pylist()
        return common_suffix([cell for cell in head if cell not in MISSING])

    def rows_like(self, pattern: str) -> np.ndarray:
        """Which rows have a folded cell that matches."""
        return like(self.distinct[0], pattern)[self.distinct[1]]

    def without(self, levels: Collection[str]) -> "Cells":
        """With these levels blank."""
        gone = pc.is_in(leveled(self.distinct[0]), leveled(folded(pa.array(levels, pa.string()))))
        blank = np.asarray(gone)[self.distinct[1]]
        return Cells(pc.if_else(blank, None, self.strings)) if blank.any() else self


def _words(cells: pa.Array, places: Sequence[int] | np.ndarray) -> tuple[str, ...]:
    return tuple(cells[int(at)].as_py()[:60] for at in places[: FEW_WORDS + 1])


def _text(names: pa.Array, codes: np.ndarray) -> Text:
    encoded = names.dictionary_encode()
    levels, places = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    if "" in levels:
        levels.pop(blank := levels.index(""))
        places = np.where(places == blank, np.int32(-1), places - (places > blank))
    return Text(places[codes], tuple(levels))


def _read(cells: pa.Array, suffix: str) -> Readings:
    filled = ~np.asarray(pc.is_in(cells, _MISSING))
    truths = _TRUTHS[pc.index_in(cells, _BOOLEANS).fill_null(-1).to_numpy()]
    numbers, dates, durations = np.full((3, 2, len(cells)), np.nan)
    offsets, marks, units = np.zeros(len(cells)), {}, set[str]()
    if (digits := np.flatnonzero(filled & like(cells, _VALUE))).size:
        numbers[:, digits], said, written = read_numbers(cells.take(digits), suffix)
        marks, units = {int(digits[at]): mark for at, mark in said.items()}, set(written.values())
        filled &= ~np.isinf(numbers).any(axis=0)
        numbers[:, ~filled] = np.nan
        bare = np.abs(np.fmax(*numbers)) > 0
        bare[digits[list(written)]] = False
        units.update([""] * bool(bare.any()))
        if (rest := digits[~bare[digits] & (np.fmax(*numbers)[digits] != 0)]).size:
            dates[:, rest], durations[:, rest], offsets[rest] = read_times(cells.take(rest))
        if (numbers[0] >= FIRST_COMPACT).any():
            dates[:, bare] = compact_dates(numbers[0, bare])
    pairs: dict[Kind, np.ndarray] = {"number": numbers, "date": dates, "duration": durations}
    return Readings(pairs | {"boolean": np.array([truths, truths])}, filled, offsets, marks, units)


def _forms(marks: str, pair: np.ndarray, cells: pa.Array, shares: np.ndarray) -> list[Form]:
    reads = ~np.isnan(pair)
    telling = reads.any(axis=0) & (pair[0] != pair[1])
    only = telling & reads & ~reads[::-1]
    if marks == ":" and like(cells, r":\d\d:").any():  # 59:30 beside 1:02:03 is in minutes.
        only[1] |= telling & (pair[0] >= 86_400)
    forms = []
    for mark in marks if telling.any() else "":
        own = telling & (len(marks) == 1 or np.asarray(pc.match_substring(cells, mark)))
        if own.any():
            disputed = cells.take(np.flatnonzero(own & reads.all(axis=0))[:1]).to_pylist()
            forms.append(Form(mark, *((only & own) @ shares).tolist(), *disputed))
    return forms
