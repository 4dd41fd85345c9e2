"""What a backtest shows a user: the rivals' errors, the columns that matter, and the fit."""

from pydantic import BaseModel

OURS, MEAN, RIDGE, TREES = CONTENDERS = ("sourcewise", "mean", "pooled ridge", "pooled trees")


class Score(BaseModel):
    mse: float
    beaten: int
    """On how many of the stand-ins our model had the lower error."""


class Bin(BaseModel):
    """Held-out rows with like predictions."""

    rows: int
    predicted: float
    observed: float
    deviation: float
    """Of the labels."""


class Showing(BaseModel):
    stand_ins: int
    sliced: bool
    """Whether those are slices of rows, where no source could be held out whole."""
    scores: dict[str, Score]
    """Of those of `CONTENDERS` that were run."""
    importances: dict[str, float]
    """By a column's key: the share by which the held-out MSE rises when it is shuffled."""
    bins: list[Bin]

    @property
    def left_by_features(self) -> float:
        """Our MSE over the mean's."""
        return self.scores[OURS].mse / self.scores[MEAN].mse
