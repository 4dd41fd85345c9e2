"""The separator of a text file, its column names, and the line where its data start."""

import codecs
import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from sourcewise.core.errors import InputError
from sourcewise.tables.header import (
    HEAD_ROWS,
    Wanted,
    find_header,
    has_units_row,
    header_names,
    is_obvious,
    is_wordy,
)

_SEPARATORS = "\t;,| "
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_GLANCE = 4  # Lines that show a clean file to be clean.

WINDOWS = "sourcewise.windows"
"""How errors are handled in decoding: a byte that is not UTF-8 is the Windows character."""


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS, _as_windows)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    header: range  # Its line numbers.
    preamble: int  # Lines before the data.
    padded: bool  # Spaces follow the separators, where Arrow would miss a quote.


def split_rows(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_layout(stream: IO[str], wanted: Wanted) -> Layout:
    lines = list(islice(stream, _GLANCE))
    if not lines:
        raise InputError("it is empty")
    if "\0" in lines[0]:
        raise InputError("it is not text, or is UTF-16 without a BOM. Save it as CSV in UTF-8")
    lines[0] = lines[0].lstrip("\ufeff")
    declared = _DECLARED.fullmatch(lines[0])
    if declared:
        lines[0] = "\n"
    separators = [mark for mark in _SEPARATORS[:-1] if mark in lines[0]]
    if len(separators) == 1 and is_obvious(list(split_rows(lines, separators[0])), wanted):
        return _layout_at(lines, separators[0], 0, wanted)
    lines += islice(stream, HEAD_ROWS)
    text = "".join(lines)
    separators = [declared[1]] if declared else [mark for mark in _SEPARATORS if mark in text]
    trials = [_trial(lines, mark, wanted) for mark in separators]
    if not declared:
        trials.append(_trial(lines, "\x1f", wanted))  # A single column.
    _, separator, header = max(trials, key=lambda trial: trial[0])
    return _layout_at(lines, separator, header, wanted)


def _trial(lines: list[str], separator: str, wanted: Wanted) -> tuple[tuple[int, ...], str, int]:
    """How well this separator explains the lines, and where the header then is."""
    rows = list(split_rows(lines, separator))
    at = find_header(rows, wanted)
    header, widths = rows[at], [len(row) for row in rows[at + 1 :] if row]
    even = sum(0 <= width - len(header) <= (separator != " ") for width in widths)
    splits = len(header) > 1 and even >= (0.6 if separator != " " else 1) * len(widths)
    marked = len(header) > 1 and separator != " "
    fit = (wanted.hits(header), any(is_wordy([cell]) for cell in header if cell))
    return (*fit, splits and marked, marked, splits, -at, len(header) * marked), separator, at


def _layout_at(lines: list[str], separator: str, header: int, wanted: Wanted) -> Layout:
    reader = split_rows(lines, separator)
    rows = [(row, reader.line_num) for row in islice(reader, header + 2 * _GLANCE)]
    names, preamble = header_names(rows[header][0]), rows[header][1]
    own = range(rows[header - 1][1] + 1 if header else 1, preamble + 1)
    below = [(row, line) for row, line in rows[header + 1 :] if any(row)]
    if has_units_row(names, [row for row, _ in below], wanted):
        preamble = below.pop(0)[1]
    if below and all(len(row) == len(names) + 1 for row, _ in below):
        if not any(row[-1].strip() for row, _ in below):
            names.append("")
        elif [row[0] for row, _ in below] == [str(n + 1) for n in range(len(below))]:
            names.insert(0, "")  # R gives row names no header.
    padded = separator == " " or any(f'{separator} "' in line for line in lines)
    return Layout(separator, names, own, preamble, padded)
