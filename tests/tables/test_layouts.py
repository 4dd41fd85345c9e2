"""A file as people save it gives the same table as a clean one."""

import csv
import gzip
import io

import openpyxl
import pytest

from sourcewise.core.errors import InputError
from sourcewise.tables import read_table

HEADER = ["town", "floor_area", "rooms", "price"]
BODY = [
    ["Liège", 1250.5, 3, 10.25],
    ["Gent", -80.25, 2, 20.5],
    ["Liège", 99.5, 5, 30.0],
    ["Gent", 7.75, 1, 41.5],
    ["Namur", 12.5, 4, 50.75],
]
TOTAL = ["Total", 1290.0, 15, 153.0]
CLEAN = {
    "town": ("text", ["liège", "gent", "liège", "gent", "namur"]),
    "floorarea": ("number", [1250.5, -80.25, 99.5, 7.75, 12.5]),
    "rooms": ("number", [3, 2, 5, 1, 4]),
    "price": ("number", [10.25, 20.5, 30.0, 41.5, 50.75]),
}
LAYOUTS = {
    "clean": [HEADER, *BODY],
    "title": [["Sales, by price"], [], HEADER, *BODY],
    "padded title": [["Sales", "", "", ""], [""] * 4, HEADER, *BODY],
    "details": [["Label:", "price"], ["Exported", "2024-01-05"], HEADER, *BODY],
    "two-row header": [["Where", "", "Values", ""], HEADER, *BODY],
    "full two-row header": [["Where", "Size", "Size", "Money"], HEADER, *BODY],
    "units": [HEADER, ["", "m²", "-", "€"], *BODY],
    "unit of the label": [HEADER, ["", "-", "-", "$"], *BODY],
    "empty rows": [HEADER, [], *BODY[:2], [""] * 4, [" "], *BODY[2:], [""] * 4, []],
    "repeated header": [HEADER, *BODY[:2], HEADER, *BODY[2:]],
    "total": [HEADER, *BODY, TOTAL],
    "total without a word": [HEADER, *BODY, ["", *TOTAL[1:]]],
    "average": [HEADER, *BODY, ["Average", 258, 3, 30.6]],
    "subtotal": [HEADER, *BODY[:2], ["Subtotal", 1170.25, 5, 30.75], *BODY[2:], TOTAL],
    "footer": [HEADER, *BODY, TOTAL, [], ["Source: land registry"], ["(5 rows)"]],
    "index": [["", *HEADER], *([n, *row] for n, row in enumerate(BODY))],
    "index saved twice": [["", "Unnamed: 0", *HEADER], *([n, n, *r] for n, r in enumerate(BODY))],
    "margins": [[], ["", *HEADER, ""], *(["", *row, ""] for row in BODY)],
    "other spelling": [[" TOWN", "Floor  Area ", "Rooms", "PRICE"], *BODY],
    "other order": [row[::-1] for row in (HEADER, *BODY, TOTAL)],
    "identical duplicate": [[*row, row[2]] for row in (HEADER, *BODY)],
}
HINTS = [{}, {"expect": ["price"]}, {"skip": ["price"]}]


def text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("hint", HINTS, ids=str)
@pytest.mark.parametrize("form", [",", ";", "\t", "|", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout, form, hint, saved, contents, tmp_path):
    if form == "xlsx":
        path = workbook(tmp_path / "a.xlsx", data=LAYOUTS[layout])
    else:
        path = saved(text(LAYOUTS[layout], delimiter=form))
    wanted = {key: column for key, column in CLEAN.items() if key not in hint.get("skip", ())}
    assert contents(path, **hint) == wanted


CSV = text(LAYOUTS["clean"])
DIALECTS = {
    "BOM": CSV.encode("utf-8-sig"),
    "UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CSV).encode("utf-16-be"),
    "Windows": CSV.encode("cp1252"),
    "old Mac": CSV.replace("\r\n", "\r"),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "decimal commas": CSV.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "quoted": text(LAYOUTS["clean"], quoting=csv.QUOTE_ALL),
    "spaced and quoted": text(LAYOUTS["clean"], quoting=csv.QUOTE_ALL).replace(",", ", "),
    "spaces": CSV.replace(",", "  "),
    "R's row names": text([HEADER, *([n, *row] for n, row in enumerate(BODY, 1))]),
    "trailing separator": text([HEADER, *([*row, ""] for row in BODY)]),
    "NumPy's header": "# " + CSV,
    "line break in a cell": CSV.replace("Namur", '"Namur\n"'),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialect(dialect, saved, contents):
    assert contents(saved(DIALECTS[dialect])) == CLEAN


def test_gzip(saved, contents):
    assert contents(saved(gzip.compress(CSV.encode()), "A.CSV.GZ")) == CLEAN


def test_utf8_that_is_not_prose(saved, contents):
    path = saved("a,b\n" + "".join(f"−{n}.5,{n}\n" for n in range(90)))
    assert contents(path)["a"] == ("number", [-n - 0.5 for n in range(90)])


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("brand,a,b\nShell,1,2\nTotal,5,1\nEsso,2,2\nTotal,4,9\n", 4),
        ("brand,a,b\nShell,1,2\nEsso,2,2\nTotal,4,9\n", 3),
        ("id,a,b\nx1,1,2\nx2,,\nx3,NA,NA\nx4,,\n", 4),
        ("id,a,b\n#1,1,2\n#2,,\n#3,3,4\n", 3),
        ("a,b,c\n1,2,3\nNA,NA,NA\n4,5\n", 3),
        ("a,b,c\n1,0,0\n0,1,0\n0,0,1\n0,0,0\n1,1,1\n", 5),
        ("a,b,y\n1,2,3\n,,7\n4,5,6\n", 3),
        ('a\n1\n""\n3\n', 3),
        ("town,a\nGent,pending\nNamur,2\nGent,3\nGent,4\n", 4),
        ("town,kind,a\nGent,flat,pending\nNamur,flat,2\nGent,barn,3\nGent,flat,4\n", 4),
        ("a,b,c\n", 0),
        ("shop,x\na,(1.50)\nb,0.3\na,0.4\n", 3),
        ("shop,a,b\nBP,(D),(D)\nEsso,1,2\nShell,3,5\n", 3),
        ("shop,a,b\nBP,20,1.5\nShell,40,0.3\nAll,7,0.9\n", 3),
        ("a,b\n1,2\n-1,0\n1,-1\n1,1\n2,2\n", 5),
        ("size,a\n1,2\n2,5\n3,1\nall,7\n", 4),
        ("town,a\nGent,1\nNamur,pending\nGent,3\nGent,4\nGent,5\n", 5),
    ],
)
def test_real_rows_survive(rows, count, saved):
    assert read_table(saved(rows), skip=["y"]).rows == count


