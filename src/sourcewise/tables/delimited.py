"""CSV, TSV and their dialects."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO

import pyarrow as pa
import pyarrow.csv as arrow_csv
from charset_normalizer import from_bytes

from sourcewise.core.errors import InputError
from sourcewise.tables import grid
from sourcewise.tables.dialect import Layout, find_layout, split_rows
from sourcewise.tables.header import Wanted
from sourcewise.tables.plain import read_plain
from sourcewise.tables.rows import data_rows

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
csv.field_size_limit(max(csv.field_size_limit(), grid.CHUNK_BYTES))


def open_delimited(opener: grid.Opener, wanted: Wanted) -> grid.Grid:
    with opener() as stream:
        head = _block(stream)
        whole = len(head) < grid.CHUNK_BYTES
        text = _Text((lambda: io.BytesIO(head)) if whole else opener, _encoding(head, stream))
    if whole and (plain := read_plain(head, text.encoding, wanted.skip)):
        names, numbers = plain
        return grid.Grid(names, lambda: text.as_grid(wanted).chunks(), numbers)
    return text.as_grid(wanted)


def _block(stream: IO[bytes]) -> bytes:
    """The next bytes, not ending inside a character."""
    block = stream.read(grid.CHUNK_BYTES)
    while block[-1:] > b"\x7f" and (more := stream.read(2)):
        block += more
    return block


def _encoding(block: bytes, stream: IO[bytes]) -> str:
    """The encoding of the first block that is more than ASCII, which needs no decoding."""
    while block and block.isascii():
        block = _block(stream)
    if not block:
        return "utf_8"
    # Tables are not prose: scored as prose, UTF-8 with a column of minus signs loses to cp1252.
    fitting = {match.encoding for match in from_bytes(block, cp_isolation=_ENCODINGS, threshold=9)}
    if not fitting:
        raise InputError("it is not UTF-8, UTF-16 or Windows text. Save it as CSV in UTF-8")
    return min(fitting, key=_ENCODINGS.index)


def _options(
    layout: Layout,
) -> tuple[arrow_csv.ReadOptions, arrow_csv.ParseOptions, arrow_csv.ConvertOptions]:
    """Every cell as a string, in one batch."""
    names = list(map(str, range(len(layout.names))))
    strings = dict.fromkeys(names, pa.string())
    return (
        arrow_csv.ReadOptions(use_threads=False, block_size=1 << 30, column_names=names),
        arrow_csv.ParseOptions(delimiter=layout.separator),
        arrow_csv.ConvertOptions(column_types=strings, null_values=[""], strings_can_be_null=True),
    )


@dataclass(frozen=True)
class _Text:
    opener: grid.Opener
    encoding: str

    @contextmanager
    def lines(self, start: int = 0) -> Iterator[IO[str]]:
        with self.opener() as stream, io.TextIOWrapper(stream, self.encoding, newline="") as text:
            for _ in range(start):
                text.readline()
            yield text

    def as_grid(self, wanted: Wanted) -> grid.Grid:
        with self.lines() as lines:
            layout = find_layout(lines, wanted)
        return grid.Grid(
            layout.names,
            lambda: data_rows(self.columns(layout), layout.names, wanted.skip),
            semicolons=layout.separator == ";",
        )

    def columns(self, layout: Layout) -> Iterator[list[pa.Array]]:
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
                done += batches[0].num_rows
                yield batches[0].columns
        rows = islice(self._irregular(layout), done, None)
        size = max(grid.CHUNK_BYTES // (32 * len(layout.names)), 1)
        while batch := list(islice(rows, size)):
            done += len(batch)
            yield [pa.array(column, pa.string()) for column in zip(*batch, strict=True)]
        if not done:
            yield [pa.array([], pa.string())] * len(layout.names)

    def _irregular(self, layout: Layout) -> Iterator[list[str | None]]:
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
                    if row:
                        yield [cell or None for cell in row[:width]] + [None] * (width - len(row))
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
