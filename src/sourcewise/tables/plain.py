"""A short cut for the commonest file: one line of names, and then only plain numbers.

NumPy finds the separators, and Arrow parses all the cells where they lie, in one call. That costs
about half as much as Arrow's CSV reader. Any other file is declined, and read the long way.
"""

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sourcewise.tables.dialect import WINDOWS, split_rows
from sourcewise.tables.header import header_names, is_wordy
from sourcewise.tables.numbers import TWO_WAYS, decimal_mark, finite
from sourcewise.tables.totals import agrees
from sourcewise.tables.words import column_key

_NEWLINE, _RETURN = b"\n\r"


def read_plain(data: bytes, skip: frozenset[str]) -> tuple[list[str], np.ndarray] | None:
    """The names, and the numbers of the columns that are not skipped."""
    start = data.find(b"\n")
    if start < 0 or data.find(b'"', start) >= 0 or not (header := _header(data[:start], skip)):
        return None
    separator, names, read = header
    body = data if data.endswith(b"\n") else data + b"\n"
    try:
        first = body[start : body.index(b"\n", start + 1)].split(separator)
        cells = [cell.strip().decode() for cell, used in zip(first, read, strict=True) if used]
        sum(float(cell or 0) for cell in cells)  # A cast that fails is slow.
        numbers = _numbers(np.frombuffer(body, np.uint8, offset=start), separator[0], read)
    except ValueError:
        return None
    if not decimal_mark(cells) and body.find(b".", start) >= 0:
        return None
    doubtful = (numbers[:64, at] for at, cell in enumerate(cells) if re.match(TWO_WAYS, cell))
    proven = all(
        any(v % 1 > 0 and not 1 <= abs(v) < 1000 for v in head.tolist()) for head in doubtful
    )
    return (names, finite(numbers)) if proven and _all_are_data(numbers) else None


def _all_are_data(numbers: np.ndarray) -> bool:
    """Whether there is surely no blank row, and no last row of sums."""
    with np.errstate(all="ignore"):
        sums = numbers[:-1].sum(axis=0)
        if np.isnan(sums + numbers[-1]).any():
            if np.isnan(numbers).all(axis=1).any():
                return False
            sums = np.nansum(numbers[:-1], axis=0)
        return int(np.count_nonzero(agrees(numbers[-1], sums) & (sums != 0))) < 2


@lru_cache(maxsize=64)
def _header(data: bytes, skip: frozenset[str]) -> tuple[bytes, list[str], np.ndarray] | None:
    """The separator, the names and which of them to read, if the line is plainly a header."""
    line = data.decode("utf-8-sig", errors=WINDOWS).removesuffix("\r")
    marks = [mark for mark in ",\t;|" if mark in line]
    if marks not in ([","], ["\t"]) or "\r" in line or "\0" in line or line.count('"') % 2:
        return None
    (row,) = split_rows([line], marks[0])
    if not (all(row[1:]) and is_wordy(row)):
        return None
    names = header_names(row)
    read = np.array([column_key(name) not in skip for name in names])
    return (marks[0].encode(), names, read) if read.any() else None


def _numbers(text: np.ndarray, separator: int, read: np.ndarray) -> np.ndarray:
    """Rows by columns, from bytes that start and end with a newline."""
    newlines = text == _NEWLINE
    marks = np.flatnonzero(newlines | (text == separator))
    width, rows = len(read), int(np.count_nonzero(newlines)) - 1
    if len(marks) != rows * width + 1 or not newlines[marks[::width]].all():
        raise ValueError("The rows differ in length.")
    # One string array over the bytes, in which each cell is followed by its separator as a null.
    offsets = np.empty(2 * len(marks) - 1, np.int32)
    offsets[::2], offsets[1::2] = marks + 1, marks[1:]
    offsets[2 * width - 1 :: 2 * width] -= text[marks[width::width] - 1] == _RETURN
    valid = np.zeros((rows, width, 2), bool)
    filled = valid[..., 0] = (offsets[1::2] > offsets[:-1:2]).reshape(rows, width) & read
    buffers = (np.packbits(valid, bitorder="little"), offsets, text)
    cells = pa.Array.from_buffers(pa.string(), valid.size, list(map(pa.py_buffer, buffers)))
    values = np.frombuffer(pc.cast(cells, pa.float64()).buffers()[1], np.float64, valid.size)
    values = values[::2].reshape(rows, width)
    return (values if filled.all() else np.where(filled, values, np.nan)).T[read].T
