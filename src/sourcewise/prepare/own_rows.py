"""The target's own rows among the sources, known by their features.

Rows can also be equal by chance, or lie on a grid that several tables share. The sources show
how often that happens, by how often their own rows are equal.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.fingerprints import fingerprints
from sourcewise.core.rows import Rows
from sourcewise.sketch.scan import Scan

Prints = NDArray[np.uint64]
Columns = tuple[str, ...]

BEYOND_CHANCE = 3
"""How many times more often than the sources' rows the target's must have a twin."""
MOST_COPIES = 3
"""A row that more sources hold, and that the target repeats, is a common one."""
NEARLY = 0.9
"""The share of their rows in which a table and its copy agree."""
PROBES = 3
COMPARED = 64
"""The most sources that are asked how often rows are equal by chance."""


@dataclass
class OwnRows:
    target: Rows
    columns: Columns
    removed: Counter[str] = field(default_factory=Counter)
    """By source."""
    on_a_grid: bool = False
    """Whether rows were kept that chance does not explain, since their labels differ."""
    _unmatched: set[str] = field(default_factory=set)
    _wanted: dict[Columns, Prints] = field(default_factory=dict)

    def sift(self, scans: Sequence[Scan]) -> list[Scan]:
        """The scans without those rows, judged by their samples on the columns that each has."""
        layouts: dict[Columns, list[Scan]] = {}
        for scanned in scans:
            sample = scanned.sketch().sample
            columns = self._held(sample)
            if self._matches(sample, columns).any():
                layouts.setdefault(columns, []).append(scanned)
            else:
                self._unmatched.add(scanned.name)
        sifted = {}
        for columns, matched in layouts.items():
            rest = [s for s in scans if s.name in self._unmatched][:COMPARED]
            samples = [scanned.sketch().sample for scanned in (*matched, *rest)]
            own, copies = self._own(samples, columns), self._copies(matched, columns)
            for scanned in matched:
                prints = self._of_target(columns) if scanned.name in copies else own
                if len(prints):
                    sifted[scanned.name] = scanned.through(partial(_without, prints, columns))
        return [sifted.get(scanned.name, scanned) for scanned in scans]

    def among_more(self, name: str, rows: Rows) -> Rows:
        """The same for a second pass, which can meet a few that a sample missed."""
        columns = self._held(rows)
        if name not in self._unmatched or not self._matches(rows, columns).any():
            return rows
        left = _without(self._own([rows], columns), columns, rows)
        self.removed[name] = len(rows) - len(left)
        return left

    def _held(self, rows: Rows) -> Columns:
        return tuple(key for key in self.columns if key in rows.texts or key in rows.keys)

    def _of_target(self, columns: Columns) -> Prints:
        if columns not in self._wanted:
            self._wanted[columns] = _prints(self.target, columns)
        return self._wanted[columns]

    @cached_property
    def _probes(self) -> list[tuple[str, np.ndarray]]:
        """The numbers with the most values, and those. They rule out most rows cheaply."""
        head, keys = (
            self.target.take(slice(256)),
            [k for k in self.target.keys if k in self.columns],
        )
        keys.sort(key=lambda key: -len(np.unique(head.lines([key]))))
        return [(key, np.unique(_cells(self.target, key))) for key in keys[:PROBES]]

    def _matches(self, rows: Rows, columns: Columns) -> np.ndarray:
        for key, values in self._probes:
            if key in columns and len(rows):
                cells = _cells(rows, key)
                held = values.take(values.searchsorted(cells), mode="clip") == cells
                rows = rows.take(np.flatnonzero(held))
        if not (len(rows) and columns):
            return np.zeros(0, bool)
        return np.isin(_prints(rows, columns), self._of_target(columns))

    def _own(self, tables: Sequence[Rows], columns: Columns) -> Prints:
        """The prints of the target's rows in these tables, unless chance explains them."""
        import pandas as pd  # slow to import, and `predict` does without it

        rows = pd.DataFrame({
            "table": np.repeat(np.arange(len(tables)), list(map(len, tables))),
            "print": np.concatenate([_prints(table, columns) for table in tables]),
            "y": _single(np.concatenate([table.y for table in tables])),
        })  # fmt: skip
        wanted = pd.Series(self._of_target(columns)).value_counts()
        differ = max(1 - (rows.y.value_counts(normalize=True) ** 2).sum(), 0.05)
        prints = rows.groupby("print").agg(
            rows=("y", "size"), labels=("y", "nunique"), tables=("table", "nunique")
        )
        within = (rows.groupby(["table", "print"]).size() > 1).mean()
        if_random = 1 - (1 - within) ** len(tables)
        chance = max((prints.labels > 1).mean() / differ, min((prints.rows > 1).mean(), if_random))
        twins = prints.join(wanted, how="inner")
        common = (twins.labels > twins["count"]) | (twins.tables > MOST_COPIES) & (
            twins["count"] > 1
        )
        if len(twins) / len(wanted) <= BEYOND_CHANCE * chance:
            return np.empty(0, np.uint64)
        if common.mean() > differ / 2:
            self.on_a_grid = True
            return np.empty(0, np.uint64)
        return twins.index[~common].to_numpy(np.uint64)

    def _copies(self, scans: Sequence[Scan], columns: Columns) -> set[str]:
        """Those that have about the target's rows, and agree with it better than its halves do.

        If several such differ in their labels, the rows are a grid instead.
        """
        wanted, copies = self._of_target(columns), {}
        shuffled = np.random.default_rng(0).permutation(wanted)
        chance = _difference(shuffled[::2], shuffled[1::2])
        for scanned in scans:
            if NEARLY <= scanned.summary.rows / len(wanted) <= 1 / NEARLY:
                prints = _prints(rows := scanned.rows(scanned.summary.rows), columns)
                if _difference(prints, wanted) < (1 - NEARLY) * chance:
                    copies[scanned.name] = prints + fingerprints(
                        _single(rows.y)[None].astype(float)
                    )
        first = next(iter(copies.values()), wanted)
        alike = all(_difference(first, other) < (1 - NEARLY) * chance for other in copies.values())
        return set(copies) if alike else set()


def _difference(one: Prints, other: Prints) -> float:
    """The share of the longer one's rows that are left without a partner."""
    _, codes = np.unique(np.concatenate([one, other]), return_inverse=True)
    counts = [np.bincount(part, minlength=len(codes)) for part in np.split(codes, [len(one)])]
    return float(1 - np.minimum(*counts).sum() / max(len(one), len(other)))


def _without(prints: Prints, columns: Columns, rows: Rows) -> Rows:
    own = np.isin(_prints(rows, columns), prints)
    return rows.take(np.flatnonzero(~own)) if own.any() else rows


def _prints(rows: Rows, columns: Columns) -> Prints:
    return fingerprints(np.array([_cells(rows, key) for key in columns], float))


def _cells(rows: Rows, key: str) -> np.ndarray:
    """A number for each cell."""
    if key in rows.texts:
        codes, levels = rows.texts[key]
        return np.array([*(crc32(level.encode()) for level in levels), np.inf])[codes]
    cells = _single(rows.lines([key])[0])
    cells[np.isnan(cells)] = np.inf
    return cells


def _single(values: np.ndarray) -> np.ndarray:
    """A copy may have been saved in single precision."""
    return values.clip(-1e38, 1e38).astype(np.float32)
