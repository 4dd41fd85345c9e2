"""Copies and overlapping exports, found by the rows that they share."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from sourcewise.core.moments import Array, Moments

MIN_OVERLAP = 0.05
"""The share of the longer table's rows that two tables must have in common."""

CHANCE = 1e-7
"""How seldom two unrelated tables may share as many rows."""

COVERED = 0.9
"""The share of a merged export's rows that shorter tables hold."""


def families(
    prints: Sequence[NDArray[np.uint64]], rows: Array, moments: Moments
) -> NDArray[np.intp]:
    """For each table, the first table of its family, given the fingerprints of its witnesses.

    Where features and labels take few values, unrelated tables share rows too. How often rows
    repeat within a table tells how often that happens, and relatives share far more.
    """
    sizes = np.array([len(held) for held in prints])
    if _all_differ(prints):
        return np.arange(len(prints))
    matches = _matches(prints, sizes)
    expected = np.outer(sizes, sizes) * _collision_rates(matches, sizes)
    of_longer = np.where(rows[:, None] >= rows, sizes[:, None], sizes)
    overlapping = matches >= np.maximum(3 * expected, MIN_OVERLAP * of_longer)
    overlapping[overlapping] = (
        special.pdtrc(matches[overlapping] - 1, expected[overlapping]) < CHANCE
    )
    related = overlapping | _identical(prints, rows, moments)
    _, family = connected_components(sparse.csr_array(related), directed=False)
    return np.unique(family, return_index=True)[1][family]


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
    overall = (repeats.sum() + 2) / pairs.sum()
    return np.maximum(np.add.outer(repeats, repeats) / np.add.outer(pairs, pairs), overall)