@pytest.mark.parametrize("label", ["", "1.5", '"1,5"', "13/01/2024", "Total", "y", "a", "kg", "3"])
def test_a_skipped_column_changes_nothing(label, saved):
    rows = "".join(f'{label},{n}.25{n},"{n},500",0{n}/02/2024\n' for n in range(1, 6))
    table = read_table(saved("y,a,b,c\n" + rows), skip=["Y"])
    assert (table.rows, list(table.columns), list(table.unclear)) == (5, ["a"], ["b", "c"])
    assert table.columns["a"].values.tolist() == [1.251, 2.252, 3.253, 4.254, 5.255]


def test_a_total_is_found_when_its_word_is_in_the_skipped_column(saved):
    rows = "y,a,b\n" + "".join(f"1,{n}1.5,{n}0\n" for n in range(5)) + "Total,107.5,100\n"
    assert read_table(saved(rows), skip=["y"]).rows == 5


def test_the_data_sheet_is_found(tmp_path, contents):
    notes = [["Read me", "now"]] * 30
    path = workbook(tmp_path / "a.xlsx", notes=notes, data=LAYOUTS["clean"])
    assert contents(path, expect=["price"]) == CLEAN


def test_two_data_sheets_are_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=LAYOUTS["clean"], June=LAYOUTS["total"])
    with pytest.raises(InputError, match="'May', 'June'"):
        read_table(path)


def test_a_workbooks_numbers_are_never_thousands(tmp_path, contents):
    path = workbook(tmp_path / "a.xlsx", data=[["a", "b"], [1.234, "1,5"], [2.345, "2,5"]])
    assert contents(path) == {"a": ("number", [1.234, 2.345]), "b": ("number", [1.5, 2.5])}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "\n,,\n", "empty"),
        ("a.csv", "1.5,2.5,3\n4.5,5.5,6\n", "no header"),
        ("a.csv", "a,b,c\n1,2,3\n4,5,6\n7,8,9\n1,5,2,3\n", "line 5 has 4 fields"),
        ("a.csv", 'a,b,c\n1,2,x\n3,4,"y\n5,6,z\n', "line 3 has a quote"),
        ("a.csv", CSV.replace("è", "e").encode("utf-16-le"), "UTF-16 without a BOM"),
        ("a.csv", bytes(range(256)), "Save it as CSV"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-20], "export it again"),
        ("a.xlsx", CSV, "export it again"),
        ("a.parquet", CSV, "export it again"),
    ],
    ids=lambda value: value[:18] if isinstance(value, str) else "bytes",
)
def test_an_unreadable_file_is_named_with_the_cause(name, data, cause, saved):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_table(saved(data, name))


def test_a_duplicate_is_an_error_only_for_its_column(saved):
    table = read_table(saved("Area,area ,b\n1,2,3\n"))
    assert table.column("B").values.tolist() == [3]
    with pytest.raises(InputError, match=r"'Area' and 'area'.*Rename"):
        table.column("area")


def test_a_note_is_found_in_the_skipped_column(saved):
    rows = "y,a,b\n1,2,3\n4,,\n5,6,7\nSource: land registry,,\n"
    assert read_table(saved(rows), skip=["y"]).rows == 3


def test_what_was_passed_over_is_told(saved):
    table = read_table(saved("a,b,y\n1,2,3\n,,\n4,5,6\n,,\nSource: us,,\n"), skip=["Y", "z"])
    assert (table.rows, table.skipped) == (2, {"y"})
    assert table.passed == (("empty", 3), ("empty", 5), ("a note", 6))


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path, contents):
    book = openpyxl.Workbook()
    for row in [[], ["", "town", "a"], ["", "Gent", 1], ["", None, 2], ["", None, 3]]:
        book.active.append([cell or None for cell in row])
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "a.xlsx")
    assert contents(tmp_path / "a.xlsx")["town"] == ("text", ["gent", "gent", None])


def test_a_small_closing_total(saved):
    assert read_table(saved("town,n\nGent,2\nNamur,3\nTotal,5\n")).rows == 2
