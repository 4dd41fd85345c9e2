"""Tables that people open in a spreadsheet, such as the sources and the rows to label."""

import csv
import io
import re
from typing import Any

import pandas as pd

from sourcewise.core.moments import Index
from sourcewise.report.predictions import FORMULA, as_written
from sourcewise.run.result import Result
from sourcewise.tables import column_key, read_chunks, read_table


def sources_csv(sources: pd.DataFrame) -> str:
    return sheet(sources.rename_axis("source").reset_index())


def row_weights_csv(weights: pd.Series) -> str:
    """Rows are counted from 1, as in `suggestions_csv`."""
    table = weights.reset_index()
    return sheet(table.assign(row=table["row"] + 1))


def sheet(table: pd.DataFrame) -> str:
    """Text is quoted, and gets a leading apostrophe if it looks like a formula."""
    table = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        text = table[column].astype(object).fillna("").astype(str).astype(object)
        table[column] = text.str.replace(FORMULA, "'", regex=True)
    rows = table.to_csv(
        index=False, header=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    return ",".join(table.columns) + "\n" + rows


def suggestions_csv(result: Result, file: Any, places: Index) -> str:
    """These rows as the file spells them, between their number and an empty label.

    Semicolons part the cells if the model reads decimal commas, so that a label can have one.
    """
    options: dict[str, Any] = {"expect": result.encoding.columns, "skip": [result.label]}
    keys = next(read_chunks(file, **options)).evidence
    columns = read_table(file, verbatim=keys, **options).take(places).columns.values()
    number = "row"
    while column_key(number) in {*keys, column_key(result.label)}:
        number += " number"
    header = [number, *(column.name for column in columns), result.label]
    numbers = (each for each in result.encoding.meanings.columns.values() if each.kind == "number")
    commas = any(1 in each.conventions.values() for each in numbers)
    cells = [as_written(column, commas) for column in columns]
    rows = zip(map(str, places + 1), *cells, [""] * len(places), strict=True)
    text = io.StringIO()
    csv.writer(
        text, delimiter=";" if commas else ",", lineterminator="\n", quoting=csv.QUOTE_ALL
    ).writerows([re.sub(FORMULA, "'", cell) for cell in row] for row in (header, *rows))
    return text.getvalue()
