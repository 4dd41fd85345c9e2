"""One pass over one source. Files, frames, catalogs and clusters all go through `scan`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from sourcewise.core.errors import InputError
from sourcewise.core.limits import MAX_COLUMNS
from sourcewise.core.moments import Index
from sourcewise.core.rows import PART, Rows
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.sampling import Sampler, order
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Column, Kind, Meaning, Schema, Source, Table, column_key, read_chunks
from sourcewise.tables.evidence import Evidence

Sieve = Callable[[Rows], Rows]
"""Changes or drops some rows, and gives back the same object if it has nothing to do."""

PLACE = f"{PART}place"
"""The key of each row's position in its table, from 0."""


@dataclass
class Header:
    """What reading a table showed, apart from its rows."""

    names: dict[str, str] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)
    unclear: dict[str, str] = field(default_factory=dict)
    """Why each ambiguous column cannot be read."""
    strays: dict[str, int] = field(default_factory=dict)
    """The cells of each column that have words in place of a value."""
    passed: tuple[tuple[str, int | str], ...] = ()
    utc: bool = False
    rows: int = 0
    """With or without a label."""

    def add(self, table: Table) -> None:
        self.names = {key: column.name for key, column in table.columns.items()}
        self.evidence, self.meanings, self.unclear = table.evidence, table.meanings, table.unclear
        if strays := {key: held.strays for key, held in table.columns.items() if held.marks}:
            self.strays = dict(Counter(self.strays) + Counter(strays))
        self.passed += table.passed
        self.rows += table.rows

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {key: meaning.kind for key, meaning in self.meanings.items()}

    @cached_property
    def units(self) -> dict[str, str]:
        return {key: meaning.unit for key, meaning in self.meanings.items() if meaning.unit}


@dataclass(frozen=True)
class Reader:
    source: Source
    label: str
    schema: Schema = field(default_factory=Schema)
    sieves: tuple[Sieve, ...] = ()
    held: Rows | None = None
    """All the rows, if an earlier pass left them in memory."""
    numbered: bool = False
    """Whether the rows get the column `PLACE`."""

    def chunks(self, header: Header) -> Iterator[Rows]:
        """The labelled rows; `header` is filled in on the way."""
        for rows in self._read(header) if self.held is None else [self.held]:
            yield reduce(lambda rows, sieve: sieve(rows), self.sieves, rows)

    def _read(self, header: Header) -> Iterator[Rows]:
        for table in self.tables():
            header.add(table)
            check_width(table)
            label = column_key(self.label)
            column = table.columns.get(label) or table.column(self.label)
            if column.marks and column.missing.all():
                raise InputError(f"The label '{column.name}' of {table.origin} must hold numbers.")
            if self.numbered:
                counted = np.arange(header.rows - table.rows, header.rows)
                places = Column(
                    "", "number", 1.0 * (counted if table.places is None else table.places)
                )
                table = replace(table, columns=table.columns | {PLACE: places})
            yield rows_of(table, label)

    def tables(self) -> Iterable[Table]:
        if isinstance(self.source.data, Table):
            return [self.source.data]
        return read_chunks(self.source, label=self.label, schema=self.schema)

    def sketch(self) -> Sketch:
        return Sketch.of(self.chunks(Header()))

    def sample(self, size: int) -> Rows:
        """Up to `size` rows, which begin with the sketch's sample."""
        sampler = Sampler(size)
        for rows in self.chunks(Header()):
            sample = sampler.add(rows)
        return sample


@dataclass(frozen=True, eq=False)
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

    def loaded(self) -> "Scan":
        return self if isinstance(self.held, Sketch) else replace(self, held=self.held())

    def rows(self, size: int) -> Rows:
        """Up to so many, or the sample. A second pass is made only if it would give more."""
        sample = self.sketch().sample
        lacking = self.summary.crowded.keys() - sample.texts  # as in a catalog of version 1
        if self.offline or (min(size, self.summary.rows) <= len(sample) and not lacking):
            return sample
        rows = self.reader.sample(max(size, len(sample)))
        if not np.array_equal(rows.y[: len(sample)], sample.y):
            raise InputError(f"The source '{self.name}' changed during the run. Run it again.")
        return rows

    def numbered(self, size: int) -> Rows:
        """The same rows as `rows` gives, read again with their `PLACE`."""
        reader = replace(self.reader, held=None, numbered=True)
        return reader.sample(max(size, len(self.sketch().sample)))

    def shuffled_places(self) -> Index:
        """The same `PLACE`s without reading, if the rows are all of the table's."""
        places, table = order(self.header.rows), self.reader.source.data
        return (
            table.places[places]
            if isinstance(table, Table) and table.places is not None
            else places
        )

    def through(self, sieve: Sieve) -> "Scan":
        """The scan of what the sieve leaves. Without the file, its sample must do."""
        sample, reader = self.sketch().sample, self.reader
        if (self.offline or len(sample) == self.summary.rows) and sieve(sample) is sample:
            return self
        reader = replace(reader, sieves=(), held=sample) if self.offline else reader
        reader = replace(reader, sieves=(*reader.sieves, sieve))
        sketch = reader.sketch()
        return replace(self, reader=reader, summary=sketch.summary, held=sketch)


def scan(reader: Reader, summary_only: bool = False, hold: bool = False) -> Scan:
    """Sketch a source; with `summary_only`, put off the rest until it is asked for.

    With `hold`, a table of one chunk stays in memory, for any later pass.
    """
    header, only = Header(), list[Rows]()

    def chunks() -> Iterator[Rows]:
        for at, rows in enumerate(reader.chunks(header)):
            only[:] = [] if at else [rows]
            yield rows

    try:
        if summary_only:
            return Scan(reader, header, Summary.over(chunks()), reader.sketch)
        sketch = Sketch.of(chunks())
    except InputError as error:
        nothing = Summary(0, (), np.zeros((3, 1)), {}, {})
        return Scan(reader, replace(header, rows=0), nothing, reader.sketch, problem=str(error))
    if hold and only and not isinstance(reader.source.data, Table):
        reader = replace(reader, held=only[0])
    return Scan(reader, header, sketch.summary, sketch)


def check_width(table: Table) -> None:
    if len(table.columns) > MAX_COLUMNS + 1:
        raise InputError(
            f"{table.origin} has {len(table.columns):,} columns, past the limit of "
            f"{MAX_COLUMNS:,} columns. Save it with fewer."
        )
