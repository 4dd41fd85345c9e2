"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import IO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sourcewise.core.errors import InputError
from sourcewise.tables.grid import Grid
from sourcewise.tables.header import HEAD_ROWS, Wanted, find_header, has_units_row, header_names
from sourcewise.tables.rows import data_rows, lines_above
from sourcewise.tables.words import column_key, spell

Merge = tuple[tuple[int, int], tuple[int, int]]
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class _Sheet:
    title: str
    visible: bool
    line: int
    """The header's."""
    header: list[str | None]
    body: list[list[str | None]]

    @property
    def keys(self) -> set[str]:
        return {column_key(name) for name in self.header if name}


def open_workbook(stream: IO[bytes], suffix: str, wanted: Wanted) -> Grid:
    sheets = list(_sheets(stream, suffix == ".ods", wanted))
    sheet = _data_sheet([sheet for sheet in sheets if sheet.visible], wanted)
    names = header_names(sheet.header)
    units = has_units_row(names, sheet.body, wanted)
    body, first = sheet.body[units:], sheet.line + 1 + units
    columns = [pa.array(cells[1:], pa.string()) for cells in zip_longest(names, *body)]
    above = lines_above(1, range(sheet.line, sheet.line + 1), first)
    above += tuple(("another sheet", other.title) for other in sheets if other is not sheet)
    lines = first + np.arange(len(body))
    chunks = list(data_rows(iter([(lines, columns)]), names, wanted.skip, above))
    return Grid(names, lambda: iter(chunks))


def _sheets(stream: IO[bytes], ods: bool, wanted: Wanted) -> Iterator[_Sheet]:
    book = CalamineWorkbook.from_filelike(stream)
    merged = _ods_merges(stream) if ods else {}
    for about in (about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=not ods)
        rows = _cells(sheet, merged.get(about.name, []) if ods else sheet.merged_cell_ranges)
        if any(cell and cell.strip() for row in rows[:HEAD_ROWS] for cell in row):
            at, visible = (
                find_header(rows[:HEAD_ROWS], wanted),
                about.visible == SheetVisibleEnum.Visible,
            )
            yield _Sheet(
                about.name, visible, (sheet.start or (0,))[0] + at + 1, rows[at], rows[at + 1 :]
            )


def _ods_merges(stream: IO[bytes]) -> dict[str, list[Merge]]:
    """By sheet. calamine does not give them for this format."""
    merges: dict[str, list[Merge]] = {}
    for table in fromstring(ZipFile(stream).read("content.xml")).iter(f"{_ODS}table"):
        top, found = 0, merges.setdefault(table.get(f"{_ODS}name", ""), [])
        for row in table.iter(f"{_ODS}table-row"):
            left = 0
            for cell in row:
                down, across = (
                    int(cell.get(f"{_ODS}number-{way}-spanned", 1)) for way in ("rows", "columns")
                )
                found += [((top, left), (top + down - 1, left + across - 1))] * (down > 1)
                left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            top += int(row.get(f"{_ODS}number-rows-repeated", 1))
    return merges


def _cells(sheet: CalamineSheet, merges: list[Merge] | None) -> list[list[str | None]]:
    """The sheet as text. A cell merged over several rows belongs to each of them."""
    rows = [list(map(spell, row)) for row in sheet.to_python()]
    top, left = sheet.start or (0, 0)
    for (first, column), (last, end) in merges or ():
        if column == end and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _data_sheet(sheets: list[_Sheet], wanted: Wanted) -> _Sheet:
    """The largest of the sheets that have most of the columns we expect."""
    if not sheets:
        raise InputError("it is empty")
    best = max(sheets, key=lambda s: (wanted.hits(s.header), len(s.body) * len(s.keys)))
    alike = [repr(sheet.title) for sheet in sheets if sheet.body and sheet.keys == best.keys]
    if len(alike) > 1:
        raise InputError(
            f"the sheets {', '.join(alike)} have the same columns. "
            "Save each as a file of its own, or hide all but one"
        )
    return best
