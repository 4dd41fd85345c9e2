"""Distances between two tables' features."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.spatial.distance import pdist

from sourcewise.core.moments import Array, Moments
from sourcewise.core.stability import squared_distances

Distance = Callable[[Array, Array], float]

BLOCK = 256
"""Kernel values are held for this many rows of each table at a time."""
DIRECTIONS = 32


def median_distance(rows: Array) -> float:
    """A bandwidth from the data: the median distance between rows that differ."""
    gaps = pdist(rows)
    return float(np.median(gaps[gaps > 0])) if gaps.any() else 1.0


def mean_kernel(left: Array, right: Array, bandwidth: float) -> float:
    """The mean of exp(-‖x - x'‖² / 2h²) over all pairs of rows."""
    total = 0.0
    for i in range(0, len(left), BLOCK):
        for j in range(0, len(right), BLOCK):
            block = squared_distances(left[i : i + BLOCK], right[j : j + BLOCK])
            block *= -0.5 / bandwidth**2
            total += np.exp(block, out=block).sum()
    return total / (len(left) * len(right))


def mmd_gram(sources: Sequence[Array], target: Array, bandwidth: float = 1.0) -> Array:
    """The positive semidefinite Q for which MMD²(mixture π of the sources, target) = πᵀQπ."""
    tables = [*sources, target]
    inner = np.empty((len(tables), len(tables)))
    for i, j in combinations_with_replacement(range(len(tables)), 2):
        inner[i, j] = inner[j, i] = mean_kernel(tables[i], tables[j], bandwidth)
    return inner[:-1, :-1] - inner[:-1, -1:] - inner[-1:, :-1] + inner[-1, -1]


def mmd(source: Array, target: Array, bandwidth: float = 1.0) -> float:
    """The maximum mean discrepancy between the two samples, under a Gaussian kernel."""
    return float(np.sqrt(np.maximum(mmd_gram([source], target, bandwidth)[0, 0].round(14), 0)))


def random_directions(rows: Array) -> Array:
    """Unit columns, uniform over the space that the first rows span.

    They are random sums of whitened rows, so they follow any reordering of the features.
    """
    centred = rows - rows.mean(axis=0)
    values, vectors = np.linalg.eigh(centred.T @ centred)
    spanned = values > 1e-10 * values[-1]
    whiten = vectors[:, spanned] / np.sqrt(values[spanned]) @ vectors[:, spanned].T
    draws = np.random.default_rng(0).standard_normal((len(rows), DIRECTIONS))
    directions = whiten @ (centred.T @ draws)
    return directions / np.maximum(np.linalg.norm(directions, axis=0), 1e-300)


def sliced_wasserstein(source: Array, target: Array, directions: Array | None = None) -> float:
    """The root mean square of the 2-Wasserstein distances along the columns of `directions`."""
    if directions is None:
        directions = random_directions(np.vstack([source[:BLOCK], target[:BLOCK]]))
    n, m = len(source), len(target)
    edges = np.union1d(np.arange(n + 1) * m, np.arange(m + 1) * n)  # of both quantile functions
    left, right = np.sort(directions.T @ source.T), np.sort(directions.T @ target.T)
    gaps = left[:, edges[:-1] // m] - right[:, edges[:-1] // n]
    return float(np.sqrt((gaps**2 @ np.diff(edges)).mean() / (n * m)))


def coral(source: Array, target: Array) -> float:
    """The Frobenius distance between the covariances."""
    return float(np.linalg.norm(Moments.of(source).covariance - Moments.of(target).covariance))


DISTANCES: dict[str, Distance] = {"mmd": mmd, "wasserstein": sliced_wasserstein, "coral": coral}


def measure(distance: Distance, source: Array, target: Array) -> float:
    """The distance, or infinity if it fails, so that a failure never ranks as nearest."""
    try:
        value = distance(source, target)
    except (ArithmeticError, ValueError):
        return np.inf
    return value if value >= 0 else np.inf
