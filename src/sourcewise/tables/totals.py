"""Tell totals from rows of data. A word such as Total is a name too, so the numbers must agree."""

import re

import numpy as np

from sourcewise.tables.cells import Cells
from sourcewise.tables.schema import shown
from sourcewise.tables.words import fold

TAIL = 20
"""The rows at the end that may be totals or notes."""
LEADING = 3
"""The columns in which a total says what it is."""
MOST_MISSES = 200
"""After so many rows that have the word and do not add up, it is a category."""
CLOSING, NAMED, UNNAMED = 0.5, 0.02, 1e-4
"""The chance of a coincidence that is allowed, by how plainly a row says that it is a total."""

_WORDS = "(sub-?|grand )?totals?|totale|totaal|sum|summe|gesamt|average|mean|avg|合计|合計"
_NAMED = rf"(^| )({_WORDS})([ :]|$)|^all$"
_BARE = r"^(grand )?totals?:?$"


def agrees(stated: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Equal, but for rounding to cents."""
    return np.abs(stated - total) <= 0.0051 + 1e-6 * np.abs(total)


class Totals:
    """Keeps each column's sum and count, over all the rows so far and up to the last total."""

    def __init__(self) -> None:
        self.sums = self.closed = np.zeros((2, 1))

    def among(self, columns: list[Cells], last: bool) -> list[int]:
        """The totals among the next rows."""
        if not (rows := len(columns[0].strings)):
            return []
        worded = [cells for cells in columns[:LEADING] if cells.evidence.words]
        named = np.any([np.zeros(rows), *(cells.rows_like(_NAMED) for cells in worded)], axis=0)
        checked = np.flatnonzero(named).tolist()
        if last and not named[-1] and _says_nothing_else(columns, rows - 1):
            checked.append(rows - 1)
        if last and not checked:
            return []
        numbers = np.array(list(map(_numbers, columns)))
        tail, found, misses, start = rows - TAIL if last else rows, [], 0, 0
        for row in checked:
            if misses > MOST_MISSES and row < tail:
                continue
            self._add(numbers[:, start:row])
            doubt = (CLOSING if row >= tail else NAMED) / (1 + misses) if named[row] else UNNAMED
            closing = row >= tail and named[row]
            total = self._adds_up(
                numbers[:, row], doubt, closing & (numbers[:, row] != numbers[:, row - 1])
            )
            total = total or (closing and any(_is_bare(cells, columns, row) for cells in worded))
            if total:
                found.append(row)
                self.closed = self.sums
            misses, start = misses + (not total), row + total
        if not last:
            self._add(numbers[:, start:])
        return found

    def _add(self, numbers: np.ndarray) -> None:
        self.sums = self.sums + np.array([np.nansum(numbers, 1), np.isfinite(numbers).sum(1)])

    def _adds_up(self, stated: np.ndarray, doubt: float, means: np.ndarray) -> bool:
        """Most numbers must agree if a word names the row, and all if none does.

        Some may be `means`. A coincidence is unlikely for numbers that are large and precise.
        """
        given = ~np.isnan(stated)
        for sums, counts in (self.sums - self.closed, self.sums):
            equal = agrees(stated, sums)
            averaged = means & agrees(stated, sums / counts.clip(1))
            equal |= averaged & (equal.any() or 2 * averaged.sum() > given.sum())
            step = np.where(stated % 1 == 0, 1, np.where(stated * 10 % 1 == 0, 0.1, 0.01))
            telling = equal & (counts > 1)
            chance = np.prod(np.minimum(step / np.abs(stated).clip(1e-9), 1)[telling])
            enough = equal.sum() >= (max(given.sum(), 2) if doubt == UNNAMED else given.sum() / 2)
            if enough and chance < doubt:
                return True
        return False


def _numbers(cells: Cells) -> np.ndarray:
    if not cells.evidence.number:
        return np.full(len(cells.strings), np.nan)
    if plain := cells.plain:
        return plain.values
    return cells.column("", "number", shown(cells.evidence, "number") or 0).values


def _says_nothing_else(columns: list[Cells], row: int) -> bool:
    """Whether the row's text cells are blank, or name a total."""
    texts = (fold(c.strings[row].as_py() or "") for c in columns if c.evidence.kind() == "text")
    return all(not text or re.search(_NAMED, text) for text in texts)


def _is_bare(cells: Cells, columns: list[Cells], row: int) -> bool:
    """Whether the row says just Total, as no other does, where no name could be meant."""
    among_values = cells.evidence.kind() != "text" or cells.evidence.number > 0.5
    named = sum(other.evidence.kind() == "text" for other in columns) > 1
    once = np.flatnonzero(cells.rows_like(_BARE)).tolist() == [row]
    return once and (among_values or (named and _says_nothing_else(columns, row)))
