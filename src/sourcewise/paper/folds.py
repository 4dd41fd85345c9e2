"""The folds that cross-fitting and cross-validation share."""

import numpy as np
from numpy.typing import NDArray

FOLDS = 3
Rows = NDArray[np.intp]


def splits(rows: int) -> list[tuple[Rows, Rows]]:
    """(training rows, held-out rows) for each fold, of rows that are in random order.

    Neither part is ever empty: with fewer rows than folds, some rows serve twice.
    """
    index = np.arange(rows)
    held_out = [index[fold % rows :: FOLDS] for fold in range(FOLDS)]
    return [(np.delete(index, held) if rows > 1 else index, held) for held in held_out]
