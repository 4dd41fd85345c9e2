"""A user's scikit-learn regressor, fitted to what the additive fit leaves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.learners.lessons import Examples, Lessons
from sourcewise.auto.learners.link import Link
from sourcewise.auto.model import Custom, finite
from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import Splits
from sourcewise.core.ensemble import seeded
from sourcewise.core.moments import Array


@dataclass(frozen=True)
class Regressor:
    regressor: Any

    def __call__(self, panel: Panel, splits: Splits, seed: int) -> Learnt:
        lessons = Lessons(
            panel, splits, Link.fit(panel.y, logarithm=False), starts=True, centred=[]
        )
        layout, folds = panel.cells.layout, lessons.folds()

        def fitted(train: Examples) -> Any:
            X = finite(train.X, layout)
            return seeded(self.regressor, seed).fit(X, train.left, sample_weight=train.weights)

        predictions = [fitted(train).predict(finite(held.X, layout)) for train, held in folds]
        link, held_out = lessons.score([held for _, held in folds], predictions)

        def finish(weights: Array) -> Custom:
            inputs, examples = lessons.final()
            return Custom(weights[0], link, inputs, fitted(examples))

        name = type(self.regressor).__name__
        return Learnt([name], held_out[None], np.ones(1), lessons.shares[None], finish)
