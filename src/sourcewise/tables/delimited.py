"""CSV, TSV and their dialects."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from sourcewise.core.errors import InputError
from sourcewise.tables import grid
from sourcewise.tables.dialect import WINDOWS, Layout, find_layout, split_rows
from sourcewise.tables.header import Wanted
from sourcewise.tables.plain import read_plain
from sourcewise.tables.rows import Lines, data_rows, lines_above
from sourcewise.tables.table import Column
from sourcewise.tables.words import column_key

csv.field_size_limit(max(csv.field_size_limit(), grid.CHUNK_BYTES))


def open_delimited(opener: grid.Opener, wanted: Wanted, may_be_plain: bool) -> grid.Grid:
    with opener() as stream:
        head = stream.read(grid.CHUNK_BYTES)
    whole, wide = len(head) < grid.CHUNK_BYTES, head[:2] in (codecs.BOM_LE, codecs.BOM_BE)
    if whole and may_be_plain and not wide and (plain := read_plain(head, wanted.skip)):
        names, lines = plain[0], iter(plain[1].T)
        columns = [
            None if column_key(name) in wanted.skip else Column(name, "number", next(lines))
            for name in names
        ]
        return grid.Grid(names, lambda: iter([grid.Chunk(len(plain[1]), columns)]), decimal=".")
    opener = (lambda: io.BytesIO(head)) if whole else opener
    return _Text(opener, "utf-16" if wide else "utf-8").as_grid(wanted)


def _options(
    layout: Layout,
) -> tuple[arrow_csv.ReadOptions, arrow_csv.ParseOptions, arrow_csv.ConvertOptions]:
    """Every cell as a string, in one batch. The bytes are our own UTF-8, and need no check."""
    names = list(map(str, range(len(layout.names))))
    strings = dict.fromkeys(names, pa.string())
    return (
        arrow_csv.ReadOptions(use_threads=False, block_size=1 << 30, column_names=names),
        arrow_csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(
            column_types=strings, null_values=[""], strings_can_be_null=True, check_utf8=False
        ),
    )


@dataclass(frozen=True)
class _Text:
    opener: grid.Opener
    encoding: str

    @contextmanager
    def lines(self, start: int = 0) -> Iterator[IO[str]]:
        with (
            self.opener() as stream,
            io.TextIOWrapper(stream, self.encoding, WINDOWS, newline="") as text,
        ):
            for _ in range(start):
                text.readline()
            yield text

    def as_grid(self, wanted: Wanted) -> grid.Grid:
        with self.lines() as lines:
            layout = find_layout(lines, wanted)
        above = lines_above(1, layout.header, layout.preamble + 1)
        return grid.Grid(
            layout.names,
            lambda: data_rows(self.columns(layout), layout.names, wanted.skip, above),
            semicolons=layout.separator == ";",
        )

    def columns(self, layout: Layout) -> Iterator[Lines]:
        """Arrow parses as far as the rows are regular, and the csv module goes on from there."""
        options = _options(layout)
        done = 0
        with self.lines(layout.preamble) as text, suppress(pa.ArrowInvalid):
            while not layout.padded:
                data = (text.read(grid.CHUNK_BYTES) + text.readline()).encode()
                if done and not data:
                    return
                batches = arrow_csv.read_csv(pa.BufferReader(data), *options).to_batches()
                # Arrow lets an unclosed quote swallow the rows after it.
                if not batches or (b'"' in data and any(map(_breaks, batches[0].columns))):
                    break
                yield layout.preamble + done + 1 + np.arange(len(batches[0])), batches[0].columns
                done += len(batches[0])
        rows = islice(self._irregular(layout), done, None)
        size = max(grid.CHUNK_BYTES // (32 * len(layout.names)), 1)
        while batch := list(islice(rows, size)):
            done += len(batch)
            lines, *columns = zip(*batch, strict=True)
            yield np.array(lines), [pa.array(column, pa.string()) for column in columns]
        if not done:
            yield np.arange(0), [pa.array([], pa.string())] * len(layout.names)

    def _irregular(self, layout: Layout) -> Iterator[list[int | str | None]]:
        """Each row's line number, and then its cells."""
        width, line = len(layout.names), layout.preamble + 1
        with self.lines(layout.preamble) as lines:
            reader = split_rows(lines, layout.separator, strict=True)
            try:
                for row in reader:
                    if any(map(str.strip, row[width:])):
                        raise InputError(
                            f"line {line} has {len(row)} fields, but the header has {width}. "
                            f"Put quotes around values that hold {layout.separator!r}"
                        )
                    yield [
                        line,
                        *(cell or None for cell in row[:width]),
                        *[None] * (width - len(row)),
                    ]
                    line = layout.preamble + reader.line_num + 1
            except csv.Error as error:
                raise InputError(
                    f"line {line} has a quote that is not closed where its field ends. "
                    "Close it, or double it"
                ) from error


def _breaks(column: pa.Array) -> bool:
    """Whether a cell has a line break."""
    text = (column.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    return b"\n" in text or b"\r" in text
