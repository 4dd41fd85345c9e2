"""Grow each fold's trees for as many rounds as held-out rows gain from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sourcewise.auto.learners.inputs import Matrix
from sourcewise.core.moments import Array

MOST_ROUNDS = 1_000
PATIENCE = 15
TRIAL_ROUNDS = 80
"""Trees that have not caught up with the additive fit by then are not what the label needs."""
LEAST_GAIN = 5e-4
"""The share of the held-out error by which a round must lower it."""
BOOSTING = {
    "learning_rate": 0.1,
    "feature_fraction": 0.8,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


def grown(
    boosters: list[Any], sizes: Array, most: int, plain: float = np.inf
) -> tuple[list[Callable[[Matrix], Array]], int]:
    """What predicts for each fold, and the best rounds for all of them together.

    A fold stops where the others do best, so that its own labels do not flatter it. Errors are
    summed by the folds' `sizes`, and `plain` is the additive fit's.
    """
    count = len(boosters)
    judges = sizes * (1 - np.eye(count + 1, count) * (count > 1))
    best, least = np.ones(count + 1, int), np.full(count + 1, np.inf)
    for rounds in range(1, most + 1):
        for booster in boosters:
            booster.update()
        errors = judges @ [booster.eval_valid()[0][2] for booster in boosters]
        better = errors < least * (1 - LEAST_GAIN)
        best[better], least[better] = rounds, errors[better]
        if rounds >= best[-1] + PATIENCE or (rounds >= TRIAL_ROUNDS and least[-1] > plain):
            break
    *own, together = best.tolist()
    return [
        partial(booster.free_dataset().predict, num_iteration=rounds, num_threads=1)
        for booster, rounds in zip(boosters, own, strict=True)
    ], together
