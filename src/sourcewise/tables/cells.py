"""One chunk of a column of text. Each distinct cell is read once, and clean columns in bulk."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sourcewise.core.rows import Text
from sourcewise.tables.evidence import VALUES, Evidence, of_values
from sourcewise.tables.numbers import common_suffix, plain_numbers
from sourcewise.tables.readings import Readings, some_words
from sourcewise.tables.table import Column, Kind
from sourcewise.tables.times import (
    iso_dates,
)
from sourcewise.tables.words import MISSING, folded, leveled, like

PROBE = 256
"""The cells that show a long column to be text, which then need not be read as values."""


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
            values, offsets = iso_dates(self.strings) if numbers is None else (numbers, 0.0)
            self._plain = (
                None if values is None else Column("", kind, values, offsets=offsets),
                mark,
            )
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
        self._readings = self._readings or Readings.of(self.distinct[0], self.suffix)
        return self._readings

    @property
    def evidence(self) -> Evidence:
        self._evidence = self._evidence or self._survey()
        return self._evidence

    def _survey(self) -> Evidence:
        if (plain := self.plain) and self._plain:
            return of_values(plain.kind, plain.values, self._plain[1])
        cells, codes = self.distinct
        if len(cells) > 4 * PROBE:
            probe = cells.take(np.arange(0, len(cells), len(cells) // PROBE))
            glance = Cells(probe, self.suffix).evidence
            if sum(getattr(glance, kind) for kind in VALUES) < 0.05:
                return glance
        if Readings.all_words(cells):
            return Evidence(float(len(cells) > 0), words=some_words(cells, range(len(cells))))
        return self.readings.evidence(np.bincount(codes, minlength=len(cells)) / len(codes))

    def column(self, name: str, kind: Kind, convention: int = 0) -> Column:
        codes, found = self.distinct[1], self.readings
        values, marks = found.read_as(kind, convention)
        offsets = found.offsets[codes] if found.offsets.any() else 0.0
        if not marks:
            return Column(name, kind, values[codes], offsets=offsets)
        said = np.full(len(values), "", object)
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


def _text(names: pa.Array, codes: np.ndarray) -> Text:
    encoded = names.dictionary_encode()
    levels, places = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    if "" in levels:
        levels.pop(blank := levels.index(""))
        places = np.where(places == blank, np.int32(-1), places - (places > blank))
    return Text(places[codes], tuple(levels))
