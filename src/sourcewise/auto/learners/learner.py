"""What a learner is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from sourcewise.auto.learners.inputs import Inputs
from sourcewise.auto.learners.lessons import FoldFit, Lessons
from sourcewise.core.moments import Array


@dataclass(frozen=True)
class Learnt:
    """One or more fits, which the blend will weigh. Arrays have a row for each fit."""

    names: list[str]
    held_out: Array
    """The predictions of the stand-ins' rows, end to end."""
    prior: Array
    """The shares of this learner's weight, before the backtest has its say."""
    shares: Array
    """The share of the training weight that each of the panel's sources has in the final fit."""
    rises: Callable[[], Array]
    """Of the held-out MSE, when each column is shuffled."""
    finish: Callable[[Array], Any]
    """From the fits' weights to a model of their weighted sum, trained for the target."""


Member = Callable[..., Any]
"""A final fit, which still takes its `weight`, its `link` and its `inputs`."""


class Learner(Protocol):
    """A flexible one. It sees nothing of the target."""

    @property
    def name(self) -> str: ...

    @property
    def starts(self) -> bool:
        """Whether it starts from the additive fit, and so can follow a trend."""

    @property
    def logarithm(self) -> bool:
        """Whether a skewed label is fitted by its logarithm, so that effects multiply."""

    def centres(self, large: bool) -> bool:
        """Whether it also gets each number less its table's mean."""

    def backtest(self, lessons: Lessons, seed: int) -> tuple[list[FoldFit], int]:
        """Each fold's fit, and the rounds that the final one should take."""

    def final(self, lessons: Lessons, rounds: int, seed: int) -> tuple[Inputs, Member]: ...
