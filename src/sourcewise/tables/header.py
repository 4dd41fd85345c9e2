"""Find the header among the first rows of a sheet or a text file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sourcewise.core.errors import InputError
from sourcewise.tables.numbers import UNIT, read_number
from sourcewise.tables.words import MISSING, column_key, fold

HEAD_ROWS = 200
Row = Sequence[str | None]

_LETTER = re.compile(r"[^\W\d_]")
_FLOAT = re.compile(r"\s*[-+]?\d*[.,]\d+([eE][-+]?\d+)?\s*")
_UNIT = re.compile(rf"{UNIT}|\(.+\)|\[.+\]")


@dataclass(frozen=True)
class Wanted:
    """The keys of the columns that should be there, and of those never to be read."""

    expect: frozenset[str]
    skip: frozenset[str]

    def hits(self, row: Row) -> int:
        return len((self.expect | self.skip) & {column_key(cell) for cell in row if cell})


def is_obvious(rows: Sequence[Row], wanted: Wanted) -> bool:
    """Whether the first row is the header beyond doubt, as in a clean file."""
    even = len(rows) > 1 and all(len(row) == len(rows[0]) for row in rows)
    return even and any(map(_starts_as_number, rows[1])) and _names_all(tuple(rows[0]), wanted)


@lru_cache(maxsize=64)
def _names_all(row: tuple[str | None, ...], wanted: Wanted) -> bool:
    named = len(row) > 2 and all(row[1:]) and is_wordy(row)
    return named and wanted.expect <= set(map(column_key, row))


def find_header(rows: Sequence[Row], wanted: Wanted) -> int:
    """Of the rows with most of the columns that we expect, the first that spans the table."""
    filled = [{at for at, cell in enumerate(row) if cell and cell.strip()} for row in rows]
    hits = {at: wanted.hits(rows[at]) for at, cells in enumerate(filled) if cells}
    if not hits:
        raise InputError("it is empty")
    most = max(hits.values())
    candidates = [at for at, count in hits.items() if count == most]
    if most:
        used = set().union(*(filled[at] for at in candidates))
    else:
        body = candidates[len(candidates) // 2 :]
        counts = Counter(column for at in body for column in filled[at])
        used = {column for column, count in counts.items() if 2 * count >= len(body)}
    used = used - {0} or used  # A saved index has no name.
    spanning = [at for at in candidates if len(filled[at] & used) >= 0.7 * len(used)] or candidates
    first = spanning[0]
    for at in spanning[1:12]:
        above = [rows[row] for row in range(first, at) if filled[row]]
        if rows[at] != rows[first] and _follows_preamble(above, not filled[at - 1], rows[at:]):
            return at
    return first


def _follows_preamble(above: Sequence[Row], gap: bool, rows: Sequence[Row]) -> bool:
    """Whether these rows start the table, under others that span it too.

    Those are names for groups of columns, or details like "Exported by, Ann" that end in a gap.
    """
    names, *below = rows[:4]
    if len(below) < 2 or any(_could_be_data(fold(cell)) for cell in names if cell):
        return False
    numbers = min(sum(map(_starts_as_number, row)) for row in below)
    if all(sum(map(bool, row)) <= 2 and is_wordy(row[:1]) for row in above):
        return numbers >= 2 or (numbers == 1 and (gap or (above[0][0] or "").endswith(":")))
    return numbers >= 2 and len(above) == 1 and is_wordy(above[0])


def _starts_as_number(cell: str | None) -> bool:
    return (cell or "").lstrip(" -+.")[:1].isdigit()


def _could_be_data(text: str) -> bool:
    known = text in MISSING or (len(text) > 1 and _UNIT.fullmatch(text))
    return bool(known or not _LETTER.search(text) or _starts_as_number(text) or read_number(text))


def is_wordy(row: Row) -> bool:
    return all(_LETTER.search(cell) and not _FLOAT.fullmatch(cell) for cell in row if cell)


def header_names(row: Row) -> list[str]:
    """The column names as they are shown."""
    names = [" ".join((cell or "").lstrip("\ufeff").split()) for cell in row]
    if not any(is_wordy([name]) for name in names if name) and any(map(_FLOAT.fullmatch, names)):
        raise InputError("it has no header. Add a first row that names the columns")
    names[0] = names[0].removeprefix("# ")  # As NumPy writes it.
    return [name.removesuffix("e0") if "." in name else name for name in names]


def has_units_row(names: list[str], below: Sequence[Row], wanted: Wanted) -> bool:
    """Whether the row under the header gives the units of the numbers under it."""
    if len(below) < 2:
        return False
    found = beside = written = False
    for name, cell, under in zip(names, below[0], below[1], strict=False):
        text = fold(cell or "")
        if column_key(name) in wanted.skip:
            beside |= bool(re.fullmatch(UNIT, text.strip("()[]")))
        elif _starts_as_number(text) or read_number(text):
            return False
        elif text not in MISSING:
            if not _UNIT.fullmatch(text) and is_wordy([under or "0"]):
                return False
            written = True
            found |= bool(_UNIT.fullmatch(text)) and _starts_as_number(under)
    return found or (beside and not written)  # Only the label may have a unit.
