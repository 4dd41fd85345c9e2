"""The CSV file that lists a user's benchmark data sets, with their licence and provenance."""

import csv
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
from packaging.licenses import canonicalize_license_expression
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from experiments.raw.benchmarks import READERS
from experiments.raw.forecast import forecast_table
from sourcewise.core.errors import InputError


class Entry(BaseModel):
    """One row of a manifest. Every cell is required."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, str_min_length=1)

    name: Annotated[str, Field(pattern=r"^[\w-]+$")]
    format: Literal["adatime", "uda4tsc"]
    path: str
    """The data set's folder, absolute or from the manifest's own."""
    channels: PositiveInt
    license: Annotated[str, AfterValidator(canonicalize_license_expression)]
    """An SPDX expression. `LicenseRef-<name>` stands for other terms."""
    provenance: str

    def table(self, lags: list[int]) -> pd.DataFrame:
        return forecast_table(READERS[self.format](Path(self.path), self.channels), lags)


def read_manifest(path: Path) -> list[Entry]:
    """The entries, each with an existing folder as its `path`."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *lines = [line for line in csv.reader(file, strict=True) if any(line)] or [[]]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} cannot be read as a CSV file in UTF-8: {error}") from error
    if sorted(header) != sorted(Entry.model_fields):
        raise InputError(f"{path} must have exactly the columns {','.join(Entry.model_fields)}.")
    entries = [_entry(path, number, header, line) for number, line in enumerate(lines, start=1)]
    if not entries or len({entry.name.casefold() for entry in entries}) < len(entries):
        raise InputError(f"{path} must list one or more data sets, each under its own name.")
    return entries


def _entry(path: Path, number: int, header: list[str], cells: list[str]) -> Entry:
    place = f"{path}, entry {number}"
    if len(cells) != len(header):
        raise InputError(f"{place} needs {len(header)} cells. Quote a cell that holds a comma.")
    try:
        entry = Entry.model_validate(dict(zip(header, cells, strict=True)))
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise InputError(f"{place}, {faults}") from error
    folder = path.parent / Path(entry.path).expanduser()
    if not folder.is_dir():
        raise InputError(f"{place}, path: {folder} is not a folder.")
    return entry.model_copy(update={"path": str(folder)})
