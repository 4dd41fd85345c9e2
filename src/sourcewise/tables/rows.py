"""Set aside the lines of a sheet or text file that are not data, each by its number.

A line in doubt is data. No value of a skipped column has a say, but on a line that has no other.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sourcewise.tables.cells import Cells
from sourcewise.tables.grid import Chunk, Passed
from sourcewise.tables.totals import TAIL, Totals
from sourcewise.tables.words import column_key, fold

Lines = tuple[np.ndarray, list[pa.Array]]
"""The number of each row's first line, and the columns."""

_NOTE = re.compile(
    r"[#*©](?!\d)(?!n/?a|\w+!).+|`{3}|\(?\d+ (?:rows?|records?)\b.*|(?:sources?|notes?) ?:.*"
    r"|(?:generated|exported|printed|created|downloaded|end of|page|copyright)\b.* .*"
    r"|(?:grand )?totals?:?"
)


def data_rows(
    chunks: Iterator[Lines], names: list[str], skip: frozenset[str], above: Passed
) -> Iterator[Chunk]:
    """Each chunk without such lines. The first also has what was passed over `above` the data."""
    read = [at for at, name in enumerate(names) if column_key(name) not in skip]
    totals = Totals()
    for (lines, strings), last in _mark_last(chunks):
        chunk = Chunk(len(lines), columns := list(map(Cells, strings)), above)
        if len(names) > 1 and read:  # With one column, an empty line is an empty cell.
            reasons = _sparse_rows(columns, last) | _headers(columns, names, read)
            chunk, lines = _without(chunk, lines, reasons)
            cells = [cells for at in read if isinstance(cells := chunk.columns[at], Cells)]
            chunk, _ = _without(chunk, lines, dict.fromkeys(totals.among(cells, last), "a total"))
        above = ()
        yield chunk


def _without(chunk: Chunk, lines: np.ndarray, reasons: dict[int, str]) -> tuple[Chunk, np.ndarray]:
    if not reasons:
        return chunk, lines
    keep = np.ones(chunk.rows, bool)
    keep[list(reasons)] = False
    passed = tuple((why, int(lines[row])) for row, why in sorted(reasons.items()))
    return chunk.only(keep)._replace(passed=chunk.passed + passed), lines[keep]


def _sparse_rows(columns: list[Cells], last: bool) -> dict[int, str]:
    """Empty rows; and lone cells that are comments, or remarks below the last fuller row."""
    written = np.zeros(len(columns[0].strings), int)
    for column in columns:
        if column.plain and not column.strings.null_count:
            written += 1
        else:
            length = pc.binary_length(pc.utf8_trim(column.strings, " \t\xa0\x1a")).fill_null(0)
            written += length.to_numpy() > 0
        if written.min(initial=2) > 1:
            return {}
    reasons = dict.fromkeys(np.flatnonzero(written == 0).tolist(), "empty")
    comments = np.asarray(pc.starts_with(columns[0].strings, "# ").fill_null(False))
    reasons |= dict.fromkeys(np.flatnonzero(comments & (written == 1)).tolist(), "a note")
    end = np.flatnonzero(written > 1).max(initial=len(written) if written.max() < 2 else 0)
    for row in (end + np.flatnonzero(written[end:] == 1))[-TAIL:].tolist() if last else ():
        cells = [fold(column.strings[row].as_py() or "") for column in columns]
        at = cells.index(cell := max(cells))
        if _NOTE.fullmatch(cell) or _is_out_of_place(cell, columns[at].strings[: end + 1]):
            reasons[row] = "a note"
    return reasons


def _is_out_of_place(cell: str, above: pa.Array) -> bool:
    """Whether this is a phrase of three words more than any cell above it has."""
    return cell.count(" ") >= 3 + (pc.max(pc.count_substring(above, " ")).as_py() or 0)


def _headers(columns: list[Cells], names: list[str], read: list[int]) -> dict[int, str]:
    named = [at for at in read if names[at]]
    if not named or any(columns[at].plain for at in named):
        return {}
    same = np.ones(len(columns[0].strings), bool)
    for at in named:
        distinct, codes = columns[at].distinct
        same &= np.asarray(pc.equal(distinct, fold(names[at])))[codes]
        if not same.any():
            break
    return dict.fromkeys(np.flatnonzero(same).tolist(), "the header again")


def _mark_last(chunks: Iterator[Lines]) -> Iterator[tuple[Lines, bool]]:
    """The last two chunks come as one, so that a footer is never split from the data."""
    held, ahead = next(chunks), next(chunks, None)
    for following in chunks:
        yield held, False
        held, ahead = ahead or held, following
    if ahead:
        pairs = zip(held[1], ahead[1], strict=True)
        held = np.append(held[0], ahead[0]), [pa.concat_arrays(pair) for pair in pairs]
    yield held, True


def lines_above(first: int, header: range, data: int) -> Passed:
    """The lines from `first` up to the `data`, but for the header's."""
    return (
        *(("above the header", line) for line in range(first, header.start)),
        *(("units", line) for line in range(header.stop, data)),
    )
