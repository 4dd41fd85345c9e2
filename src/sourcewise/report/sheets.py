"""Tables that people open in a spreadsheet: `sources.csv`, and the rows to label."""

import csv
import io
import re
from typing import Any

import pandas as pd

from sourcewise.core.moments import Index
from sourcewise.run.result import Result
from sourcewise.tables import column_key, read_chunks, read_table

FORMULA = r"^(?![+-][\d.,]*\d(?:[eE][+-]?\d+)?%?$)(?=\s*[=+\-@]|[\t\r])"
"""The start of text that a spreadsheet would run. A plain signed number is harmless."""


def sources_csv(sources: pd.DataFrame) -> str:
    """Text is quoted, and gets a leading apostrophe if it looks like a formula."""
    table = sources.rename_axis("source").reset_index()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        text = table[column].astype(object).fillna("").astype(str).astype(object)
        table[column] = text.str.replace(FORMULA, "'", regex=True)
    rows = table.to_csv(
        index=False, header=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    return ",".join(table.columns) + "\n" + rows


def suggestions_csv(result: Result, file: Any, places: Index) -> str:
    """These rows as the file spells them, between their number and an empty label."""
    options: dict[str, Any] = {"expect": result.encoding.columns, "skip": [result.label]}
    keys = next(read_chunks(file, **options)).evidence
    columns = read_table(file, verbatim=keys, **options).take(places).columns.values()
    number = "row"
    while column_key(number) in {*keys, column_key(result.label)}:
        number += " number"
    header = [number, *(column.name for column in columns), result.label]
    cells = [[(*column.levels, "")[code] for code in column.values] for column in columns]
    rows = zip(map(str, places + 1), *cells, [""] * len(places), strict=True)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
        [re.sub(FORMULA, "'", cell) for cell in row] for row in (header, *rows)
    )
    return text.getvalue()
