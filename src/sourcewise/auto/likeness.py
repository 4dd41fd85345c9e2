"""How alike the tables' features are, as inner products of a summary of each table."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import Pool


def likeness(
    sources: Moments, target: Moments, pooled: Moments, leading: NDArray[np.intp]
) -> Array:
    """A Gram matrix G with the target last, scaled so that a typical source has G_kk = 1.

    Half of it compares the features' means and deviations. The other half compares the means and
    log covariances of the `leading` features, whitened over the pool, and so sees correlations.
    """
    block = (..., leading[:, None], leading)
    means = np.vstack([sources.mean[:, leading], target.mean[leading]])
    covariances = np.concatenate([sources.covariance[block], target.covariance[block][None]])
    values, vectors = np.linalg.eigh(pooled.covariance[block])
    whiten = vectors / np.sqrt(values.clip(0) + 0.01)
    values, vectors = np.linalg.eigh(whiten.T @ covariances @ whiten)
    logs = (vectors * np.log(values.clip(0) + 0.1)[:, None]) @ vectors.mT
    joint = np.hstack([means @ whiten, logs.reshape(len(logs), -1) / np.sqrt(2)])
    return (scaled_gram(marginals(sources, target, 1.0)) + scaled_gram(joint)) / 2


def marginals(sources: Moments, target: Moments, scale: Array | float) -> Array:
    """The features' means and deviations: a row for each source, and then the target's."""
    means = np.vstack([sources.mean[:, :-1], target.mean])
    variances = np.vstack([sources.variances[:, :-1], target.variances])
    return np.hstack([means / scale, np.sqrt(variances) / scale])


def separation(pool: Pool, passed: NDArray[np.bool_]) -> Array:
    """Between the tables' marginals, in deviations of those `passed`. The target is last.

    It has a floor at the level of sampling noise, so that tables drawn alike are equally near.
    """
    summaries = marginals(pool.moments, pool.target.moments, deviation(pool.only(passed).pooled))
    chance = 3 * (1 / np.median(pool.rows) + 1 / pool.target.rows)
    squared = cdist(summaries, summaries, "sqeuclidean") / summaries.shape[1]
    return np.sqrt(squared + chance / 2)


def scaled_gram(summaries: Array) -> Array:
    centred = summaries - summaries[:-1].mean(axis=0)
    gram = centred @ centred.T
    return gram / (np.median(gram.diagonal()[:-1]) + 1e-6)


def deviation(moments: Moments) -> Array:
    """Each feature's standard deviation, or 1 where it is constant."""
    variances = moments.variances[:-1]
    return np.sqrt(np.where(variances > 1e-14, variances, 1.0))


def distances(gram: Array) -> Array:
    """Between each pair of tables."""
    return np.sqrt((gram.diagonal()[:, None] + gram.diagonal() - 2 * gram).clip(0))
