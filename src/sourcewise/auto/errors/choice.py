"""Choose the rows whose labels would take most doubt out of the predictions of them all."""

import numpy as np

from sourcewise.auto.errors.basis import BROAD
from sourcewise.core.moments import Array, Index

CANDIDATES = 10_000
"""The most rows that are looked at."""
PLAIN = 0.25
"""The noise of a row at the table's centre. An odd row has more: it says less of the others."""
BLANK = 10.0
"""What a row of blank cells has more: it only looks central."""


def most_useful(columns: Array, noise: Array, blank: Array, covariance: Array, count: int) -> Index:
    """One at a time, each given that those before it will be labelled too.

    `blank` is the share of each row's cells.
    """
    weights = noise**2 / np.mean(noise**2)
    wanted = (columns.T * weights) @ columns / len(columns)
    reach = columns @ covariance
    oddness = (columns[:, BROAD:] ** 2).sum(axis=1)
    oddness = oddness / (oddness.mean() + 1e-9) + BLANK * (blank - np.median(blank)).clip(0)
    doubts = PLAIN + oddness + np.vecdot(reach, columns)
    effects = np.vecdot(reach @ wanted, reach)
    free, chosen = np.ones(len(columns), bool), []
    for _ in range(min(count, len(columns))):
        best = int(np.where(free, (effects / doubts).astype(np.float32), -np.inf).argmax())
        lesson = covariance @ columns[best] / np.sqrt(doubts[best])
        shared, pull = columns @ lesson, wanted @ lesson
        effects += shared * (shared * (lesson @ pull) - columns @ (2 * covariance @ pull))
        doubts -= shared**2
        covariance = covariance - np.outer(lesson, lesson)
        free[best] = False
        chosen.append(best)
    return np.array(chosen, np.intp)
