"""The user's weights for the sources' rows, which a column holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sourcewise.core.errors import InputError
from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows
from sourcewise.sketch.scan import Scan
from sourcewise.tables import column_key

WEIGHTLESS = "the weights of its labelled rows are all 0"


def weighed(scans: Sequence[Scan], column: str) -> list[Scan]:
    """The scans without the rows whose weight is 0, which then count for nothing at all."""
    key = column_key(column)
    for scanned in scans:
        if why := scanned.header.unclear.get(key):
            raise InputError(why)
        if scanned.header.kinds.get(key) not in ("number", "boolean"):
            raise InputError(
                f"--weight names '{column}', but the source '{scanned.name}' has no numbers in "
                "such a column."
            )
    left = [scanned.through(partial(_counting, column, scanned.name)) for scanned in scans]
    return [each if each.summary.rows else replace(each, problem=WEIGHTLESS) for each in left]


def weights_in(rows: Rows, column: str, table: str) -> Array:
    (weights,) = rows.lines([column_key(column)])
    if not (weights >= 0).all():
        fault = "negative" if (weights < 0).any() else "blank or infinite"
        raise InputError(
            f"The weight '{column}' is {fault} in a labelled row of {table}. "
            "Give each such row a number, which is 0 to leave it out."
        )
    return weights


def _counting(column: str, source: str, rows: Rows) -> Rows:
    weights = weights_in(rows, column, f"the source '{source}'")
    return rows if weights.all() else rows.take(np.flatnonzero(weights))
