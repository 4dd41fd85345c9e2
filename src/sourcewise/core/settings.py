"""All that steers a run, apart from its tables."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from sourcewise.core.errors import InputError
from sourcewise.core.paper_settings import PaperSettings

SHORTLIST = 200


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    method: Literal["auto", "paper"] = "auto"
    model: Any = "ridge"
    """Either "ridge", "boosted", or a scikit-learn regressor that takes `sample_weight`."""
    random_state: int = Field(default=0, ge=0)
    shortlist: int = Field(default=SHORTLIST, ge=1)
    """The most sources that get full diagnostics."""
    paper: PaperSettings = PaperSettings()

    @field_validator("model")
    @classmethod
    def _takes_weights(cls, model: Any) -> Any:
        if isinstance(model, str) and model in ("ridge", "boosted"):
            return model
        from sklearn.base import BaseEstimator, is_regressor
        from sklearn.utils.validation import has_fit_parameter

        if not (isinstance(model, BaseEstimator) and is_regressor(model)):
            raise ValueError("use 'ridge', 'boosted' or a scikit-learn regressor")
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
