"""A user's scikit-learn regressor, fitted to what the additive fit leaves."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from sourcewise.auto.cells import Layout
from sourcewise.auto.learners.inputs import Inputs, Matrix
from sourcewise.auto.learners.learner import Member
from sourcewise.auto.learners.lessons import Examples, FoldFit, Lessons
from sourcewise.auto.model import Custom, finite
from sourcewise.core.ensemble import seeded
from sourcewise.core.moments import Array


@dataclass(frozen=True)
class Regressor:
    regressor: Any
    starts: bool = True
    logarithm: bool = False

    @property
    def name(self) -> str:
        return type(self.regressor).__name__

    def centres(self, large: bool) -> bool:
        return False

    def backtest(self, lessons: Lessons, seed: int) -> tuple[list[FoldFit], int]:
        layout = lessons.course.cells.layout

        def fold(train: Examples, held: Examples) -> FoldFit:
            fitted = self._fitted(train, layout, seed)
            return FoldFit(held.inputs, held.means, partial(_predict, fitted, layout))

        return [fold(train, held) for train, held in lessons.folds()], 1

    def final(self, lessons: Lessons, rounds: int, seed: int) -> tuple[Inputs, Member]:
        examples = lessons.final()
        fitted = self._fitted(examples, lessons.course.cells.layout, seed)
        return examples.inputs, partial(Custom, regressor=fitted)

    def _fitted(self, train: Examples, layout: Layout, seed: int) -> Any:
        X = finite(train.X, layout)
        return seeded(self.regressor, seed).fit(X, train.left, sample_weight=train.weights)


def _predict(fitted: Any, layout: Layout, X: Matrix) -> Array:
    return fitted.predict(finite(X, layout))
