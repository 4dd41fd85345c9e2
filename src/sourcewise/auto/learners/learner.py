"""What a learner is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import Splits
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
    finish: Callable[[Array], Any]
    """From the fits' weights to a model of their weighted sum, trained for the target."""


Learner = Callable[[Panel, Splits, int], Learnt]
"""It gets the rows, how they are split, and a seed."""
