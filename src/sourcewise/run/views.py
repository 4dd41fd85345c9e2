"""What a result's backtest showed, as pandas objects."""

import numpy as np
import pandas as pd

from sourcewise.core.showing import CONTENDERS, OURS
from sourcewise.run.result import Result
from sourcewise.tables import column_key


def comparison(result: Result) -> pd.DataFrame:
    """A row for each contender, which is NaN if it was not run."""
    showing = result.showing
    rows = {
        name: (
            score.mse,
            score.mse**0.5,
            np.nan if name == OURS else score.beaten,
            showing.stand_ins,
        )
        for name, score in (showing.scores.items() if showing else ())
        if showing
    }
    columns = ["mse", "rmse", "won", "sources"]
    return pd.DataFrame.from_dict(rows, "index", float, columns).reindex(CONTENDERS)


def importances(result: Result) -> pd.Series:
    """By column, the largest first. One that the model does not use has 0."""
    if result.showing is None:
        return pd.Series(name="importance", dtype=float)
    names = {column_key(name): name for name in result.inputs} | result.encoding.columns
    rises = {name: result.showing.importances.get(key, 0.0) for key, name in names.items()}
    return pd.Series(rises, name="importance", dtype=float).sort_values(
        ascending=False, kind="stable"
    )
