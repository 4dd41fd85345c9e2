"""Boosted trees, with as many rounds as held-out rows gain from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import cpu_count

from sourcewise.auto.learners.centring import centred_numbers
from sourcewise.auto.learners.effects import level_effects
from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.learners.lessons import Examples, Lessons
from sourcewise.auto.learners.link import Link
from sourcewise.auto.model import Boosted
from sourcewise.auto.panel import LARGE, Panel
from sourcewise.auto.splits import Splits
from sourcewise.core.boosting import lightgbm
from sourcewise.core.moments import Array

MOST_ROUNDS, MOST_RANDOMISED = 1_000, 300
"""A truth that takes more random splits than that is one for chosen splits."""
PATIENCE = 15
TRIAL_ROUNDS = 80
"""Trees that have not caught up with the additive fit by then are not what the label needs."""
LEAST_GAIN = 5e-4
"""The share of the held-out error by which a round must lower it."""
MORE_ROUNDS = 0.5
"""The final fit has more rows than a fold, and takes more rounds by this power of the ratio."""
CENTRED_WORTH = 0.7
"""A centred number often echoes its own column, so a split on it must gain more to be chosen."""
BOOSTING = {
    "learning_rate": 0.1,
    "feature_fraction": 0.8,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class BoostedTrees:
    name: str
    starts: bool
    """Whether they start from the additive fit, and so can follow a trend, or from a constant."""
    logarithm: bool
    """Whether a skewed label is fitted by its logarithm, so that effects multiply."""
    centred: bool
    """Whether they also get each number less its table's mean."""
    randomised: bool
    """Whether splits are drawn at random, which gives smoother fits."""

    def __call__(self, panel: Panel, splits: Splits, seed: int) -> Learnt:
        twice_as_wide = self.centred and (self.randomised or not panel.large)
        centred = centred_numbers(panel) if twice_as_wide else []
        lessons = Lessons(panel, splits, Link.fit(panel.y, self.logarithm), self.starts, centred)
        trains, helds = zip(*lessons.folds(), strict=True)
        boosters = [
            self._booster(lessons, train, seed, held)
            for train, held in zip(trains, helds, strict=True)
        ]
        most = MOST_RANDOMISED if self.randomised else MOST_ROUNDS
        rounds = best_rounds(boosters, helds, most)
        growth = max(len(lessons.final_rows) / np.mean([len(train.rows) for train in trains]), 2)
        predictions = []
        for booster, train, held in zip(boosters, trains, helds, strict=True):
            booster.best_iteration = rounds
            drift = group_drift(lessons, booster, train)
            predictions.append(
                booster.predict(held.X, num_threads=1) + panel.cells[held.rows].drift(drift)
            )
        link, held_out = lessons.score(list(helds), predictions)

        def finish(weights: Array) -> Boosted:
            inputs, examples = lessons.final()
            booster = self._booster(lessons, examples, seed)
            for _ in range(min(round(rounds * growth**MORE_ROUNDS), 3 * most // 2)):
                booster.update()
            drift, trees = group_drift(lessons, booster, examples), as_text(booster)
            return Boosted(
                name=self.name,
                weight=weights[0],
                link=link,
                inputs=inputs,
                drift=drift,
                trees=trees,
            )

        return Learnt([self.name], held_out[None], np.ones(1), lessons.shares[None], finish)

    def _booster(
        self, lessons: Lessons, train: Examples, seed: int, held: Examples | None = None
    ) -> Any:
        """Levels of many are split on only where held-out rows are of the same groups."""
        layout, rows = lessons.panel.cells.layout, len(train.rows)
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
            examples.X[:, [] if lessons.splits.sliced else layout.many] = 0
            return lightgbm().Dataset(
                examples.X, examples.left, weight=examples.weights, params=settings, **options
            )

        data = dataset(train, categorical_feature=list(range(len(layout.categories))))
        booster = lightgbm().Booster(settings, data)
        return booster if held is None else booster.add_valid(dataset(held, reference=data), "held")


def best_rounds(boosters: list[Any], helds: Sequence[Examples], most: int) -> int:
    """Grow the folds together, until their held-out error no longer falls."""
    sizes = np.array([len(held.rows) for held in helds])
    best, least, plain = 1, np.inf, sizes @ [held.plain for held in helds]
    for rounds in range(1, most + 1):
        for booster in boosters:
            booster.update()
        error = sizes @ [booster.eval_valid()[0][2] for booster in boosters]
        if error < least * (1 - LEAST_GAIN):
            best, least = rounds, error
        if rounds >= best + PATIENCE or (rounds >= TRIAL_ROUNDS and least > plain):
            break
    return best


def group_drift(lessons: Lessons, booster: Any, train: Examples) -> list[float]:
    """How far each group has lately been from the trees, for a later target of the same groups."""
    layout = lessons.panel.cells.layout
    if layout.group is None or lessons.splits.time is None:
        return []
    left = train.left - booster.predict(train.X, num_threads=1)
    codes, levels = (
        lessons.panel.codes[layout.group, train.rows],
        layout.categories[layout.group].levels,
    )
    return level_effects(codes, len(levels), left, lessons.splits.recency(train.rows) ** 2).tolist()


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
