"""The error that a backtest cannot see: that of cells which are blank in the target alone."""

from collections.abc import Sequence

import numpy as np

from sourcewise.core.model import Model
from sourcewise.core.moments import Array
from sourcewise.core.pool import Pool
from sourcewise.prepare.encoding import Encoding
from sourcewise.sketch.summary import Summary

ROWS = 2_048


def excess_blanks(sources: Sequence[Summary], target: Summary) -> dict[str, float]:
    """By column: the share of blank cells in the target, less that in the sources, if above 0."""
    rows, excess = sum(source.rows for source in sources), {}
    for key in (*target.keys, *target.levels):
        if (share := target.filled(key) / target.rows) < 1:
            excess[key] = sum(source.filled(key) for source in sources) / rows - share
    return {key: share for key, share in excess.items() if share > 0}


def blank_costs(
    excess: dict[str, float], encoding: Encoding, pool: Pool, weights: Array, model: Model
) -> dict[str, float]:
    """By column: its excess share, times how far blanking it moves predictions, squared."""
    if not (keys := [key for key in encoding.columns if key in excess]):
        return {}
    counts = np.ceil(weights * ROWS).astype(int)
    X = np.vstack([source.X[:count] for source, count in zip(pool.sources, counts, strict=True)])
    known = model.predict(X)
    return {
        key: excess[key] * float(np.mean((model.predict(encoding.blanked(X, key)) - known) ** 2))
        for key in keys
    }
