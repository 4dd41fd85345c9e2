"""All that steers a run, apart from its tables."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from sourcewise.core.errors import InputError
from sourcewise.core.paper_settings import PaperSettings

SHORTLIST, TREES_SHORTLIST = 200, 2_000
"""Trees go on gaining from more sources long after a linear fit has enough."""
MODELS = ("auto", "ridge", "boosted")


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    method: Literal["auto", "paper"] = "auto"
    model: Any = "auto"
    """One of `MODELS`, or a scikit-learn regressor that takes `sample_weight`."""
    random_state: int = Field(default=0, ge=0)
    shortlist: int | None = Field(default=None, ge=1)
    paper: PaperSettings = PaperSettings()
    categorical: list[str] = []
    missing: list[str] | dict[str, list[str]] = []
    """Cells for every column, or by column; there the name "" stands for every one."""

    @property
    def model_name(self) -> str:
        """For the paper's method, "auto" is its own model, which is ridge."""
        if not isinstance(self.model, str):
            return type(self.model).__name__
        return "ridge" if (self.method, self.model) == ("paper", "auto") else self.model

    @property
    def most_sources(self) -> int:
        """How many sources get full diagnostics."""
        linear = self.method == "paper" or self.model == "ridge"
        return self.shortlist or (SHORTLIST if linear else TREES_SHORTLIST)

    @property
    def any_levels(self) -> bool:
        """Whether the method can learn text with any number of levels."""
        return self.method == "auto"

    @field_validator("model")
    @classmethod
    def _takes_weights(cls, model: Any) -> Any:
        if isinstance(model, str) and model in MODELS:
            return model
        from sklearn.base import BaseEstimator, is_regressor
        from sklearn.utils.validation import has_fit_parameter

        if not (isinstance(model, BaseEstimator) and is_regressor(model)):
            raise ValueError("use 'auto', 'ridge', 'boosted' or a scikit-learn regressor")
        if not has_fit_parameter(model, "sample_weight"):
            raise ValueError("use a regressor whose fit takes sample_weight")
        return model

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Settings from a user's values, with one plain line for the first that is wrong."""
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            remedy = first["msg"].removeprefix("Value error, ")
            raise InputError(f"{name}={first['input']!r} cannot be used: {remedy}.") from None
