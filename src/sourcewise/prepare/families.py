"""Copies and overlapping exports, found by the rows that they share."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from sourcewise.core.moments import Array, Moments

MIN_OVERLAP = 0.05
"""The share of the longer table's rows that two tables must have in common."""

NEAR_COPY = 0.75
"""The share of the shorter table's rows that makes two tables one family."""

CHANCE = 1e-7
"""How seldom two unrelated tables may share as many rows."""

COVERED = 0.9
"""The share of a merged export's rows that shorter tables hold."""


def families(
    prints: Sequence[NDArray[np.uint64]], rows: Array, moments: Moments
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """For each table, the first table of its family, and whether it shares rows with any other.

    `prints` are the fingerprints of each table's witnesses.

    Where features and labels take few values, unrelated tables share rows too. How often rows
    repeat within a table tells how often that happens, and relatives share far more.
    """
    sizes = np.array([len(held) for held in prints])
    if _all_differ(prints):
        return np.arange(len(prints)), np.zeros(len(prints), bool)
    matches = _matches(prints, sizes)
    expected = np.outer(sizes, sizes) * _collision_rates(matches, sizes)
    of_longer = np.where(rows[:, None] >= rows, sizes[:, None], sizes)
    overlapping = matches >= np.maximum(3 * expected, MIN_OVERLAP * of_longer)
    overlapping[overlapping] = (
        special.pdtrc(matches[overlapping] - 1, expected[overlapping]) < CHANCE
    )
    if_contained = of_longer * np.minimum.outer(rows, rows) / np.maximum.outer(rows, rows)
    copies = overlapping & (matches >= NEAR_COPY * if_contained) | _identical(prints, rows, moments)
    shared = (overlapping | copies) & ~np.eye(len(rows), dtype=bool)
    return _gathered(copies, rows), shared.any(axis=1)


def _gathered(copies: NDArray[np.bool_], rows: Array) -> NDArray[np.intp]:
    """The shortest table left takes in its own copies and not theirs, so that no chain forms."""
    family = np.full(len(rows), -1)
    for k in rows.argsort(kind="stable"):
        if family[k] < 0:
            members = copies[k] & (family < 0)
            members[k] = True
            family[members] = members.argmax()
    return family


def merged_exports(prints: Sequence[NDArray[np.uint64]], rows: Array) -> NDArray[np.bool_]:
    """Which tables are shorter ones put together. Each would make one family of all its parts."""
    merged = np.zeros(len(prints), bool)
    if _all_differ(prints):
        return merged
    sizes = np.array([len(held) for held in prints])
    matches = _matches(prints, sizes)
    parts = (matches > 0) & (rows < COVERED * rows[:, None])
    chance = (parts * _collision_rates(matches, sizes)) @ sizes
    for k in np.flatnonzero(parts.any(axis=1) & (chance < 1 - COVERED)).tolist():
        elsewhere = np.concatenate(list(compress(prints, parts[k])))
        merged[k] = np.isin(prints[k], elsewhere).mean() >= COVERED
    return merged


def _all_differ(prints: Sequence[NDArray[np.uint64]]) -> bool:
    ordered = np.sort(np.concatenate(prints))
    return not (ordered[1:] == ordered[:-1]).any()


def _identical(prints: Sequence[NDArray[np.uint64]], rows: Array, moments: Moments) -> np.ndarray:
    """Whole copies, which are related however few their rows or values."""
    totals = np.array([held.sum() for held in prints])
    weights = np.sqrt(np.arange(moments.mean.shape[1]) + np.pi)
    spreads = moments.covariance @ weights @ weights
    alike = np.isclose(spreads[:, None], spreads, rtol=1e-9, atol=0)
    return alike & (totals[:, None] == totals) & (rows[:, None] == rows)


def _matches(prints: Sequence[NDArray[np.uint64]], sizes: NDArray[np.intp]) -> Array:
    """The pairs of equal rows between each two tables."""
    _, distinct = np.unique(np.concatenate(prints), return_inverse=True)
    tables = np.repeat(np.arange(len(prints)), sizes)
    counts = sparse.csr_array((np.ones(len(tables)), (tables, distinct)))
    return (counts @ counts.T).toarray()


def _collision_rates(matches: Array, sizes: NDArray[np.intp]) -> Array:
    """How often two unrelated rows are equal: within the two tables or within all, if higher."""
    repeats, pairs = matches.diagonal() - sizes, sizes * (sizes - 1.0)
    overall = (repeats.sum() + 2) / max(pairs.sum(), 1)
    return np.maximum(np.add.outer(repeats, repeats) / np.add.outer(pairs, pairs).clip(1), overall)
