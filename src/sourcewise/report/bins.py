"""Where the marks go in the plot of held-out predictions against labels."""

from collections.abc import Sequence

import pandas as pd

from sourcewise.core.showing import Bin


def points(bins: Sequence[Bin], probabilities: bool) -> tuple[pd.DataFrame, float, float]:
    """A row for each bin, and the ends of both axes. Positions run from 0 to 100."""
    table = pd.DataFrame(map(dict, bins))
    reach = table["deviation"] * (not probabilities)
    marks = {
        "x": table["predicted"],
        "y": table["observed"],
        "low": table["observed"] - reach,
        "high": table["observed"] + reach,
    }
    values = pd.concat(marks.values())
    least, most = float(values.min()), float(values.max())
    places = {
        name: (100 * (at - least) / (most - least or 1)).round(1) for name, at in marks.items()
    }
    return table.assign(**places), least, most
