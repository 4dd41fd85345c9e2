"""One pass over one source. Files, frames, catalogs and clusters all go through `scan`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from sourcewise.core.errors import InputError
from sourcewise.core.limits import MAX_COLUMNS
from sourcewise.core.rows import Rows
from sourcewise.sketch.codes import Codes, find_codes, merged, without_codes
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.sampling import Sampler
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Kind, Source, Table, column_key, read_chunks


@dataclass
class Header:
    """What reading a table showed, apart from its rows."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    unclear: dict[str, str] = field(default_factory=dict)
    """Why each ambiguous column cannot be read."""
    strays: dict[str, int] = field(default_factory=dict)
    """The cells of each column that were not of its kind, and so count as missing."""
    units: dict[str, str] = field(default_factory=dict)
    codes: Codes = field(default_factory=dict)
    rows: int = 0
    """With or without a label."""


@dataclass(frozen=True)
class Reader:
    source: Source
    label: str
    kinds: dict[str, Kind] | None = None
    """Kinds to read columns as, where the source alone would suggest others."""

    def chunks(self, header: Header) -> Iterator[Rows]:
        """The labelled rows; `header` is filled in on the way."""
        label, strays = column_key(self.label), Counter[str]()
        for table in self._tables():
            self._check(table, label)
            strays.update({key: held.strays for key, held in table.columns.items() if held.strays})
            header.kinds = {key: column.kind for key, column in table.columns.items()}
            header.names = {key: column.name for key, column in table.columns.items()}
            header.unclear, header.strays = table.unclear, dict(strays)
            header.rows += table.rows
            header.units, rows = table.units, rows_of(table, label)
            header.codes = merged([header.codes, find_codes(rows, label)])
            yield without_codes(rows, label, header.codes)

    def _tables(self) -> Iterable[Table]:
        if isinstance(self.source.data, Table) and self.kinds is None:
            return [self.source.data]
        return read_chunks(self.source, expect=[self.label], kinds=self.kinds)

    def _check(self, table: Table, label: str) -> None:
        table.require([label])
        column = table.columns.get(label) or table.column(self.label)
        if column.kind in ("text", "date"):
            raise InputError(f"The label '{column.name}' of {table.origin} must hold numbers.")
        check_width(table)

    def sketch(self) -> Sketch:
        return Sketch.of(self.chunks(Header()))

    def sample(self, size: int) -> Rows:
        """Up to `size` rows, which begin with the sketch's sample."""
        sampler = Sampler(size)
        for rows in self.chunks(Header()):
            sample = sampler.add(rows)
        return sample


@dataclass(frozen=True)
class Scan:
    """A source's summary and the way to its sketch, or the problem that kept it from being read."""

    reader: Reader
    header: Header
    summary: Summary
    held: Sketch | Callable[[], Sketch]
    problem: str = ""
    offline: bool = False
    """Whether only a catalog still knows the source, so that there is no second pass."""

    @property
    def name(self) -> str:
        return self.reader.source.name

    def sketch(self) -> Sketch:
        return self.held if isinstance(self.held, Sketch) else self.held()


def scan(reader: Reader, summary_only: bool = False) -> Scan:
    """Sketch a source; with `summary_only`, put off the rest until it is asked for."""
    header = Header()
    try:
        if summary_only:
            summary = Summary.over(reader.chunks(header))
            return Scan(reader, header, summary, reader.sketch)
        sketch = Sketch.of(reader.chunks(header))
    except InputError as error:
        nothing = Summary(0, (), np.zeros((3, 1)), {}, {})
        return Scan(reader, Header(), nothing, reader.sketch, problem=str(error))
    return Scan(reader, header, sketch.summary, sketch)


def check_width(table: Table) -> None:
    if len(table.columns) > MAX_COLUMNS + 1:
        raise InputError(
            f"{table.origin} has {len(table.columns):,} columns, past the limit of "
            f"{MAX_COLUMNS:,} columns. Save it with fewer."
        )
