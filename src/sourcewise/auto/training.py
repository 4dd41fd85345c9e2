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
from sourcewise.auto.chances import best_softness, is_binary
from sourcewise.auto.learners import flexible, ridge, rival
from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.model import Blend
from sourcewise.auto.panel import Panel
from sourcewise.auto.parts import Parts
from sourcewise.auto.recipe import Recipe
from sourcewise.auto.splits import Splits
from sourcewise.core.moments import Array
from sourcewise.core.shared import Shared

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
    rises: Array
    """Of the held-out MSE when each column is shuffled, averaged over the fits by their weights."""
    rival: Array | None
    """The pooled trees' predictions of the backtest's rows. Ridge alone is spared their time."""


def train(
    panel: Panel,
    splits: Splits,
    parts: Parts,
    courses: tuple[Course, Course],
    recipe: Recipe,
    shared: Shared,
    seed: int,
) -> Trained:
    """Of the `courses`, the first is for the flexible learners, and the second for their rival."""
    (course, plain), scored = courses, np.concatenate(splits.scored)
    tasks: list[Callable[[], Any]] = [partial(ridge.learn, panel, splits, parts, recipe.candidates)]
    if recipe.flexible:
        ours = shared.about(course, seed)
        theirs = ours if plain is course else shared.about(plain, seed)
        tasks += [
            partial(flexible.learn, f, course, panel, scored, ours, seed) for f in recipe.flexible
        ]
        tasks.append(partial(rival.predictions, plain, panel.cells, scored, theirs, seed))
    learnt = at_once(tasks)
    pooled = learnt.pop() if recipe.flexible else None
    backtest, prior, weights = blended(learnt, panel, splits, recipe)
    if panel.large:
        rest = weights[len(learnt[0].names) :]
        worthwhile = rest >= min(WORTH_TRAINING, rest.max(initial=0))
        learnt = [learnt[0], *compress(learnt[1:], worthwhile)]
        backtest, prior, weights = blended(learnt, panel, splits, recipe)

    own = np.split(weights, np.cumsum([len(each.names) for each in learnt])[:-1])
    finishes = [partial(finished, each, a) for each, a in zip(learnt, own, strict=True) if a.any()]
    done = [finish() for finish in finishes] if panel.large else at_once(finishes)
    members, rises = zip(*done, strict=True)
    lowest, highest = label_bounds(panel.y)
    sums = nested(backtest, prior, spread_for(splits), recipe.combine)
    softness = best_softness(sums, backtest.y, backtest.weights) if is_binary(panel.y) else None
    model = Blend(
        layout=panel.cells.layout,
        members=list(members),
        lowest=lowest,
        highest=highest,
        softness=softness,
    )
    held_out = model.bounded(sums)
    shares = weights @ np.vstack([each.shares for each in learnt])
    return Trained(model, backtest, weights, held_out, shares, np.sum(rises, axis=0), pooled)


def finished(learnt: Learnt, weights: Array) -> tuple[Any, Array]:
    """Its member of the blend, and its part of the rises."""
    return learnt.finish(weights), weights @ learnt.rises()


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
        weights=np.concatenate([panel.weights[own] / panel.weights[own].mean() for own in scored]),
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
