"""Excel and OpenDocument workbooks."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import IO

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sourcewise.core.errors import InputError
from sourcewise.tables.grid import Grid
from sourcewise.tables.header import HEAD_ROWS, Wanted, find_header, has_units_row, header_names
from sourcewise.tables.rows import data_rows
from sourcewise.tables.words import column_key, spell


@dataclass(frozen=True)
class _Sheet:
    title: str
    header: list[str | None]
    body: list[list[str | None]]

    @property
    def keys(self) -> set[str]:
        return {column_key(name) for name in self.header if name}


def open_workbook(stream: IO[bytes], suffix: str, wanted: Wanted) -> Grid:
    sheet = _data_sheet(_sheets(stream, suffix != ".ods", wanted), wanted)
    names = header_names(sheet.header)
    body = sheet.body[has_units_row(names, sheet.body, wanted) :]
    columns = [pa.array(cells[1:], pa.string()) for cells in zip_longest(names, *body)]
    chunks = list(data_rows(iter([columns]), names, wanted.skip))
    return Grid(names, lambda: iter(chunks))


def _sheets(stream: IO[bytes], merges: bool, wanted: Wanted) -> list[_Sheet]:
    book = CalamineWorkbook.from_filelike(stream)
    sheets = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            rows = _cells(book.get_sheet_by_name(about.name, load_merged_cells=merges), merges)
            if any(cell and cell.strip() for row in rows[:HEAD_ROWS] for cell in row):
                at = find_header(rows[:HEAD_ROWS], wanted)
                sheets.append(_Sheet(about.name, rows[at], rows[at + 1 :]))
    return sheets


def _cells(sheet: CalamineSheet, merges: bool) -> list[list[str | None]]:
    """The sheet as text. A cell merged over several rows belongs to each of them."""
    rows = [list(map(spell, row)) for row in sheet.to_python()]
    top, left = sheet.start or (0, 0)
    for (first, column), (last, end) in sheet.merged_cell_ranges if merges else ():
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
