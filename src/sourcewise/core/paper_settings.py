"""The inputs of Algorithm 1."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

Quantile = Annotated[float, Field(gt=0, le=1)]
Coefficients = Annotated[
    tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat], Field(strict=False)
]


class PaperSettings(BaseModel):
    """The settings of `method="paper"`. None depends on the units of the features or the label."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    ratio: Literal["logistic", "gaussian", "ulsif", "kliep"] = "logistic"
    """The estimator of the density ratio ŵ."""
    clip_quantile: Quantile | None = 0.95
    """The quantile at which ŵ is capped, or None for no cap."""
    ridge_penalty: PositiveFloat = 1e-3
    """λ of eq 9."""

    uncertainty_weight: NonNegativeFloat = 0.1
    """α of eq 6."""
    ess_weight: NonNegativeFloat = 0.5
    """β of eq 6."""
    conditioning_weight: NonNegativeFloat = 0.05
    """γ of eq 6."""
    adaptive: bool = True
    """Whether γ grows for a source with few effective rows or poor conditioning."""

    gate_coefficients: Coefficients = (0.4, 0.3, 0.3)
    """(a₁, a₂, a₃) of eq 14."""
    gate_quantile: Quantile = 0.9
    """τ is this quantile of the gate scores between pairs of sources."""
    retention_worth: NonNegativeFloat | None = None
    """If given, τ trades retention against error: keeping all is worth this rise in log MSE."""
    gate_threshold: NonNegativeFloat | None = None
    """τ of eq 15, to be used in place of the calibrated one."""

    top_sources: PositiveInt = 8
    """How many of the best-ranked sources enter the mixture."""
    discrepancy_weight: NonNegativeFloat = 1.0
    """η of eq 11."""
    stability_weight: NonNegativeFloat = 100.0
    """ρ of eq 11."""
    steps: PositiveInt = 200
    """The most steps of eq 12."""
