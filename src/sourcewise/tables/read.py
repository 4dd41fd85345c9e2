"""Read any source as typed tables, whatever its format."""

import csv
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from tarfile import TarError
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError

from sourcewise.core.errors import InputError
from sourcewise.core.rows import Text, joined
from sourcewise.tables.cells import Cells
from sourcewise.tables.delimited import open_delimited
from sourcewise.tables.grid import Grid
from sourcewise.tables.header import Wanted
from sourcewise.tables.schema import Schema
from sourcewise.tables.source import PARQUET, WORKBOOKS, Source, as_source
from sourcewise.tables.table import Column, Table
from sourcewise.tables.typed import Typing
from sourcewise.tables.words import column_key, fold
from sourcewise.tables.workbook import open_workbook

_DAMAGE = (
    EOFError,
    UnicodeError,
    csv.Error,
    zlib.error,
    lzma.LZMAError,
    CalamineError,
    BadZipFile,
    TarError,
)
UNSETTLED = Schema()


def read_chunks(
    source: Any,
    *,
    expect: Iterable[str] = (),
    skip: Iterable[str] = (),
    label: str = "",
    schema: Schema = UNSETTLED,
    frozen: bool = False,
    verbatim: Iterable[str] = (),
    only: np.ndarray | None = None,
) -> Iterator[Table]:
    """A file, frame or array as one or more tables with the same columns, in bounded memory.

    `expect` names columns that help to find the header, as `label` does, and `skip` columns to
    leave unread. A `frozen` schema is a model's. `verbatim` columns are text that keeps its
    spelling. `only` marks the rows to read.
    """
    source = as_source(source, "the table")
    wanted = Wanted(_keys(filter(None, [*expect, label])), _keys(skip))
    typing = Typing(schema, frozen, column_key(label), _keys(verbatim))
    with _naming(source.origin):
        grid = _open(source, wanted, typing)
        grid = grid.with_constants(keys) if (keys := source.partition) else grid
        yield from typing.tables(
            source.origin, grid if only is None else grid.only(only), wanted.skip
        )


def read_table(source: Any, **options: Any) -> Table:
    """All of a source at once. The options are those of `read_chunks`."""
    first, *rest = tables = list(read_chunks(source, **options))
    if not rest:
        return first
    columns = {key: _join([table.columns[key] for table in tables]) for key in first.columns}
    passed = tuple(line for table in tables for line in table.passed)
    return replace(first, rows=sum(table.rows for table in tables), columns=columns, passed=passed)


def read_groups(
    source: Any, group: str, *, allowed: Callable[[str], bool] = lambda name: True, **options: Any
) -> dict[str, Table]:
    """One table for each value of the column `group`, which stays in it as text.

    A group that is not `allowed` is empty, and has no say in how the others are read.
    """
    read = partial(read_table, source, expect=[group], verbatim=[group], **options)
    table = read()
    passed = table.passed
    names, members = _members(table.column(group))
    keep = np.array([allowed(name) for name in names], bool)[members]
    places = np.flatnonzero(keep)
    if not keep.all():
        table, members = read(only=keep), members[keep]
    named, key = table.column(group), column_key(group)
    codes, levels = Cells(pa.array(named.levels, pa.string())).levels()
    values = np.append(codes, -1).astype(np.int32)[named.values]
    ends = np.bincount(members, minlength=len(names)).cumsum()
    groups: dict[str, Table] = {}
    for name, rows in zip(names, np.split(members.argsort(kind="stable"), ends), strict=False):
        own = tuple(levels[code] for code in values[rows[:1]] if code >= 0)
        column = Column(named.name, "text", np.full(len(rows), len(own) - 1, np.int32), own)
        part = table.take(rows)
        groups[name] = replace(
            part,
            origin=f"{table.origin} ({name})",
            columns=part.columns | {key: column},
            passed=() if groups else passed,
            places=places[rows],
        )
    return groups


def _members(groups: Column) -> tuple[list[str], np.ndarray]:
    """The names of the groups, and each row's place among them."""
    spellings: dict[str, str] = {}
    named = [spellings.setdefault(fold(name), name) for name in groups.levels]
    distinct, recode = np.unique([*named, f"(no {groups.name})"], return_inverse=True)
    used, members = np.unique(recode[groups.values], return_inverse=True)
    return distinct[used].tolist(), members


def _keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(column_key, names))


@contextmanager
def _naming(origin: str) -> Iterator[None]:
    """Make every failure an InputError that names the table."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot read {origin}: {error}.") from error
    except (*_DAMAGE, OSError, pa.ArrowException) as error:
        if isinstance(error, MemoryError):
            raise
        raise InputError(
            f"Cannot read {origin}: {getattr(error, 'strerror', None) or error}. Check that it is "
            "readable, whole, and in the format that its name says, or export it again."
        ) from error


def _open(source: Source, wanted: Wanted, typing: Typing) -> Grid:
    if source.location is None or source.suffix in PARQUET:
        from sourcewise.tables.frames import open_frame, open_parquet  # pandas is slow to import

        if source.location is None:
            return open_frame(source.data, wanted.skip)
        return open_parquet(source.open, wanted.skip)
    if source.suffix in WORKBOOKS:
        with source.open() as stream:
            return open_workbook(stream, source.suffix, wanted)
    known = typing.schema.columns.values()
    spelled = any(each.kind == "text" or each.has_thousands for each in known)
    return open_delimited(source.open, wanted, not (spelled or typing.verbatim))


def _join(parts: list[Column]) -> Column:
    first = parts[0]
    if first.kind == "text":
        return Column(first.name, "text", *joined([Text(p.values, p.levels) for p in parts]))
    marks = None
    if any(part.marks for part in parts):
        marks = joined([p.marks or Text(np.full(len(p.values), -1), ()) for p in parts])
    return Column(first.name, first.kind, np.concatenate([p.values for p in parts]), (), marks)
