"""The schema of `params.yaml`. It has no defaults, so no result rests on it."""

from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

ROOT = Path(__file__).parents[1]

Share = Annotated[float, Field(gt=0, le=1)]
Range = Annotated[list[PositiveFloat], Field(min_length=2, max_length=2)]
Ratio = Literal["logistic", "gaussian"]


class Section(BaseModel):
    """Refuses unknown keys, missing keys and values of another type."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Generator(Section):
    features: PositiveInt
    rows: PositiveInt
    sources: PositiveInt
    source_spread: NonNegativeFloat
    source_variances: Range
    target_variances: Range
    harmful_wave: float
    harmful_noise: NonNegativeFloat


class Setting(Section):
    shift: NonNegativeFloat
    noise: NonNegativeFloat
    noise_growth: NonNegativeFloat
    harmful: NonNegativeInt
    curvature: float


class Protocol(Section):
    settings: Annotated[list[Literal["A", "B", "C"]], Field(min_length=1)]
    seeds: Annotated[list[NonNegativeInt], Field(min_length=3)]


class Selector(Section):
    alpha: NonNegativeFloat
    beta: NonNegativeFloat
    gamma: NonNegativeFloat
    adaptive: bool
    ridge_penalty: PositiveFloat
    ratio: Ratio
    clip_quantile: Share


class Gate(Section):
    distance: NonNegativeFloat
    disagreement: NonNegativeFloat
    tail: NonNegativeFloat
    keep_quantile: Share


class Published(Section):
    selector: Selector
    gate: Gate


class Grid(Section):
    alpha: list[NonNegativeFloat]
    beta: list[NonNegativeFloat]
    gamma: list[NonNegativeFloat]
    adaptive: list[bool]
    ridge_penalty: list[PositiveFloat]
    ratio: list[Ratio]
    clip_quantile: list[Share]
    sources: list[PositiveInt]


class Ablation(Section):
    grid: Grid
    tuning_seeds: PositiveInt


class Statistics(Section):
    confidence: Share
    normality_level: Share


class Gates(Section):
    quantiles: list[Share]


class Fresh(Section):
    seeds: Annotated[int, Field(ge=3)]


class Runs(Section):
    clean: list[NonNegativeInt]
    spoiled: list[NonNegativeInt]


class Comparison(Section):
    targets: PositiveInt
    rows: Annotated[int, Field(ge=100)]
    methods: Annotated[dict[str, Runs], Field(min_length=1)]


class Raw(Comparison):
    manifest: str | None
    lags: Annotated[list[PositiveInt], Field(min_length=1)]


class Regret(Section):
    redraws: PositiveInt


class Params(Section):
    generator: Generator
    settings: dict[str, Setting]
    protocol: Protocol
    published: Published
    ablation: Ablation
    statistics: Statistics
    gates: Gates
    fresh: Fresh
    regret: Regret
    real: Comparison
    parts: Comparison
    raw: Raw
    confirmation: Comparison

    @model_validator(mode="after")
    def _protocol_names_known_settings(self) -> Self:
        if unknown := set(self.protocol.settings) - set(self.settings):
            raise ValueError(f"protocol.settings names {sorted(unknown)}, which settings lacks")
        return self


def load_params(path: Path = ROOT / "params.yaml") -> Params:
    return Params.model_validate(yaml.safe_load(path.read_text(encoding="utf-8")))
