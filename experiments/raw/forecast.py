"""Turn windows of signal into a regression table in which no cell gives a label away."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from experiments.settings import Array
from sourcewise.core.errors import InputError

RUN = 8
"""Two stretches of signal that agree for this many samples are taken to be the same moment."""


def forecast_table(domains: dict[str, Array], lags: list[int]) -> pd.DataFrame:
    """A row per window: `y` is channel 0's last value, and the features are all channels' lags.

    Benchmarks cut overlapping windows, so one window's label is in the middle of the next. Only
    each window's end is used, and a window whose label still lies in another's end is left out.
    """
    windows = np.concatenate(list(domains.values()))
    _, channels, length = windows.shape
    if max(lags) + RUN > length:
        raise InputError(f"Windows of {length} samples allow lags up to {length - RUN}.")
    columns = {
        "domain": np.repeat(list(domains), [len(found) for found in domains.values()]),
        "y": windows[:, 0, -1],
        **{f"channel{c}_lag{k}": windows[:, c, -1 - k] for c in range(channels) for k in lags},
    }
    ends = windows[:, :, -max(lags) - RUN :]
    usable = np.isfinite(ends).all(axis=(1, 2)) & ~_label_recurs(ends[:, 0])
    table = pd.DataFrame(columns)[usable].reset_index(drop=True)
    if emptied := set(domains) - set(table["domain"]):
        raise InputError(
            f"Domains {sorted(emptied)} have no window that is finite and keeps its label to "
            "itself. Use shorter lags, and check that no domain is a copy of another."
        )
    return table


def _label_recurs(ends: Array) -> np.ndarray:
    """For each window, whether the run that ends in its label occurs twice among all the ends."""
    runs = sliding_window_view(ends, RUN, axis=1)
    _, which, counts = np.unique(
        runs.reshape(-1, RUN), axis=0, return_inverse=True, return_counts=True
    )
    return counts[which].reshape(runs.shape[:2])[:, -1] > 1
