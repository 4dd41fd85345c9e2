"""What a method returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from sourcewise.core.moments import Array
from sourcewise.core.showing import Showing

if TYPE_CHECKING:
    import pandas as pd


class Assumption(BaseModel):
    """Whether a hypothesis behind a guarantee held in one run."""

    name: str
    held: bool
    value: float | None
    detail: str
    """One sentence for a reader: what was measured, and what may be claimed."""


@dataclass(frozen=True)
class Selection:
    """The outcome for one pool."""

    sources: "pd.DataFrame"
    """A row per source of the pool: weight, kept, reason, gate, score, ess and more diagnostics."""
    model: Any
    """A `Model` of the encoded features from `paper`, and a `Blend` from `auto`."""
    expected_mse: float
    mse_interval: tuple[float, float]
    assumptions: list[Assumption]
    notes: list[str] = field(default_factory=list)
    """What the user must be told, a sentence each."""
    relative_mse: float | None = None
    """The backtested MSE over pooled ridge's, where there was a backtest."""
    iterates: Array | None = None
    """The mixture at each step of eq 12, a row a step, where the method takes such steps."""
    dropped: dict[str, str] = field(default_factory=dict)
    """By key: why the method did not use a column."""
    blend: dict[str, float] = field(default_factory=dict)
    """Each learner's weight, where the method blends several."""
    errors: Any = None
    """The model of the blend's errors, from `auto`."""
    showing: Showing | None = None
    row_weights: "pd.Series | None" = None
    """From `paper`: the final fit's, by source and position."""


Step = Callable[..., Any]
"""Takes a method's step as `directly` does. One may report progress, or reuse a saved outcome."""


def directly(name: str, step: Callable[..., Any], settings: Any, *inputs: Any) -> Any:
    return step(*inputs, settings)
