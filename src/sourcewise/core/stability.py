"""How far a weighted fit can be trusted."""

import numpy as np

from sourcewise.core.moments import Array, Index

TAIL = 0.01
REACH_ROWS = 256


def second_moment(weights: Array) -> float:
    """The mean of ŵ², for weights scaled to mean 1."""
    return float(np.mean(weights**2) / np.mean(weights) ** 2)


def effective_sample_size(weights: Array) -> float:
    """ESS = (Σŵ)² / Σŵ²."""
    return len(weights) / second_moment(weights)


def tail_share(weights: Array) -> float:
    """T of eq 14: the share of the weight that the heaviest 1% of rows hold."""
    heaviest = int(np.ceil(TAIL * len(weights)))
    return float(np.partition(weights, -heaviest)[-heaviest:].sum() / weights.sum())


def condition_number(covariance: Array, ridge_penalty: float) -> float:
    """Of the features' covariance plus λI, the matrix that ridge inverts."""
    values = np.maximum(np.linalg.eigvalsh(covariance), 0) + ridge_penalty
    return float(values[-1] / values[0])


def coverage(source: Array, target: Array) -> float:
    """The share of target rows within the reach of the source rows, which are in random order.

    The reach is the distance within which 95% of source rows have a neighbour, so a target drawn
    like the source has a coverage of about 0.95, and one that does not overlap it has 0.
    """
    source, target = source[:REACH_ROWS], target[:REACH_ROWS]
    within = squared_distances(source, source)
    np.fill_diagonal(within, np.inf if len(source) > 1 else 0)
    reach = np.quantile(within.min(axis=1), 0.95) * (1 + 1e-9) + 1e-9  # ties survive rounding
    return float(np.mean(squared_distances(target, source).min(axis=1) <= reach))


def squared_distances(left: Array, right: Array) -> Array:
    """Between each row of `left` and each row of `right`."""
    centre = right.mean(axis=0)
    left, right = left - centre, right - centre
    squares = left @ (-2 * right.T)
    squares += np.einsum("ij,ij->i", left, left)[:, None]
    squares += np.einsum("ij,ij->i", right, right)
    return np.abs(squares, out=squares)


def effective_rows(tables: Index, weights: Array) -> Array:
    """The effective sample size of each table, from each row's table and weight."""
    return np.bincount(tables, weights) ** 2 / np.bincount(tables, weights**2).clip(1e-300)
