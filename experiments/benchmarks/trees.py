"""The default beside tuned LightGBM, on a truth that needs trees.

`python -m experiments.benchmarks.trees` fits the largest size once, for its memory to be measured.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments.baselines import tuned_lightgbm
from experiments.benchmarks.measure import Row, Timing, peak_mb, side_by_side
from experiments.benchmarks.targets import versus
from experiments.benchmarks.workloads import Size, Work
from sourcewise.core.moments import Array

SIZES = (Size(20, 1000, 20, 20_000), Size(100, 10_000, 20, 20_000))


def rugged(size: Size) -> tuple[Work, Array]:
    """Sources with steps, ridges and products in their label; and the target's labels."""
    rng = np.random.default_rng(0)

    def table(sources: int, rows: int) -> tuple[Array, Array]:
        X = rng.standard_normal((sources, rows, size.features))
        X += rng.normal(0, 0.3, (sources, 1, size.features))
        x = (X := X.reshape(-1, size.features)).T
        y = 3 * np.sin(2 * x[0] * x[1]) * (x[2] > 0) + 2 * ((x[3] > 0.5) ^ (x[4] > -0.3))
        y += np.abs(x[5]) * x[6] + x[7] + (x[8] > 1) * x[9] ** 2
        return X, y + rng.normal(0, 0.5, len(y))

    (X, y), (target, labels) = table(size.sources, size.rows), table(1, size.target_rows)
    return Work(X, y, np.arange(size.sources).repeat(size.rows), target), labels


def against_lightgbm(folder: Path) -> Iterator[Row]:
    for size in SIZES:
        work, labels = rugged(size)
        fits = partial(work.fit, model="auto"), partial(tuned_lightgbm, work.X, work.y, work.groups)
        (ours, error), (theirs, their_error) = (_scored(fit, work, labels) for fit in fits)
        row = versus(f"`fit`, {size}", ours, "tuned LightGBM", theirs, least_speedup=2)
        memory = {"mb": peak_mb("-m", __name__), "most_mb": 2000} if size == SIZES[-1] else {}
        yield row | {"error": error, "peer_error": their_error} | memory


def _scored(fit: Callable[[], Any], work: Work, labels: Array) -> tuple[Timing, float]:
    fitted = []
    (timing,) = side_by_side(lambda: fitted.append(fit()), most=1)
    return timing, float(np.mean((fitted[0].predict(work.X_target) - labels) ** 2))


if __name__ == "__main__":
    rugged(SIZES[-1])[0].fit(model="auto")
