"""All that a run leaves. Its JSON form is `model.json`, which holds no rows and no code."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from sourcewise.auto.model import Blend
from sourcewise.core.errors import InputError
from sourcewise.core.model import Model
from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows
from sourcewise.core.selection import Assumption
from sourcewise.prepare.columns import gaps_note
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.units import measures, mismatch
from sourcewise.sketch.codes import find_codes, merged, without_codes
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Kind, Table, column_key, read_chunks

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 2
"""Version 1 is version 2 without `blend`, or a `Blend` as its model, and is read as it is."""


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


@dataclass(frozen=True)
class Evaluation:
    mse: float
    rows: int
    unlabelled: int
    low: float
    high: float
    covered: bool


class Result(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="strings")

    format_version: int = FORMAT_VERSION
    label: str
    method: str
    model_name: str
    settings: dict[str, Any]
    target_rows: int
    expected_mse: float
    mse_interval: tuple[float, float]
    relative_mse: float | None
    blend: dict[str, float] = {}
    """Each learner's weight."""
    assumptions: list[Assumption]
    notes: list[str]
    inputs: list[str]
    """The columns, in order, of an array that is given to `predict`."""
    dropped: dict[str, str]
    """By column: why it is not a feature."""
    licenses: dict[str, list[str]]
    """By licence: the sources that influenced the model."""
    shifts: list[Shift]
    source_names: list[int | str]
    source_columns: dict[str, StoredColumn]
    iterates: list[list[float]] | None
    """The mixture at each step, over the shortlisted sources in order of name."""
    encoding: Encoding
    model: Model | Blend

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        terms = self.encoding.terms
        if len(terms.values) != len(terms.origins):
            raise ValueError("the values and their origins differ in number")
        sizes = {len(terms), len(self.encoding.centre), len(self.encoding.scale)}
        if len(sizes | {len(getattr(self.model, "coefficients", terms))}) > 1:
            raise ValueError("the features and the coefficients differ in number")
        return self

    @cached_property
    def sources(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and `predict` does without it

        columns = {name: np.array(c.values, c.dtype) for name, c in self.source_columns.items()}
        return pd.DataFrame(columns, index=pd.Index(self.source_names, name="source"))

    def to_json(self) -> str:
        if not self.model.savable:
            raise InputError(
                f"A {self.model_name} cannot be saved without pickle. "
                "Use model='auto', 'ridge' or 'boosted' for a model that can."
            )
        return self.model_dump_json(indent=1) + "\n"

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            fields = json.loads(Path(path).read_bytes())
            if (version := fields["format_version"]) in range(1, FORMAT_VERSION + 1):
                return cls.model_validate(fields)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged, or is no model. Run select again.") from error
        raise InputError(
            f"{path} has format version {version}, and this sourcewise reads up to version "
            f"{FORMAT_VERSION}. Upgrade sourcewise, or run select again."
        )

    def predict(self, table: Any) -> Array:
        """A prediction for each row of a file or frame. Its label column is never parsed."""
        predictions, gaps = self.predict_with_gaps(table)
        if gaps:
            warnings.warn(gaps_note(gaps), stacklevel=2)
        return predictions

    def predict_with_gaps(self, table: Any) -> tuple[Array, int]:
        """The predictions, and how many empty rows of a file were passed over among them."""
        parts, gaps = [], 0
        for chunk in self._chunks(table, self.encoding.kinds, skip=[self.label]):
            parts.append(self._predict(self._rows(chunk)))
            gaps += chunk.gaps
        return np.concatenate(parts), gaps

    def evaluate(self, table: Any) -> Evaluation:
        """The error on a table with labels. Nothing else reads a target's labels."""
        label, errors, total = column_key(self.label), [], 0
        for chunk in self._chunks(table, self.encoding.kinds | {label: "number"}, skip=[]):
            chunk.column(self.label)
            rows = self._rows(chunk, label)
            errors.append(rows.y - self._predict(rows))
            total += chunk.rows
        error = np.concatenate(errors)
        if len(error) == 0:
            raise InputError(f"The column '{self.label}' of {chunk.origin} holds no labels.")
        mse, (low, high) = float(np.mean(error**2)), self.mse_interval
        return Evaluation(mse, len(error), total - len(error), low, high, low <= mse <= high)

    def _chunks(self, table: Any, kinds: dict[str, Kind], skip: list[str]) -> Iterator[Table]:
        for chunk in read_chunks(table, expect=list(kinds), skip=skip, kinds=kinds):
            for key, name in self.encoding.columns.items():
                if key not in chunk.columns:
                    chunk.column(name)  # refuses, naming the file and its nearest columns
            yield chunk

    def _rows(self, chunk: Table, label: str | None = None) -> Rows:
        """The rows without codes for missing cells, if they are in the model's units."""
        rows, encoding = rows_of(chunk, label), self.encoding
        codes = merged([encoding.codes, find_codes(rows, label or "")])
        rows = without_codes(rows, label or "", codes)
        if chunk.units or encoding.units:
            own = measures(Summary.of(rows), chunk.units)
            if why := mismatch(own, encoding.measures, encoding.columns, "the model's"):
                raise InputError(f"Cannot predict {chunk.origin}: {why}.")
        return rows

    def _predict(self, rows: Rows) -> Array:
        model, blocks = self.model, rows.blocks(8192)
        if isinstance(model, Model):
            parts = (model.predict(self.encoding.transform(block)) for block in blocks)
        else:
            parts = (model.predict(block) for block in blocks)
        return np.concatenate([np.empty(0), *parts])
