"""The cheap first stage: which sources get full diagnostics, from their summaries alone."""

from collections.abc import Collection, Sequence

import numpy as np

from sourcewise.core.limits import POOL_CELLS
from sourcewise.core.moments import Array
from sourcewise.core.pool import SAMPLE_ROWS
from sourcewise.prepare.encoding import Encoding
from sourcewise.sketch.summary import Summary

FEWEST = 8
"""The shortlist that even the widest table is allowed."""


def summary_distances(sources: Sequence[Summary], target: Summary, encoding: Encoding) -> Array:
    """The Wasserstein distance from each source to the target, were their features independent
    normals: the root of the mean, over features, of (gap in mean)² + (gap in deviation)².
    """
    means, variances = (part[:, :-1] for part in encoding.terms.marginals([*sources, target]))
    gaps = np.array([means[:-1] - means[-1], np.sqrt(variances[:-1]) - np.sqrt(variances[-1])])
    return np.sqrt(((gaps / encoding.scale) ** 2).sum(axis=0).mean(axis=1))


def shortlist_size(asked: int, features: int) -> int:
    """Fewer than asked where that many samples and covariances would not fit in `POOL_CELLS`."""
    return min(asked, max(FEWEST, POOL_CELLS // (features * (features + SAMPLE_ROWS))))


def nearest(
    names: Sequence[str], distances: Array, size: int, trusted: Collection[str]
) -> set[str]:
    """The `size` nearest sources and every trusted one. A failed distance ranks last."""
    order = np.where(np.isfinite(distances), distances, np.inf).argsort(kind="stable")
    return {names[place] for place in order[:size]} | set(trusted).intersection(names)
