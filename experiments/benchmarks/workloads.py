"""Generated sources, as arrays and as files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from sourcewise import SourceSelectionRegressor
from sourcewise.core.moments import Array

LABEL = "y"


@dataclass(frozen=True)
class Size:
    sources: int
    rows: int
    features: int
    target_rows: int = 1200

    def __str__(self) -> str:
        return f"{self.sources:,} × {self.rows:,} × {self.features:,}"


@dataclass(frozen=True)
class Work:
    X: Array
    y: Array
    groups: np.ndarray
    X_target: Array

    def fit(self, model: str = "ridge", **settings: Any) -> SourceSelectionRegressor:
        regressor = SourceSelectionRegressor(model=model, **settings)
        return regressor.fit(self.X, self.y, self.groups, self.X_target)


def draw(size: Size) -> Work:
    """Normal features with a mean for each source, and a slightly curved label."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((size.sources, size.rows, size.features))
    X += rng.normal(0, 0.5, (size.sources, 1, size.features))
    slopes = rng.normal(0, size.features**-0.5, size.features)
    noise = rng.uniform(0.3, 0.6, (size.sources, 1)) * rng.standard_normal(X.shape[:2])
    y = X @ slopes + 0.1 * X[..., 0] ** 2 + noise
    X_target = rng.normal(0, 0.5, size.features) + rng.standard_normal(
        (size.target_rows, size.features)
    )
    groups = np.arange(size.sources).repeat(size.rows)
    return Work(X.reshape(-1, size.features), y.ravel(), groups, X_target)


def write_files(size: Size, folder: Path, style: str = "numbers") -> tuple[Path, Path]:
    """A folder of CSV files with six decimals, and the target's file."""
    work, sources, target = draw(size), folder / "sources", folder / "target.csv"
    sources.mkdir(parents=True)
    names = [*(f"x{j}" for j in range(size.features)), LABEL]
    tables = np.split(np.column_stack([work.X, work.y]), size.sources)
    for k, table in enumerate(tables):
        _write(dict(zip(names, table.round(6).T, strict=True)), sources / f"s{k:05}.csv", style, k)
    _write(dict(zip(names, work.X_target.round(6).T, strict=False)), target, style, size.sources)
    return sources, target


STYLES: dict[str, dict[str, Any]] = {
    "numbers": {},
    "text and dates": {"parse_dates": ["day"]},
    "text and dates, day first": {"parse_dates": ["day"], "date_format": "%d/%m/%Y"},
    "text, dates, IDs and accents": {"parse_dates": ["day"]},
    "decimal commas": {"sep": ";", "decimal": ","},
}
"""Ways to save a table, and what pandas must be told to read each."""


def _write(columns: dict[str, Any], path: Path, style: str, seed: int) -> None:
    if style == "numbers":
        csv.write_csv(pa.table(columns), path)
        return
    rng, rows = np.random.default_rng(seed), len(columns["x0"])
    if "text" in style:
        towns = ["Zürich", "Genève", "Bern"] if "accents" in style else ["Leeds", "York", "Hull"]
        columns["town"] = rng.choice(towns, rows)
        columns["day"] = np.datetime64("2024-01-01") + rng.integers(0, 365, rows)
    if "IDs" in style:
        columns["id"] = [f"R{seed}-{row:05}" for row in range(rows)]
    options = {name: value for name, value in STYLES[style].items() if name != "parse_dates"}
    pd.DataFrame(columns).to_csv(path, index=False, **options)
