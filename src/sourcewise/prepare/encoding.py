"""The map from a table's columns to finite, standardised features."""

from collections.abc import Sequence
from functools import cached_property
from math import hypot
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from sourcewise.core.moments import Array, Moments
from sourcewise.prepare.units import Measure
from sourcewise.prepare.useful import tame, useful_terms
from sourcewise.sketch.codes import Codes
from sourcewise.sketch.rows import PART, Rows, column_of
from sourcewise.sketch.summary import (
    Summary,
    pooled_statistics,
)
from sourcewise.sketch.terms import Terms
from sourcewise.tables import Kind

MIN_INDICATOR_SCALE = 0.1
"""That of a level in 1% of the rows. A rarer one would otherwise swamp every distance."""


class Encoding(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    columns: dict[str, str]
    """The name of each input column, by key."""
    kinds: dict[str, Kind]
    terms: Terms
    centre: list[float]
    scale: list[float]
    units: dict[str, str] = {}
    """The unit that the tables wrote a column in, if they wrote one."""
    codes: Codes = {}

    @classmethod
    def fit(
        cls,
        sources: Sequence[Summary],
        target: Summary,
        columns: dict[str, str],
        kinds: dict[str, Kind],
    ) -> Self:
        """Standardise over the rows of `sources`, without the terms that they cannot teach."""
        terms = useful_terms(sources, target, columns)
        means, variances = (part[:, :-1] for part in terms.marginals(sources))
        rows = np.outer([source.rows for source in sources], np.ones(len(terms)))
        rows[:, : len(terms.values)] *= tame(sources, target, terms.values)
        _, centre, variance = pooled_statistics(np.stack([rows, means, variances], axis=1))
        scale, values = np.sqrt(variance), len(terms.values)
        scale[values:] = np.maximum(scale[values:], MIN_INDICATOR_SCALE)
        scale[scale == 0] = 1
        used = {column_of(key) for key in (*terms.values, *terms.gaps, *dict(terms.levels))}
        return cls(
            columns={key: name for key, name in columns.items() if key in used},
            kinds={key: kind for key, kind in kinds.items() if key in used},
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
        return {key: Measure(self.units.get(key, ""), hypot(*size)) for key, *size in lines}

    def _name(self, key: str, if_date: str = "") -> str:
        column, _, part = key.partition(PART)
        suffix = f" ({part})" if part else if_date * (self.kinds[column] == "date")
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
