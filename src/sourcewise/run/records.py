"""The small records that a result holds or gives."""

import warnings
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array


class Shift(BaseModel):
    """How one feature differs between the target and the sources, in its own units."""

    feature: str
    target_mean: float
    target_sd: float
    sources_mean: float
    sources_sd: float
    mixture_mean: float
    mixture_sd: float
    shift: float
    """The target's mean less the sources', over the feature's scale."""


class StoredColumn(BaseModel):
    """A column of `sources`. JSON has no NaN or infinity, so they are written as text."""

    model_config = ConfigDict(ser_json_inf_nan="strings")

    dtype: Literal["bool", "int", "float", "object"]
    values: list[bool | int | float | str]


class Update(BaseModel):
    """What one batch of the target's labels changed."""

    labels: int
    """Those learnt from."""
    set_aside: int
    unlabelled: int
    missed: float | None
    """The root mean square error on them, before."""
    shift: float
    """In the target's mean prediction."""
    mse_before: float
    notes: list[str]
    """Of reading the table."""

    @property
    def warnings(self) -> list[str]:
        counts = {
            "Rows left out for want of a label: {:,}.": self.unlabelled,
            "Labels set aside as likely slips, far from the model and the other labels: {:,}. "
            "If they are right, give them again together with more like them.": self.set_aside,
        }
        return [*(note.format(count) for note, count in counts.items() if count), *self.notes]


@dataclass(frozen=True)
class Forecast:
    values: Array
    """A row each: the prediction, and then any interval's low and high end."""
    notes: list[str]
    """Of reading the table."""

    @property
    def predictions(self) -> Array:
        return self.values[:, 0].copy()

    def told(self) -> Self:
        """Warn the estimator's caller of the notes."""
        for note in self.notes:
            warnings.warn(note, stacklevel=4)
        return self
