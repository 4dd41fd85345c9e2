"""A model's real error, on a table with labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sourcewise.core.moments import Array


@dataclass(frozen=True)
class Evaluation:
    mse: float
    rows: int
    unlabelled: int
    low: float
    high: float
    covered: bool
    """Whether the MSE lies between those two."""
    bias: float
    """The mean of the predictions less the labels."""
    mae: float
    r2: float | None
    """None if the labels are all equal."""
    rows_covered: float | None
    """The share of the labels within their 90% intervals, if the model has such."""
    mean_mse: float | None
    """The MSE of predicting the sources' mean, if the model knows it."""
    weighted: bool
    """Whether the table's own weights were used. A row of weight 0 then counts as unlabelled."""

    @classmethod
    def of(
        cls,
        values: Array,
        y: Array,
        weights: Array,
        rows: int,
        interval: tuple[float, float],
        sources_mean: float | None,
    ) -> Self:
        """`values` are a `Forecast`'s, for those of a table's `rows` that have a label."""

        def mean(cells: np.ndarray) -> float:
            return float(np.average(cells, weights=weights))

        (predictions, *ends), (low, high) = values.T, interval
        mse, used = mean((predictions - y) ** 2), int(np.count_nonzero(weights))
        return cls(
            mse=mse,
            rows=used,
            unlabelled=rows - used,
            weighted=bool(np.ptp(weights)),
            low=low,
            high=high,
            covered=low <= mse <= high,
            bias=mean(predictions - y),
            mae=mean(np.abs(predictions - y)),
            r2=1 - mse / mean((y - mean(y)) ** 2) if np.ptp(y[weights > 0]) else None,
            rows_covered=mean((ends[0] <= y) & (y <= ends[1])) if ends else None,
            mean_mse=None if sources_mean is None else mean((y - sources_mean) ** 2),
        )
