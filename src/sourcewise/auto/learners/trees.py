"""Boosted trees, of the kinds that the blend has."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from joblib import cpu_count

from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.effects import level_effects
from sourcewise.auto.learners.inputs import Inputs, Matrix
from sourcewise.auto.learners.learner import Member
from sourcewise.auto.learners.lessons import Examples, FoldFit, Lessons
from sourcewise.auto.learners.rounds import BOOSTING, MOST_ROUNDS, grown
from sourcewise.auto.model import Boosted
from sourcewise.auto.panel import LARGE
from sourcewise.core.boosting import lightgbm
from sourcewise.core.moments import Array

MOST_RANDOMISED = 300
"""A truth that takes more random splits than that is one for chosen splits."""
MORE_ROUNDS = 0.5
"""The final fit has more rows than a fold, and takes more rounds by this power of the ratio."""
CENTRED_WORTH = 0.7
"""A centred number often echoes its own column, so a split on it must gain more to be chosen."""


@dataclass(frozen=True)
class BoostedTrees:
    """A `Learner`."""

    name: str
    starts: bool
    logarithm: bool
    centred: bool
    randomised: bool
    """Whether splits are drawn at random, which gives smoother fits."""

    def centres(self, large: bool) -> bool:
        return self.centred and (self.randomised or not large)

    def backtest(self, lessons: Lessons, seed: int) -> tuple[list[FoldFit], int]:
        trains, helds = zip(*lessons.folds(), strict=True)
        boosters = [
            self._booster(lessons, train, seed, held)
            for train, held in zip(trains, helds, strict=True)
        ]
        most = MOST_RANDOMISED if self.randomised else MOST_ROUNDS
        sizes = np.array([lessons.course.weights[held.rows].sum() for held in helds])
        folds, rounds = grown(boosters, sizes, most, sizes @ [held.plain for held in helds])
        growth = max(len(lessons.final_rows) / np.mean([len(train.rows) for train in trains]), 2)
        fits = [
            FoldFit(held.inputs, held.means, predict, group_drift(lessons.course, predict, train))
            for predict, train, held in zip(folds, trains, helds, strict=True)
        ]
        return fits, min(round(rounds * growth**MORE_ROUNDS), 3 * most // 2)

    def final(self, lessons: Lessons, rounds: int, seed: int) -> tuple[Inputs, Member]:
        examples = lessons.final()
        booster = self._booster(lessons, examples, seed)
        for _ in range(rounds):
            booster.update()
        drift = group_drift(lessons.course, partial(booster.predict, num_threads=1), examples)
        return examples.inputs, partial(
            Boosted, name=self.name, drift=drift, trees=as_text(booster)
        )

    def _booster(
        self, lessons: Lessons, train: Examples, seed: int, held: Examples | None = None
    ) -> Any:
        """Levels of many are split on only where held-out rows are of the same groups."""
        layout, rows = lessons.course.cells.layout, len(train.rows)
        worth, first = np.ones(train.X.shape[1]), len(layout.categories) + len(layout.numbers)
        worth[first : first + len(lessons.centred)] = CENTRED_WORTH
        settings = BOOSTING | {
            "bin_construct_sample_cnt": max(rows // 5, 10_000),
            "extra_trees": self.randomised,
            "feature_contri": worth.tolist(),
            "max_bin": int(np.clip(np.sqrt(rows), 127, 511)),
            "min_data_in_leaf": int(np.clip(np.sqrt(rows) / 10, 20, 100)),
            "num_leaves": int(np.clip(np.sqrt(rows) / 10, 31, 63)),
            "num_threads": cpu_count() if rows > LARGE else 1,
            "seed": seed,
        }

        def dataset(examples: Examples, **options: Any) -> Any:
            examples.X[:, [] if lessons.course.split.sliced else layout.many] = 0
            return lightgbm().Dataset(
                examples.X, examples.left, weight=examples.weights, params=settings, **options
            )

        data = dataset(train, categorical_feature=list(range(len(layout.categories))))
        booster = lightgbm().Booster(settings, data)
        return booster if held is None else booster.add_valid(dataset(held, reference=data), "held")


def group_drift(course: Course, predict: Callable[[Matrix], Array], train: Examples) -> list[float]:
    """How far each group has lately been from the trees, for a later target of the same groups."""
    layout = course.cells.layout
    if layout.group is None or course.split.time is None:
        return []
    codes, levels = course.codes[layout.group, train.rows], layout.categories[layout.group].levels
    weights = course.weights[train.rows] * course.split.recency(train.rows) ** 2
    return level_effects(codes, len(levels), train.left - predict(train.X), weights).tolist()


def as_text(booster: Any) -> str:
    """What predicting needs and no more: the rest has each input's least and greatest cell."""
    text = booster.model_to_string().partition("\nfeature_importances:")[0]
    text = re.sub(
        r"(?m)^(tree_sizes|split_gain|leaf_weight|leaf_count|internal_\w+)=.*\n", "", text
    )
    return re.sub(
        r"(?m)^feature_infos=.*",
        "feature_infos=" + " ".join(["none"] * booster.num_feature()),
        text,
    )
