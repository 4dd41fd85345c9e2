"""Whole numbers that count rows. One is an identifier, unless it teaches, as time does."""

from collections.abc import Sequence

import numpy as np

from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows
from sourcewise.prepare.identifiers import ENOUGH_CELLS
from sourcewise.sketch.scan import Scan

ROWS = 10_000
STRETCHES = 16
CLEAR = 3.0
"""In standard errors."""


def idle_counters(keys: Sequence[str], target: Rows, scans: Sequence[Scan]) -> list[str]:
    """Of these numbers, the counters that the label does not follow, or follows by being sorted."""
    target = target.take(slice(ROWS))
    lines = zip(keys, target.lines(keys), strict=True)
    whole = {key: cells for key, cells in lines if _whole_and_distinct(cells)}
    samples = [s.sketch().sample.take(slice(ROWS // len(scans) + 2)) for s in scans if whole]
    rows, idle = sum(scanned.summary.rows for scanned in scans), []
    for key, wanted in whole.items():
        holders = [table for table in samples if not np.isnan(table.lines([key])).any()]
        runs = [table.lines([key])[0] for table in holders]
        order = [*(other for other in keys if other not in whole), key]
        if _counts(runs, wanted, rows) and not _teaches(order, holders, target):
            idle.append(key)
    return idle


def _whole_and_distinct(cells: Array) -> bool:
    return bool(cells[0] % 1 == 0 and not (cells % 1).any() and len(np.unique(cells)) == len(cells))


def _counts(runs: Sequence[Array], wanted: Array, rows: int) -> bool:
    """Whether they lie close together, step evenly, or go on in the target where none has been.

    A count that the sources share, and in which the target is later, is time.
    """
    cells = np.concatenate([[], *runs])
    if len(cells) < ENOUGH_CELLS or not all(map(_whole_and_distinct, runs)):
        return False
    shared = len(np.unique(cells)) < len(cells)
    if all(run.max() < wanted.min() or run.min() > wanted.max() for run in runs):
        return not shared
    even = len(wanted) > 2 and np.ptp(np.diff(wanted)) == 0
    return bool(even or np.ptp(cells) < 2 * (rows + len(wanted)) / (len(runs) if shared else 1))


def _teaches(keys: Sequence[str], samples: Sequence[Rows], target: Rows) -> bool:
    """Whether the last key tells of the label within sources, beside the others.

    In a table that is sorted by its label, it also goes with the features. The target shows
    whether it does so there too.
    """
    lines = np.hstack([_centred(np.vstack([rows.lines(keys), rows.y])) for rows in samples])
    scale = lines.std(axis=1, keepdims=True).clip(1e-300)
    table, asked = (lines / scale).T, (_centred(target.lines(keys)) / scale[:-1]).T
    slopes = np.linalg.lstsq(table[:, :-2], table[:, -2:])[0]
    count, left = (table[:, -2:] - table[:, :-2] @ slopes).T
    here, there = (
        _correlation(t[:, : len(slopes)] @ slopes[:, 0], t[:, len(slopes)]) for t in (table, asked)
    )
    chance = CLEAR * np.sqrt(1 / len(asked) + len(slopes) / len(table))
    if here - there > max(chance, here / 2):
        return False
    cells = np.concatenate([rows.lines(keys)[-1] for rows in samples])
    stretches = cells.argsort().argsort() * STRETCHES // len(cells)
    trend = abs(_correlation(count, left)) * np.sqrt(len(left))
    return max(trend, _differences(stretches, left), _differences(cells, left)) > CLEAR


def _differences(groups: np.ndarray, left: Array) -> float:
    """How far the groups' means differ, in standard errors of what chance gives."""
    _, codes, counts = np.unique(groups, return_inverse=True, return_counts=True)
    squares = np.bincount(codes, left) ** 2 @ (1 / counts) / max(left.var(), 1e-300)
    return float((np.cbrt(squares / len(counts)) - 1) * np.sqrt(4.5 * len(counts)))


def _correlation(one: Array, other: Array) -> float:
    return float(one @ other / np.sqrt((one @ one) * (other @ other) + 1e-300))


def _centred(lines: Array) -> Array:
    means = np.nansum(lines, axis=1) / np.isfinite(lines).sum(axis=1).clip(1)
    return np.nan_to_num(lines - means[:, None])
