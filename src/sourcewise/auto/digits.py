"""Numbers that may be names, such as ZIP codes. The learners get those as levels too."""

import numpy as np

from sourcewise.core.moments import Array, Index, Moments
from sourcewise.core.ridge import ridge
from sourcewise.core.rows import PART, Rows

ROWS, GLANCE = 40_000, 2_048
SURE = 7.5
"""Five standard errors, of which each is half as large again because neighbours overlap."""
WORTH = 0.04
"""The share of what a line leaves that the levels must explain."""


def also_levels(rows: Rows, source: Index, target: Rows) -> list[str]:
    """The numbers whose values have effects of their own, which their neighbours do not foretell.

    Such an effect must show in both halves of the sources, and the target must have the values.
    """
    step = -(-len(rows) // GLANCE)
    keys = [
        key
        for key, line in zip(rows.keys, rows.numbers[:, ::step], strict=False)
        if PART not in key and 2 < len(np.unique(line, equal_nan=False)) < 0.99 * len(line)
    ]
    if not keys:
        return []
    step = -(-len(rows) // ROWS)
    rows, source = rows.take(slice(None, None, step)), source[::step]
    left, asked = (
        _residuals(rows, source),
        target.take(slice(None, None, -(-len(target) // GLANCE))),
    )
    half = (source if source[-1] else np.arange(len(rows))) % 2
    lines = zip(keys, rows.lines(keys), asked.lines(keys), strict=True)
    return [key for key, line, wanted in lines if _is_rough(line, half, left, wanted)]


def _residuals(rows: Rows, source: Index) -> Array:
    """Of a linear fit within the sources, in which no one row counts for much."""
    filled, sizes = ~np.isnan(rows.numbers), np.bincount(source).clip(1)
    means = np.nansum(rows.numbers, axis=1) / filled.sum(axis=1).clip(1)
    lines = np.where(filled, rows.numbers - means[:, None], 0)
    lines -= np.array([np.bincount(source, line) / sizes for line in lines])[:, source]
    lines /= lines.std(axis=1, keepdims=True).clip(1e-300)
    slopes, _ = ridge(Moments.of(lines.T), 1 / len(rows))
    left = lines[-1] - slopes @ lines[:-1]
    return left.clip(*np.quantile(left, [0.001, 0.999]))


def _is_rough(line: Array, half: Index, left: Array, wanted: Array) -> bool:
    filled = ~np.isnan(line)
    values, codes = np.unique(line[filled], return_inverse=True)
    cells, left = 2 * codes + half[filled], left[filled]
    counts, sums = (np.bincount(cells, w, 2 * len(values)).reshape(-1, 2) for w in (None, left))
    both = counts.all(axis=1)
    if both.sum() < 3 or np.isin(wanted, values).sum() < np.isfinite(wanted).sum() / 2:
        return False
    means, variances = sums[both] / counts[both], left.var() / counts[both]
    bumps = means[1:-1] - (means[:-2] + means[2:]) / 2
    chance = variances[1:-1] + (variances[:-2] + variances[2:]) / 4
    agreement = (bumps.prod(axis=1) / np.sqrt(chance.prod(axis=1)).clip(1e-300)).sum()
    return bool(agreement > max(SURE * np.sqrt(len(bumps)), WORTH * len(left) / 2))
