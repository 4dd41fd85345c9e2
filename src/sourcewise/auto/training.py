"""Backtest every learner, blend them, and train those that earn a weight."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.blend import nested
from sourcewise.auto.bounds import label_bounds
from sourcewise.auto.learners import ridge
from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.model import Blend
from sourcewise.auto.panel import Panel
from sourcewise.auto.parts import Parts
from sourcewise.auto.recipe import Recipe
from sourcewise.auto.splits import Splits
from sourcewise.core.moments import Array

RIDGE_PRIOR = 0.25
"""The weight that the ridge fits start with together, beside 1 for any other learner."""


@dataclass(frozen=True)
class Trained:
    model: Blend
    backtest: Backtest
    weights: Array
    """Of the backtest's fits."""
    held_out: Array
    """The blend's predictions of the backtest's rows, nested so that they do not flatter it."""
    shares: Array
    """Of the panel's sources in the training weight."""


def learn_all(
    panel: Panel, splits: Splits, parts: Parts, recipe: Recipe, seed: int
) -> list[Learnt]:
    linear = partial(ridge.learn, panel, splits, parts, recipe.candidates)
    return at_once(
        [linear, *(partial(learner, panel, splits, seed) for learner in recipe.flexible)]
    )


def train(panel: Panel, splits: Splits, parts: Parts, recipe: Recipe, seed: int) -> Trained:
    learnt, scored = learn_all(panel, splits, parts, recipe, seed), splits.scored
    backtest = Backtest(
        names=[name for each in learnt for name in each.names],
        predictions=np.vstack([each.held_out for each in learnt]).T,
        y=panel.y[np.concatenate(scored)],
        stand_in=np.repeat(np.arange(len(scored)), list(map(len, scored))),
        families=splits.families,
        importance=splits.importance,
    )
    prior = np.concatenate([RIDGE_PRIOR * learnt[0].prior, *(each.prior for each in learnt[1:])])
    prior /= prior.sum()
    weights = recipe.combine(backtest.products, backtest.importance, prior)
    own = np.split(weights, np.cumsum([len(each.names) for each in learnt])[:-1])
    members = at_once(
        [partial(each.finish, a) for each, a in zip(learnt, own, strict=True) if a.any()]
    )
    lowest, highest = label_bounds(panel.y)
    model = Blend(layout=panel.cells.layout, members=members, lowest=lowest, highest=highest)
    held_out = np.clip(nested(backtest, prior, recipe.combine), lowest, highest)
    return Trained(
        model, backtest, weights, held_out, weights @ np.vstack([each.shares for each in learnt])
    )


def at_once(tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    """Each on a thread of its own, for LightGBM and NumPy release the interpreter."""
    if len(tasks) < 2:
        return [task() for task in tasks]
    with ThreadPoolExecutor(len(tasks)) as threads:
        return list(threads.map(lambda task: task(), tasks))
