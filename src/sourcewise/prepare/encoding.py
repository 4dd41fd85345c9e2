"""The map from a table's columns to finite, standardised features."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from math import hypot
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from sourcewise.core.moments import Array, Moments
from sourcewise.core.rows import PART, Rows, column_of
from sourcewise.prepare.units import Measure
from sourcewise.prepare.useful import tame, useful_terms
from sourcewise.sketch.summary import (
    Summary,
    pooled_statistics,
)
from sourcewise.sketch.terms import Terms
from sourcewise.tables import Schema

MIN_INDICATOR_SCALE = 0.1
"""That of a level in 1% of the rows. A rarer one would otherwise swamp every distance."""


class Encoding(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    columns: dict[str, str]
    """The name of each input column, by key."""
    meanings: Schema
    """Of those and of the label."""
    terms: Terms
    centre: list[float]
    scale: list[float]
    marks: list[str] = []
    """The keys of the marks among values that are left to the method, like text without terms."""

    @model_validator(mode="before")
    @classmethod
    def _from_versions_1_and_2(cls, fields: Any) -> Any:
        if "kinds" not in fields:
            return fields
        kinds, units, codes = (fields.pop(name, {}) for name in ("kinds", "units", "codes"))
        columns = {
            key: {
                "kind": kinds.get(key, "number"),
                "unit": units.get(key, ""),
                "codes": codes.get(key, ()),
            }
            for key in kinds | units | codes
        }
        return fields | {"meanings": {"columns": columns, "settled": True, "utc": True}}

    @classmethod
    def fit(
        cls,
        sources: Sequence[Summary],
        target: Summary,
        columns: dict[str, str],
        schema: Schema,
        categories: Collection[str] | None,
    ) -> Self:
        """Standardise over the rows of `sources`, without the terms that they cannot teach.

        `categories` are text columns to read whatever their levels, for a method that takes any.
        """
        terms = useful_terms(sources, target, columns, categories is not None)
        means, variances = (part[:, :-1] for part in terms.marginals(sources))
        rows = np.outer([source.rows for source in sources], np.ones(len(terms)))
        rows[:, : len(terms.values)] *= tame(sources, target, terms.values)
        _, centre, variance = pooled_statistics(np.stack([rows, means, variances], axis=1))
        scale, values = np.sqrt(variance), len(terms.values)
        scale[values:] = np.maximum(scale[values:], MIN_INDICATOR_SCALE)
        scale[scale == 0] = 1
        used = {column_of(key) for key in (*terms.values, *terms.gaps, *dict(terms.levels))}
        used.update(map(column_of, categories or ()))
        return cls(
            columns={key: name for key, name in columns.items() if key in used},
            meanings=_without(schema, columns.keys() - used),
            marks=sorted(key for key in categories or () if PART in key),
            terms=terms,
            centre=centre.tolist(),
            scale=scale.tolist(),
        )

    @cached_property
    def names(self) -> list[str]:
        """A readable name for each feature."""
        return [
            *(self._name(key, " (days since 1970)") for key in self.terms.values),
            *(f"{self._name(key)} is missing" for key in self.terms.gaps),
            *(f"{self._name(key)}={level}" for key, level in self.terms.levels),
        ]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        lines = zip(self.terms.values, self.terms.origins, self.scale, strict=False)
        return {key: Measure(self.meanings.of(key).unit, hypot(*size)) for key, *size in lines}

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The names of the numeric columns, and of the parts of dates, by key."""
        return {key: self._name(key) for key in self.terms.values}

    @cached_property
    def texts(self) -> dict[str, str]:
        """The names of the text columns, of the weekdays of dates, and of marks, by key."""
        keys = {*self.marks, *(k for k in self.columns if self.meanings.of(k).kind == "text")}
        return {key: self._name(key) for key in sorted(keys.union(dict(self.terms.levels)))}

    @cached_property
    def flags(self) -> tuple[str, ...]:
        """The numeric columns that tell only by being filled or blank."""
        return tuple(key for key in self.terms.gaps if key not in self.numbers)

    @cached_property
    def termless(self) -> list[str]:
        """The text columns that are read, but whose levels are left to the method."""
        return sorted(self.texts.keys() - dict(self.terms.levels))

    def without(self, keys: Collection[str]) -> Self:
        """An encoding that does not ask for those of these columns that have no terms."""
        gone = set(keys).intersection(self.termless)
        columns = {key: name for key, name in self.columns.items() if key not in gone}
        changed = {"columns": columns, "meanings": _without(self.meanings, gone)}
        return self.model_validate(self.model_dump() | changed)

    def _name(self, key: str, if_date: str = "") -> str:
        column, _, part = key.partition(PART)
        suffix = f" ({part})" if part else if_date * (self.meanings.of(column).kind == "date")
        return self.columns[column] + suffix

    def transform(self, rows: Rows) -> Array:
        """The features of `rows`, a row each."""
        lines = self.terms.design(rows)[:-1]
        lines -= np.array(self.centre)[:, None]
        lines /= np.array(self.scale)[:, None]
        return np.ascontiguousarray(lines.T)

    def blanked(self, X: Array, key: str) -> Array:
        """These features, as they would be if the column `key` were missing."""
        terms = self.terms
        keys = [*terms.values, *terms.gaps, *(key for key, _ in terms.levels)]
        blank = np.repeat([0, 1, 0], [len(terms.values), len(terms.gaps), len(terms.levels)])
        own = [column_of(term) == key for term in keys]
        return np.where(own, (blank - np.array(self.centre)) / self.scale, X)

    def standardise(self, moments: Moments) -> Moments:
        """Moments of the terms and the label, as moments of the features and the label."""
        centre, scale = np.append(self.centre, 0), np.append(self.scale, 1)
        return Moments((moments.mean - centre) / scale, moments.covariance / np.outer(scale, scale))

    def in_units(self, means: Array) -> Array:
        """Means of features, in the units of their columns."""
        origins = np.pad(self.terms.origins, (0, len(self.terms) - len(self.terms.origins)))
        return origins + self.centre + means * self.scale


def _without(schema: Schema, keys: Collection[str]) -> Schema:
    return replace(schema, columns={k: held for k, held in schema.columns.items() if k not in keys})
