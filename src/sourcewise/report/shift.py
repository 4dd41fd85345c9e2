"""Where each feature's marks go in the plot of how the target differs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sourcewise.run.records import Shift


def marks(shifts: Sequence[Shift]) -> tuple[pd.DataFrame, float]:
    """A row for each feature, the widest gap first, and how far the plot reaches on either side.

    Gaps and the reach are in the sources' standard deviations; positions run from 0 to 100.
    """
    shift = pd.DataFrame(map(dict, shifts)).set_index("feature")

    def standard(values: pd.Series) -> pd.Series:
        """Infinite where the sources are constant and the value differs."""
        offset = values - shift["sources_mean"]
        rounding = offset.abs() <= 1e-14 * shift["sources_mean"].abs()
        return (offset.mask(rounding, 0) / shift["sources_sd"]).fillna(0)

    def position(values: pd.Series) -> pd.Series:
        return (50 + 50 * standard(values).clip(-reach, reach) / reach).round(1)

    gap = standard(shift["target_mean"])
    reach = float(np.clip(np.ceil(gap.abs().max()) + 1, 2, 4))
    table = shift.assign(
        gap=gap,
        target_at=position(shift["target_mean"]),
        target_from=position(shift["target_mean"] - shift["target_sd"]),
        target_to=position(shift["target_mean"] + shift["target_sd"]),
        mixture_at=position(shift["mixture_mean"]),
    )
    return table.sort_values("gap", key=np.abs, ascending=False, kind="stable"), reach
