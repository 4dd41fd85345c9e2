"""Every line of a target is predicted, or named by its number as not being data."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from sourcewise import select
from sourcewise.tables import grid, read_table
from tests.inputs import made

NAMES = [
    "Mint Total",
    "Total",
    "Sum 41",
    "All",
    "Average Joe",
    "Page turner deluxe",
    "Plain",
    "a\nb",
]


def named_lines(note):
    spans = re.findall(r"(\d+)(?: to (\d+))?", note)
    return sorted(line for a, b in spans for line in range(int(a), int(b or a) + 1))


def export(rng):
    """Rows as a report would have them, and which of them are data."""
    rows, section = [(["Sales by product"], False), ([], False), (["product", "c", "x"], None)], []
    for _ in range(rng.integers(2, 5)):
        for _ in range(rng.integers(5, 30)):
            numbers = [None if rng.random() < 0.1 else round(rng.uniform(1, 90), 2) for _ in "cx"]
            section.append([str(rng.choice(NAMES)), *numbers])
            rows += [(section[-1], True), *[([None] * 3, False)] * (rng.random() < 0.05)]
        sums = np.nansum(np.array([row[1:] for row in section], float), axis=0).round(2).tolist()
        rows += [(["Subtotal", *sums], False), (["product", "c", "x"], False)]
        section.clear()
    return [*rows, (["Plain", 1.5, 2.5], True), (["Source: the tills"], False)]


@pytest.mark.parametrize("form", ["csv", "chunks", "xlsx"])
@pytest.mark.parametrize("seed", range(8))
def test_each_line_is_one_or_the_other(seed, form, tmp_path, monkeypatch):
    rows = export(np.random.default_rng(seed))
    if form == "xlsx":
        book, path, heights = openpyxl.Workbook(), tmp_path / "t.xlsx", [1] * len(rows)
        for row, _ in rows:
            book.active.append(row)
        book.save(path)
    else:
        quoted = [
            ['"a\nb"' if c == "a\nb" else "" if c is None else str(c) for c in r] for r, _ in rows
        ]
        lines, path = list(map(",".join, quoted)), tmp_path / "t.csv"
        path.write_text("\n".join([*lines, ""]))
        heights = [line.count("\n") + 1 for line in lines]
        monkeypatch.setattr(grid, "CHUNK_BYTES", 900 if form == "chunks" else grid.CHUNK_BYTES)
    numbers = np.cumsum([1, *heights[:-1]]).tolist()
    fitted = select(made.tables(0, rows=40)[0], path, "y", model="ridge")
    data = pd.DataFrame([row for row, is_data in rows if is_data], columns=["product", "c", "x"])
    np.testing.assert_allclose(fitted.predictions_, fitted.predict(data), rtol=1e-12)
    others = [line for line, (_, is_data) in zip(numbers, rows, strict=True) if is_data is False]
    assert named_lines(made.noted(fitted, "not predicted")) == others
    with pytest.warns(UserWarning, match="not predicted") as warned:
        fitted.predict(path)
    assert named_lines(str(warned[0].message)) == others


@pytest.mark.parametrize("blank", [0, 3, 5])
def test_an_empty_line_of_a_single_column_is_an_empty_cell(blank, tmp_path):
    cells = ["" if row == blank else f"{row}.5" for row in range(6)]
    (tmp_path / "t.csv").write_text("\n".join(["x", *cells, ""]))
    assert np.flatnonzero(read_table(tmp_path / "t.csv").columns["x"].missing).tolist() == [blank]


def test_text_that_often_says_total_loses_no_row(tmp_path):
    rng = np.random.default_rng(0)
    remarks = [f"{rng.choice(['total', 'average', 'sum'])} {n}" for n in range(5000)]
    table = pd.DataFrame({"remark": remarks, "n": rng.integers(4, size=5000)})
    assert read_table(made.saved(tmp_path, {"t": table}) / "t.csv").rows == 5000


def test_a_total_in_a_source_is_left_out_and_named(tmp_path):
    sources, target = made.tables(0, made.coded(["a", "b"]))
    plain = made.fit(sources, target, tmp_path / "plain")
    sources["s1"].loc[200] = ["Total", None, sources["s1"].y.sum().round(3)]
    fitted = made.fit(sources, target, tmp_path / "summed")
    np.testing.assert_array_equal(fitted.predictions_, plain.predictions_)
    assert "'s1': line 202 (a total)" in made.noted(fitted, "Not taken")
