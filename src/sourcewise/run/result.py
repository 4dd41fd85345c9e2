"""All that a run leaves. Its JSON form is `model.json`, which holds no rows and no code."""

import hashlib
import json
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sourcewise.auto.errors.model import Errors
from sourcewise.auto.errors.ranks import LEVEL, shortfall
from sourcewise.auto.model import Blend
from sourcewise.core.errors import InputError
from sourcewise.core.model import Model
from sourcewise.core.moments import Array
from sourcewise.core.rows import MARK, Rows
from sourcewise.core.selection import Assumption
from sourcewise.core.showing import Showing
from sourcewise.prepare import notes
from sourcewise.prepare.decoding import within_bounds, without_codes
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.units import measures, mismatch
from sourcewise.prepare.weights import weights_in
from sourcewise.run.evaluation import Evaluation
from sourcewise.run.records import Forecast, Shift, StoredColumn, Update
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.scan import Header
from sourcewise.sketch.summary import Summary
from sourcewise.tables import as_source, column_key, read_chunks

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 5
"""Earlier ones have no `showing`, and before 4 no `errors`. 1 and 2 have no checksum, and
`Encoding` makes their schema."""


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
    errors: Errors | None = None
    updates: list[Update] = []
    showing: Showing | None = None
    label_mean: float | None = None
    """Over the sources that were kept."""
    weight: str | None = None
    """The column that weighed their rows."""
    classes: list[bool | int | float | str] = []
    """If the label has two. The model then predicts the probability of the second."""
    classifier: bool = False
    """Whether a `SourceSelectionClassifier` fitted it."""
    row_weights: Any = Field(default=None, exclude=True)
    """As in `Selection`. They are figures by row, and so are not saved."""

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
        fields = json.loads(self.model_dump_json()) | {"format_version": FORMAT_VERSION}
        return (
            json.dumps(fields | {"checksum": _checksum(fields)}, indent=1, ensure_ascii=False)
            + "\n"
        )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            fields = json.loads(Path(path).read_bytes())
            if (version := fields["format_version"]) in range(1, FORMAT_VERSION + 1):
                return cls._checked(fields)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except Exception as error:
            raise InputError(f"{path} is damaged, or is no model. Run select again.") from error
        raise InputError(
            f"{path} has format version {version}, and this sourcewise reads up to version "
            f"{FORMAT_VERSION}. Upgrade sourcewise, or run select again."
        )

    @classmethod
    def _checked(cls, fields: dict[str, Any]) -> Self:
        """The file matches its checksum or, if it is too old to have one, can predict a row."""
        if "checksum" in fields or fields["format_version"] > 2:
            if fields.pop("checksum") != _checksum(fields):
                raise ValueError("the contents do not match their checksum")
            return cls.model_validate(fields)
        result = cls.model_validate(fields)
        if not np.isfinite(result._predict(Rows((), np.zeros((1, 1)), {}))).all():
            raise ValueError("the model predicts no number")
        return result

    def predict(self, table: Any) -> Array:
        """A prediction for each row of a file or frame. Its label column is never parsed."""
        return self.forecast(table, None).told().predictions

    def predict_interval(self, table: Any, level: float = LEVEL) -> Array:
        """The low and the high end of each row's interval."""
        sources = self.backtested()[1].sources
        if not (isinstance(level, Real) and 0 < level < 1):
            raise InputError(f"level must lie between 0 and 1, as 0.9 does, and not be {level!r}.")
        if level > LEVEL and sources and (short := shortfall(level, sources)):
            warnings.warn(short, stacklevel=3)  # `notes` speak for the levels below
        return self.forecast(table, level).told().values[:, 1:]

    def forecast(self, table: Any, level: float | None = LEVEL) -> Forecast:
        """With intervals at this level, if there is one and the model has them."""
        header, wild = Header(), Counter[str]()
        parts = [self._predict(rows, level) for rows in self.read(table, header, wild)]
        return Forecast(np.concatenate(parts), self.reading_notes(header, wild))

    def evaluate(self, table: Any) -> Evaluation:
        """The error on a table with labels."""
        source, header = as_source(table, "the table"), Header()
        chunks = self.read(source, header, Counter(), labelled=True)
        parts = [(self._predict(rows, LEVEL), rows.y, self._weights(rows)) for rows in chunks]
        values, y, weights = map(np.concatenate, zip(*parts, strict=True))
        if not weights.any():
            raise InputError(f"The column '{self.label}' of {source.origin} holds no labels.")
        return Evaluation.of(values, y, weights, header.rows, self.mse_interval, self.label_mean)

    def _weights(self, rows: Rows) -> Array:
        """Those of a labelled table, if it has the sources' column of them."""
        if self.weight is None or column_key(self.weight) not in rows.keys:
            return np.ones(len(rows))
        return weights_in(rows, self.weight, "the table")

    def backtested(self) -> tuple[Blend, Errors]:
        """What intervals and updates need, or a refusal."""
        if isinstance(self.model, Blend) and self.errors is not None:
            return self.model, self.errors
        if self.method == "paper":
            raise InputError(
                "The paper's method has no backtest, which intervals and updates are learnt from. "
                "Fit again with the default method."
            )
        raise InputError(
            "This model is from an earlier release, which kept nothing to learn intervals and "
            "updates from. It still predicts. For the rest, fit again."
        )

    def reading_notes(self, header: Header, wild: Counter[str]) -> list[str]:
        """What to know of the lines that `read` found to be no data, and of cells with no value."""
        names = self.encoding.columns
        unlearnt = {key: names[key] for key in names if key + MARK not in self.encoding.texts}
        return [
            *notes.target_notes(header.passed),
            *notes.stray_notes([header], unlearnt, self.encoding.meanings),
            *notes.wild_notes(wild, names),
        ]

    def read(
        self, table: Any, header: Header, wild: Counter[str], labelled: bool = False
    ) -> Iterator[Rows]:
        """Read by the model's schema alone, so that no row has a say in another's prediction."""
        label = column_key(self.label) if labelled else None
        encoding, schema = self.encoding, self.encoding.meanings
        labels = {"label": self.label} if label else {"skip": [self.label]}
        for chunk in read_chunks(
            table, expect=encoding.columns, schema=schema, frozen=True, **labels
        ):
            for name in [*encoding.columns.values(), *[self.label] * bool(label)]:
                chunk.column(name)  # refuses, naming the file and its nearest columns
            header.add(chunk)
            keys = [*encoding.columns, label, label and self.weight and column_key(self.weight)]
            used = {key: chunk.columns[key] for key in keys if key in chunk.columns}
            rows = without_codes(
                rows_of(replace(chunk, columns=used), label), label or "", schema.codes
            )
            if header.units or any(meaning.unit for meaning in schema.columns.values()):
                own = measures(Summary.of(rows), header.units)
                if why := mismatch(own, encoding.measures, encoding.columns, "the model's"):
                    raise InputError(f"Cannot predict {chunk.origin}: {why}.")
            rows, found = within_bounds(rows, schema)
            wild.update(found)
            yield rows

    def _predict(self, rows: Rows, level: float | None = None) -> Array:
        """As `Forecast.values`."""
        model, errors = self.model, self.errors
        parts = [np.empty((0, 1 if level is None or errors is None else 3))]
        for block in rows.blocks(8192):
            if isinstance(model, Model):
                made = model.predict(self.encoding.transform(block))[:, None]
                parts.append(made.clip(0, 1) if self.classes else made)
            elif errors is None:
                parts.append(model.predict(block)[:, None])
            else:
                cells = model.layout.cells(block)
                parts.append(errors.forecast(cells, model.of(cells), level))
        return np.concatenate(parts)


def _checksum(fields: dict[str, Any]) -> str:
    """Of the contents, however they are laid out."""
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
