"""The commands' arguments and options, with their help."""

import csv
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCES",
        help="Labelled tables (CSV, TSV, gzip, Parquet, xlsx): files, folders or globs.",
    ),
]
Folder = Annotated[Path, Argument(metavar="DIR", help="The folder that select or update wrote.")]
Table = Annotated[str, Argument(metavar="FILE", help="A table. Its columns are matched by name.")]
Labelled = Annotated[
    str, Argument(metavar="LABELLED", help="Rows of the target, with the label's column.")
]

Target = Annotated[
    list[str],
    Option(
        metavar="FILE",
        help="The table to predict. Its labels, if any, are never read. For several, repeat this "
        "or give a folder.",
    ),
]
Label = Annotated[
    str, Option(metavar="COLUMN", help="The column to predict: numbers, or two classes.")
]
Out = Annotated[
    Path, Option(metavar="DIR", help="Where to write. Your own files there are never replaced.")
]
Catalog = Annotated[Path, Option(metavar="CATALOG", help="The catalog to make or to update.")]
DemoOut = Annotated[
    Path | None, Option(metavar="DIR", help="Keep the data and the report in this new folder.")
]

Method = Annotated[
    Literal["auto", "paper"],
    Option(help="auto backtests its choices on the sources; paper is the published Algorithm 1."),
]
Model = Annotated[
    Literal["auto", "ridge", "boosted"],
    Option(
        help="auto blends ridge and three kinds of trees; boosted has one; ridge is the fastest."
    ),
]
Trust = Annotated[
    list[str] | None, Option(metavar="SOURCE", help="Never reject this source. Repeat for more.")
]
Group = Annotated[
    str | None, Option(metavar="COLUMN", help="Split one table into sources by this column.")
]
Weight = Annotated[
    str | None, Option(metavar="COLUMN", help="This column says how much each source row counts.")
]
Keep = Annotated[
    list[str] | None,
    Option(metavar="A,B", help="Copy these columns, such as an id, in front of the predictions."),
]
Features = Annotated[
    list[str] | None,
    Option(metavar="A,B", help="Use just these columns, even if they look like identifiers."),
]
Ignore = Annotated[list[str] | None, Option(metavar="A,B", help="Never use these columns.")]
Categorical = Annotated[
    list[str] | None, Option(metavar="A,B", help="Read these columns as categories.")
]
Missing = Annotated[
    list[str] | None,
    Option(metavar="[COLUMN=]A,B", help="These cells are missing ones, in one column or in all."),
]
Manifest = Annotated[
    str | None,
    Option(metavar="FILE", help="A table with the columns source, license and provenance."),
]
AllowLicense = Annotated[
    list[str] | None,
    Option(metavar="SPDX,SPDX", help="Use only sources under these licences. Needs --manifest."),
]
Ratio = Annotated[
    Literal["logistic", "gaussian", "ulsif", "kliep"] | None,
    Option(help="For --method paper: the density-ratio estimator.  [default: logistic]"),
]
Clip = Annotated[
    float | None,
    Option(
        metavar="QUANTILE",
        help="For --method paper: cap the ratios here; 1 is no cap.  [default: 0.95]",
    ),
]
Shortlist = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        help="How many of the nearest sources to examine.  [default: 2000; 200 for ridge]",
    ),
]
Seed = Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same output.")]
Resume = Annotated[
    Path | None,
    Option(metavar="DIR", help="Save each stage here, and reuse the stages that still hold."),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread the work over this dask cluster.")
]
Count = Annotated[int, Option("-n", metavar="N", min=1, help="How many rows.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object, for scripts.")]


def cells(values: list[str] | None) -> dict[str, list[str]]:
    """By column, from `age=0,-1`. Without a column, the name is empty and stands for all."""
    found: dict[str, list[str]] = {}
    for value in values or ():
        column, _, listed = value.rpartition("=")
        found.setdefault(column, []).extend(names([listed]) or ())
    return found


def names(values: list[str] | None) -> list[str] | None:
    """The names in an option that may repeat. Commas part them, except within double quotes."""
    if not values:
        return None
    lines = "\n".join(values).splitlines()
    return [name for row in csv.reader(lines, skipinitialspace=True) for name in row if name]
