"""The trees that a user would run instead: LightGBM on the pooled rows, stopped early."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sourcewise.auto.cells import Cells
from sourcewise.auto.chances import is_binary
from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.held_out import HeldOut
from sourcewise.auto.learners.inputs import Matrix
from sourcewise.auto.learners.rounds import BOOSTING, MOST_ROUNDS, grown
from sourcewise.core.boosting import lightgbm
from sourcewise.core.moments import Array, Index
from sourcewise.core.shared import Shared


def predictions(course: Course, cells: Cells, scored: Index, shared: Shared, seed: int) -> Array:
    """Of the `scored` rows, from `cells` that have the target's blanks."""
    held = shared.once("rival", (), partial(pooled_trees, course, seed))
    return held.predict(course, scored, cells)


def pooled_trees(course: Course, seed: int) -> HeldOut:
    """It has the blend's folds, and knows nothing else of the sources."""
    y, binary = course.y, is_binary(course.y)
    centre, scale = (0.0, 1.0) if binary else (y.mean(), y.std() or 1.0)
    settings = BOOSTING | {"objective": "binary" if binary else "l2", "metric": "l2"}
    settings |= {"num_threads": 1, "seed": seed, "bin_construct_sample_cnt": 20_000}

    def dataset(rows: Index, **options: Any) -> Any:
        X, labels = _matrix(course.cells[rows]), ((y[rows] - centre) / scale).round(5)
        weights = course.weights[rows] / course.weights[rows].mean()
        return lightgbm().Dataset(X, labels, weight=weights, params=settings, **options)

    boosters = []
    for train, held in course.folds:
        data = dataset(train, categorical_feature=list(range(len(course.cells.codes))))
        booster = lightgbm().Booster(settings, data)
        boosters.append(booster.add_valid(dataset(held, reference=data), "held"))
    sizes = np.array([course.weights[held].sum() for _, held in course.folds])
    folds, _ = grown(boosters, sizes, MOST_ROUNDS)
    return HeldOut.of(course, [partial(_predict, trees, centre, scale) for trees in folds])


def _predict(
    trees: Callable[[Matrix], Array], centre: float, scale: float, cells: Cells, source: Index
) -> Array:
    return centre + scale * trees(_matrix(cells))


def _matrix(cells: Cells) -> Matrix:
    """LightGBM needs a column, even if it is constant."""
    lines: list[np.ndarray] = [cells.codes, cells.numbers, np.zeros(len(cells))]
    return np.vstack(lines, dtype=np.float32, casting="unsafe").T
