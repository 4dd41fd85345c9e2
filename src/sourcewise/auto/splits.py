"""Which rows stand in for the target, and what may be trained on to predict them.

A stand-in meets what the target will: it is a source that the learners never saw, or later rows
if the target is later, or more rows of known groups if the target's groups are among the sources.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sourcewise.auto.panel import RIDGE_ROWS, Panel, fair_share, nearest
from sourcewise.core.moments import Array, Index, Mask
from sourcewise.core.pool import SAMPLE_ROWS

FOLDS = 3
SLICES = 6
MOST_STAND_INS = 32
ENOUGH_STAND_INS = 9
"""With fewer, even the largest backtest error bounds the next one less than 90% of the time."""
LATE = (0.25, 0.5)
"""The least and the most of the rows that play a later target."""
STRAGGLERS = 0.01
"""The share of the sources' rows that may be as late as a later target."""
HALF_RELIABLE_ROWS = 200
NEGLIGIBLE = 0.005
"""The user's weight, beside the largest, below which a part says nothing of the target."""
RECENT = 10.0
"""How fast a row's say in its group's level fades: by e to this power, over the sources' span."""


@dataclass(frozen=True)
class Folds:
    """How the panel is split for the flexible learners."""

    folds: list[tuple[Index, Index]]
    """(training rows, held-out rows). Every row of a stand-in is held out once."""
    units: Index
    """For each row, what is held out whole: its family, or its slice."""
    time: Array | None
    """The column in which the target is later, if it is."""
    sliced: bool

    @property
    def strangers(self) -> Index:
        """Rows that differ in this are to each other as the target's are to the sources'."""
        return np.arange(len(self.units)) if self.sliced else self.units

    def recency(self, rows: Index | slice) -> Array:
        """Weights that favour the latest of these rows, where they foretell a later target."""
        if self.time is None or not self.sliced:
            return np.ones(len(self.units))[rows]
        time = self.time[rows]
        return np.exp(RECENT * (time - time.max()) / (np.ptp(time) or 1.0))


@dataclass(frozen=True)
class Splits(Folds):
    """The folds, and the panel cut into parts for the learners that work on moments."""

    parts: list[Index]
    """Rows of a source, or of its early or late days, or a slice where no source can stand in."""
    stand_ins: Index
    """The parts that play the target."""
    allowed: Mask
    """The parts that may be trained on: a row for each stand-in, then one for the target."""
    importance: Array
    """Of each stand-in."""
    later: str | None
    """The key of `time`."""

    @property
    def scored(self) -> list[Index]:
        """The rows of each stand-in."""
        return [self.parts[j] for j in self.stand_ins]

    @property
    def families(self) -> Index:
        """Of the stand-ins."""
        return self.units[[rows[0] for rows in self.scored]]

    @property
    def cohorts(self) -> list[Index]:
        """Stand-ins of one fold, with parts that all of them may learn from; then the target.

        They are given as rows of `allowed`.
        """
        firsts, cohorts = [rows[0] for rows in self.scored], []
        for _, held in self.folds:
            together = np.flatnonzero(np.isin(firsts, held))
            shared = len(together) and self.allowed[together].all(axis=0).any()
            cohorts += [together] if shared else list(together[:, None])
        return [*cohorts, np.array([len(firsts)])]

    @property
    def independent(self) -> int:
        """How many independent sources play the target."""
        return 1 if self.sliced else len(set(self.families))


def split(panel: Panel) -> Splits:
    splits = _split(panel, *later_column(panel)) or _split(panel, None, None)
    assert splits is not None
    return splits


def later_column(panel: Panel) -> tuple[str | None, Array | None]:
    """The column, with the most values, in which the target begins where the sources end."""
    found = []
    for number, line, wanted in zip(
        panel.cells.layout.numbers, panel.cells.numbers, panel.target.numbers, strict=True
    ):
        if not number.beyond or np.mean(np.isnan(line)) > 0.5:
            continue
        begins, middle = np.nanquantile(wanted, [0.05, 0.5], method="lower")
        if np.mean((line > begins) | (line >= middle)) < STRAGGLERS:
            found.append((number.key, np.nan_to_num(line, nan=np.nanmin(line))))
    return max(found, key=lambda column: len(np.unique(column[1])), default=(None, None))


