"""Write each benchmark of a manifest as one CSV file a domain, ready for `sourcewise select`."""

from pathlib import Path

import pandas as pd
import typer

from experiments.params import load_params
from experiments.raw.manifest import read_manifest
from experiments.results import write_csv
from sourcewise.core.errors import InputError


def convert(manifest: Path, out: Path) -> None:
    """Write OUT/<name>/<domain>.csv, and their licences to OUT/<name>.csv. OUT must be new."""
    if out.exists():
        raise InputError(f"{out} exists. Name a new folder.")
    lags = load_params().raw.lags
    tables = {entry: entry.table(lags) for entry in read_manifest(manifest)}
    for entry, table in tables.items():
        for domain, rows in table.groupby("domain"):
            write_csv(out / entry.name / f"{domain}.csv", rows.drop(columns="domain"))
        terms = entry.model_dump(include={"license", "provenance"})
        sources = pd.DataFrame({"source": table["domain"].unique()} | terms)
        write_csv(out / f"{entry.name}.csv", sources)


if __name__ == "__main__":
    try:
        typer.run(convert)
    except InputError as error:
        raise SystemExit(str(error)) from error
