"""Backtest a flexible learner and finish it, once for all the targets that have the same course."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sourcewise.auto.learners.centring import centred_numbers, target_means
from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.held_out import HeldOut
from sourcewise.auto.learners.learner import Learner, Learnt
from sourcewise.auto.learners.lessons import Lessons
from sourcewise.auto.learners.link import Link
from sourcewise.auto.learners.shuffling import rises
from sourcewise.auto.panel import Panel
from sourcewise.core.moments import Array, Index
from sourcewise.core.shared import Shared


def learn(
    learner: Learner, course: Course, panel: Panel, scored: Index, shared: Shared, seed: int
) -> Learnt:
    """`scored` are the stand-ins' rows, and `shared` is about the course."""
    centred = centred_numbers(panel) if learner.centres(course.large) else []
    lessons = Lessons(course, Link.fit(course.y, learner.logarithm), learner.starts, centred)

    def once(step: Callable[..., Any], *inputs: Any) -> Any:
        return shared.once((learner.name, step.__name__), tuple(centred), partial(step, *inputs))

    held, link, rounds = once(_backtest, learner, lessons, seed)

    def finish(weights: Array) -> Any:
        inputs, member = once(learner.final, lessons, rounds, seed)
        inputs = inputs.model_copy(update={"means": target_means(panel.target, centred)})
        return member(weight=weights[0], link=link, inputs=inputs)

    return Learnt(
        names=[learner.name],
        held_out=link.back(held.predict(course, scored, panel.cells))[None],
        prior=np.ones(1),
        shares=course.shares(lessons.final_rows)[None],
        rises=partial(once, _rises, course, held, link),
        finish=finish,
    )


def _backtest(learner: Learner, lessons: Lessons, seed: int) -> tuple[HeldOut, Link, int]:
    """The link has lost the bias that the held-out rows show."""
    (fits, rounds), course = learner.backtest(lessons, seed), lessons.course
    held = HeldOut.of(course, fits)
    z, y, weights = (each[held.rows] for each in (held.known, course.y, course.weights))
    return held, lessons.link.unbiased(z, y, weights), rounds


def _rises(course: Course, held: HeldOut, link: Link) -> Array:
    rows, predictions = held.probe(course)
    return rises(link.back(predictions), course.y[rows], course.weights[rows])[None]