def _split(panel: Panel, later: str | None, time: Array | None) -> Splits | None:
    """Or None, if the dates leave a stand-in with nothing before it."""
    own, family = panel.of_rows("own") | panel.grouped, panel.of_rows("family")
    sliced = panel.grouped or bool(np.ptp(family[own]) == 0)
    late = np.ones_like(own) if time is None else _late(time, family, own, sliced)
    tested = own & late
    if not tested.any():
        return None
    by_group = panel.grouped and time is not None and len(panel.sources) >= SLICES
    dealt = (panel.source if by_group else np.cumsum(tested)) % SLICES
    units = np.where(tested, dealt, SLICES + family) if sliced else family
    if sliced:
        tables = np.where(own, np.where(tested, dealt, SLICES), SLICES + 1 + panel.of_rows("rank"))
    else:
        tables = 2 * panel.of_rows("rank") + ~late
    parts, count = _parts(tables), units.max() + 1

    def trainable(held: Index, rows: Index | slice) -> Mask:
        """Which of these rows may be trained on, to predict those."""
        unrelated = np.bincount(units[held], minlength=count)[units[rows]] == 0
        if time is None:
            return unrelated
        return unrelated & (~late[rows] if sliced else time[rows] < time[held].min())

    ends = np.array([rows[0 if time is None else time[rows].argmax()] for rows in parts])
    candidates = np.flatnonzero(tested[ends])
    sizes = np.array([len(parts[j]) for j in candidates])
    nearness = 1 if sliced else 1 / np.sqrt(1 + np.arange(len(sizes)))
    weights = np.array([panel.weights[parts[j]].mean() for j in candidates])
    importance = nearness * weights * sizes / (sizes + HALF_RELIABLE_ROWS)
    chosen = np.sort(np.argsort(-importance, kind="stable")[:MOST_STAND_INS])
    chosen = chosen[weights[chosen] >= NEGLIGIBLE * weights[chosen].max(initial=0)]
    allowed = np.array([*(trainable(parts[j], ends) for j in candidates[chosen]), ends >= 0])
    held_out = _folds(np.flatnonzero(tested), units, time, sliced)
    folds = [(np.flatnonzero(trainable(held, slice(None))), held) for held in held_out]
    if not (len(chosen) and allowed.any(axis=1).all() and all(len(train) for train, _ in folds)):
        return None
    return Splits(
        folds, units, time, sliced, parts, candidates[chosen], allowed, importance[chosen], later
    )


def _late(time: Array, family: Index, own: Mask, sliced: bool) -> Mask:
    """The last quarter of the rows, or more where sources follow one another and few are late."""
    earliest, cut = np.quantile(time[own], 1 - np.array(LATE[::-1]), method="lower")
    if not sliced:
        ends = np.sort(pd.Series(time[own]).groupby(family[own]).max())
        cut = np.clip(ends[-ENOUGH_STAND_INS - 1 :][0], earliest, cut)
    return time > cut if cut < time[own].max() else time >= cut


def _parts(tables: Index) -> list[Index]:
    """The rows of the first tables, within the budget of a linear fit."""
    sizes = np.bincount(tables)
    parts = np.split(np.argsort(tables, kind="stable"), sizes.cumsum()[:-1])
    parts = [rows for rows in parts if len(rows)]
    parts = parts[: nearest(sizes[sizes > 0].clip(max=SAMPLE_ROWS))]
    most = max(fair_share(np.array(list(map(len, parts))), RIDGE_ROWS), SAMPLE_ROWS)
    return [thinned(rows, most) for rows in parts]


def _folds(tested: Index, units: Index, time: Array | None, sliced: bool) -> list[Index]:
    """Units are dealt in turn, or in blocks of time, so that each can learn from those before."""
    if sliced and time is not None:
        return [tested]
    unit = (np.cumsum(np.bincount(units[tested]) > 0) - 1)[units[tested]]
    fold = np.arange(unit.max() + 1) % FOLDS
    if time is not None:
        starts = pd.Series(time[tested]).groupby(unit).min().to_numpy()
        fold[np.lexsort((fold, starts))] = np.arange(len(fold)) * FOLDS // len(fold)
    return [tested[fold[unit] == number] for number in np.unique(fold)]


def thinned(rows: Index, most: int) -> Index:
    """At most so many of these rows, evenly spread."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]
