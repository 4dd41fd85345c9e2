"""Type a grid: one pass gathers the evidence, and a second reads each column by its meaning."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
import pyarrow as pa

from sourcewise.core.errors import InputError
from sourcewise.tables.cells import Cells
from sourcewise.tables.evidence import FEW_WORDS, Evidence, of_values, together
from sourcewise.tables.grid import Chunk, Grid
from sourcewise.tables.schema import Context, Meaning, Schema, Unclear, interpret, shown
from sourcewise.tables.table import Column, Kind, Table
from sourcewise.tables.times import compact_dates
from sourcewise.tables.words import MISSING, class_of, column_key, is_unnamed

_STANDS_FOR = {"number": ("boolean", "date"), "boolean": ("number",), "duration": ("number",)}
"""The other kinds that a stored type can be read as."""
_SERIALS = (10_000, 70_000)
"""The years 1927 to 2091 in a spreadsheet."""


@dataclass(frozen=True)
class Typing:
    schema: Schema
    """A column that it does not settle is read as the table alone suggests."""
    frozen: bool
    label: str
    verbatim: frozenset[str]

    def tables(self, origin: str, grid: Grid, skip: frozenset[str]) -> Iterator[Table]:
        keys, places = list(map(column_key, grid.names)), defaultdict(list)
        for at, key in enumerate(keys):
            if key not in skip and not is_unnamed(key):
                places[key].append(at)
        names, skipped = {key: grid.names[at[0]] for key, at in places.items()}, skip & set(keys)

        def chunks() -> Iterator[tuple[Chunk, dict[str, Cells | Column]]]:
            for chunk in grid.chunks():
                yield chunk, {key: self._declared(key, chunk, at[0]) for key, at in places.items()}

        surveys, sizes, unclear = [], list[int](), dict[str, str]()
        for chunk, cells in chunks():
            surveys.append([self._survey(key, held, grid.decimal) for key, held in cells.items()])
            sizes.append(chunk.rows)
            unclear |= _namesakes(origin, grid.names, places, chunk)
        found = (
            map(together, zip(*surveys, strict=True), repeat(sizes)) if sizes[1:] else surveys[0]
        )
        evidence, meanings = dict(zip(places, found, strict=True)), {}
        for key, kind, context in self._contexts(evidence, grid.semicolons):
            try:
                if classes := self.schema.of(key).classes:
                    meanings[key] = Meaning(kind, classes=classes)
                elif key not in unclear:
                    _check_stored(cells[key], evidence[key], kind)
                    meanings[key] = interpret(evidence[key], kind, context)
            except Unclear as why:
                unclear[key] = f"In {origin}, column {names[key]!r} {why}."
        for part, held in chunks() if sizes[1:] else [(chunk, cells)]:
            columns = {
                key: self._column(key, names[key], held[key], meaning)
                for key, meaning in meanings.items()
            }
            yield Table(
                origin, part.rows, columns, evidence, meanings, unclear, skipped, part.passed
            )

    def _declared(self, key: str, chunk: Chunk, at: int) -> Cells | Column:
        cells = chunk.columns[at]
        assert cells is not None
        if isinstance(cells, Column):
            return cells
        known = self.schema.of(key)
        if missing := self.schema.missing_in(key):
            cells = cells.without(missing)
        suffix = cells.common_suffix() if known.kind == "empty" else known.unit
        return Cells(cells.strings, suffix, False) if suffix or known.has_thousands else cells

    def _survey(self, key: str, cells: Cells | Column, decimal: str) -> Evidence:
        """Text that a model knows to be text need not be tried as anything else."""
        if isinstance(cells, Column):
            return of_values(cells.kind, cells.values, decimal)
        return (
            Evidence(1.0) if self.frozen and self.schema.of(key).kind == "text" else cells.evidence
        )

    def _contexts(
        self, evidence: dict[str, Evidence], semicolons: bool
    ) -> Iterator[tuple[str, Kind, Context]]:
        """A column that the schema leaves out, or already explains, says nothing of another."""
        columns, proofs = [], Counter[tuple[Kind, int | None]]()
        for key, held in evidence.items():
            known = self.schema.of(key)
            kind: Kind = "text" if key in self.verbatim else known.kind
            kind = held.kind(key == self.label) if kind == "empty" else kind
            columns.append((key, kind, tuple(known.conventions.items())))
            side = shown(held, kind)
            counts = key in self.schema.columns or not self.schema.settled
            proofs[kind, side] += counts and side not in known.conventions.values()
        for key, kind, learnt in columns:
            neighbours = proofs.get((kind, 0), 0), proofs.get((kind, 1), 0)
            yield key, kind, Context(neighbours, semicolons, learnt, self.frozen)

    def _column(self, key: str, name: str, cells: Cells | Column, meaning: Meaning) -> Column:
        kind, convention = meaning.kind, max(meaning.conventions.values(), default=0)
        if meaning.classes:
            words = self._column(key, name, cells, Meaning("text"))
            return _classified(words, meaning.classes)
        column = _read(name, cells, kind, convention, key in self.verbatim or key == self.label)
        if self.schema.utc and kind == "date":
            column = replace(column, values=column.values - column.offsets)
        if not (missing := self.schema.missing_in(key)):
            return column
        declared = _read(name, Cells(pa.array(missing)), kind, convention, False)
        gone = (
            np.flatnonzero(np.isin(column.levels, declared.levels))
            if kind == "text"
            else declared.values
        )
        blank = np.int32(-1) if kind == "text" else np.nan
        return replace(column, values=np.where(np.isin(column.values, gone), blank, column.values))


def _read(name: str, cells: Cells | Column, kind: Kind, convention: int, verbatim: bool) -> Column:
    if isinstance(cells, Cells):
        if kind == "text":
            return Column(name, kind, *cells.levels(verbatim))
        if kind == "empty":
            return Column(name, kind, np.full(len(cells.strings), np.nan))
        if not (plain := cells.plain) or kind not in (plain.kind, *_STANDS_FOR.get(plain.kind, ())):
            return cells.column(name, kind, convention)
        cells = plain
    if (cells.kind, kind) == ("number", "date"):
        dates = Column(name, kind, compact_dates(cells.values))
        cells = dates if (dates.missing == cells.missing).all() else cells.as_text()
    if kind == "text":
        return cells.as_text()
    if cells.kind == "text":
        strings = pa.array(cells.levels, pa.string()).take(
            pa.array(cells.values, mask=cells.missing)
        )
        return Cells(strings).column(name, kind, convention)
    return Column(name, kind, cells.values, offsets=cells.offsets)


def _classified(words: Column, classes: tuple[str, ...]) -> Column:
    numbers = {class_of(name): float(number) for number, name in enumerate(classes)}
    values = np.array([*(numbers.get(class_of(cell), np.nan) for cell in words.levels), np.nan])
    for code in np.unique(words.values[np.isnan(values[words.values]) & ~words.missing]):
        if class_of(cell := words.levels[code]) not in MISSING:
            raise InputError(
                f"'{words.name}' holds {cell!r}, where the classes are {classes[0]!r} and "
                f"{classes[1]!r}. Correct it or leave it blank"
            )
    return Column(words.name, "boolean", values[words.values])


def _check_stored(cells: Cells | Column, evidence: Evidence, kind: Kind) -> None:
    """Numbers where dates are needed are often a spreadsheet's serial numbers."""
    stored = cells.plain if isinstance(cells, Cells) else cells
    if stored is None or kind in (stored.kind, "text", "empty") or stored.kind == "text":
        return
    undated = kind == "date" and not evidence.date
    serial = undated and (
        evidence.variety > FEW_WORDS
        or _SERIALS[0] < np.nanmax([0, *stored.values[:64]]) < _SERIALS[1]
    )
    if evidence.filled and (serial or kind not in _STANDS_FOR.get(stored.kind, ())):
        raise Unclear(f"holds {stored.kind}s where {kind}s are needed. Correct it or leave it out")


def _namesakes(
    origin: str, names: list[str], places: dict[str, list[int]], chunk: Chunk
) -> dict[str, str]:
    def contents(cells: Cells | Column | None) -> object:
        if isinstance(cells, Cells):
            return cells.strings
        return cells and (cells.levels, cells.values.tobytes())

    return {
        key: f"In {origin}, the columns {' and '.join(repr(names[at]) for at in held)} have one "
        "name, case and spacing aside, but different values. Rename or remove one."
        for key, held in places.items()
        if held[1:]
        and any(contents(chunk.columns[at]) != contents(chunk.columns[held[0]]) for at in held[1:])
    }
