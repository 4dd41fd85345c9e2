"""Backtest every learner, blend them, and train those that earn a weight."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.blend import SPREAD, SPREAD_IN_TIME, nested
from sourcewise.auto.bounds import label_bounds
from sourcewise.auto.learners import ridge
from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.model import Blend
from sourcewise.auto.panel import Panel
from sourcewise.auto.parts import Parts
from sourcewise.auto.recipe import Recipe
from sourcewise.auto.splits import Splits
from sourcewise.core.moments import Array

RIDGE_PRIOR = 0.4
"""The weight that the ridge fits start with together, beside 1 for any other learner."""
WORTH_TRAINING = 1 / 3
"""The least weight for which a flexible learner is trained on a large panel, the best aside."""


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


def train(panel: Panel, splits: Splits, parts: Parts, recipe: Recipe, seed: int) -> Trained:
    linear = partial(ridge.learn, panel, splits, parts, recipe.candidates)
    learnt = at_once(
        [linear, *(partial(learner, panel, splits, seed) for learner in recipe.flexible)]
    )
    backtest, prior, weights = blended(learnt, panel, splits, recipe)
    if panel.large:
        flexible = weights[len(learnt[0].names) :]
        worthwhile = flexible >= min(WORTH_TRAINING, flexible.max(initial=0))
        learnt = [learnt[0], *compress(learnt[1:], worthwhile)]
        backtest, prior, weights = blended(learnt, panel, splits, recipe)

    own = np.split(weights, np.cumsum([len(each.names) for each in learnt])[:-1])
    finishes = [partial(each.finish, a) for each, a in zip(learnt, own, strict=True) if a.any()]
    members = [finish() for finish in finishes] if panel.large else at_once(finishes)
    lowest, highest = label_bounds(panel.y)
    model = Blend(layout=panel.cells.layout, members=members, lowest=lowest, highest=highest)
    held_out = np.clip(nested(backtest, prior, spread_for(splits), recipe.combine), lowest, highest)
    return Trained(
        model, backtest, weights, held_out, weights @ np.vstack([each.shares for each in learnt])
    )


def blended(
    learnt: list[Learnt], panel: Panel, splits: Splits, recipe: Recipe
) -> tuple[Backtest, Array, Array]:
    """The backtest of these learners, of which ridge is the first; the prior; and the weights."""
    scored = splits.scored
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
    return (
        backtest,
        prior,
        recipe.combine(backtest.products, backtest.importance, prior, spread_for(splits)),
    )


def spread_for(splits: Splits) -> float:
    return SPREAD if splits.time is None else SPREAD_IN_TIME


def at_once(tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    """Each on a thread of its own, for LightGBM and NumPy release the interpreter."""
    if len(tasks) < 2:
        return [task() for task in tasks]
    with ThreadPoolExecutor(len(tasks)) as threads:
        return list(threads.map(lambda task: task(), tasks))
