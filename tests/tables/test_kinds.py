"""Each column gets the kind and the values that its author meant."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sourcewise.core.errors import InputError
from sourcewise.tables import (
    Meaning,
    Schema,
    column_key,
    delimited,
    grid,
    plain,
    read_chunks,
    read_groups,
    read_table,
)

FEB_1 = 19754


def column(cells):
    return pd.DataFrame({"a": cells}, dtype=object)


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1,234.5", "1,234", "12,34,567"], "number", [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "0,125"], "number", [1234.5, 1234, 0.125]),
        (["1\xa0234,5", "1'000", "1,5E+3"], "number", [1234.5, 1000, 1500]),
        (["1.5", "2,5", "３"], "number", [1.5, 2.5, 3]),
        (["$1,200.50", "-$3", "($4.00)", "$ -5"], "number", [1200.5, -3, -4, -5]),
        (["12,5 €", "3 EUR", "7-", "−2"], "number", [12.5, 3, -7, -2]),
        (["12.3%", "7 %", "0"], "number", [0.123, 0.07, 0]),
        (["12 kg", "3kg"], "number", [12, 3]),
        (["1", "n/a", "#DIV/0!", "inf", "-", "None", "1e999"], "number", [1, *[None] * 6]),
        (["1.5", "2", "broken"], "number", [1.5, 2, None]),
        (["<4", "5.5*", "6¹", "7 p", "8k"], "number", [4, 5.5, 6, 7, None]),
        (["20240201", "202402", "2024020112"], "date", [FEB_1, FEB_1, FEB_1 + 0.5]),
        (["2024Q1", "2024-M02", "2024M02"], "date", [FEB_1 - 31, None, FEB_1]),
        (["1:30", "1:30 PM", "-0:00:30", "1 day, 0:00:01"], "duration", [5400, 48600, -30, 86401]),
        (["90 min", "2 h", "3d", "5 seconds", "PT1M"], "duration", [5400, 7200, 259200, 5, 60]),
        ([*range(10), *["see note"] * 20], "number", [*range(10), *[None] * 20]),
        (["Yes", " no", "TRUE", "0", ""], "boolean", [1, 0, 1, 0, None]),
        (["yes", "no", "maybe"], "text", ["yes", "no", "maybe"]),
        (["F", "M"], "text", ["f", "m"]),
        (["2", "4.0", "5more", "5More"], "text", ["2", "4", "5more", "5more"]),
        (["New  York", "new york ", "NA", "None"], "text", ["new york"] * 2 + ["na", "none"]),
        (["Lie\u0300ge", "LIÈGE"], "text", ["liège"] * 2),
        (["01/02/2024", "13/02/24"], "date", [FEB_1, FEB_1 + 12]),
        (["2/1/2024 6:00 PM", "2/13/2024"], "date", [FEB_1 + 0.75, FEB_1 + 12]),
        (["01.02.2024", "1 Feb 2024", "February 1st, 2024", "2024/2/1"], "date", [FEB_1] * 4),
        (["2024-02-01T18:00:00+05:30", "2024-02"], "date", [FEB_1 + 0.75, FEB_1]),
        ([date(2024, 2, 1), datetime(2024, 2, 1, 12), None], "date", [FEB_1, FEB_1 + 0.5, None]),
        ([Decimal("1.234"), 2.345, "3"], "number", [1.234, 2.345, 3]),
        ([True, None, np.False_], "boolean", [1, None, 0]),
        ([None, "NA"], "empty", [None, None]),
    ],
)
def test_kind_and_values(cells, kind, values, contents):
    assert contents(column(cells)) == {"a": (kind, values)}


@pytest.mark.parametrize("spelling", ["{}", "{},5", "{}.5", "{},000.5", "2{:03}-02-01 08:20"])
def test_many_distinct_cells_are_read_as_few_are(spelling, contents):
    cells = [spelling.format(n) for n in range(1, 200)]
    (kind, values) = contents(column([*cells, "NA", None]))["a"]
    few = [contents(column(cells[at : at + 20]))["a"] for at in range(0, 199, 20)]
    assert kind == few[0][0] != "text"
    assert values == [value for _, part in few for value in part] + [None, None]


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        ("a;b\n1.234;0,5\n", [1234]),
        ("a;b\n1.234;0.5\n", [1.234]),
        ("a;b\n1,234;0,5\n", [1.234]),
        ("a\tb\n1.234\t0,5\n", [1234]),
        ("a,b\n1.234,5\n", [1.234]),
        ('a,b\n"1,234",0.5\n', [1234]),
        ("a\n1,5\n2,5\n", [1.5, 2.5]),
        ("a,b\n01/02/2024,25/02/2024\n", [FEB_1]),
        ("a,b\n02/01/2024,02/25/2024\n", [FEB_1]),
    ],
)
def test_the_rest_of_the_file_settles_a_form(rows, values, saved, contents):
    assert contents(saved(rows))["a"][1] == values


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a;b\n1.234;5\n", "'1.234'.*decimal point"),
        ('a,b\n"1,234",5\n', "'1,234'.*decimal point"),
        ("a,b\n01/02/2024,5\n", "'01/02/2024'.*2024-02-01"),
        ("a,b\n01/02/2024,5\n13/02/2024,5\n02/13/2024,5\n", "'01/02/2024'"),
        ("a,b\n2 kg,5\n300 g,5\n", "'g' and 'kg'"),
        ("a,b\n$2,5\n€3,5\n", "mixes units"),
        ("a,b\n12%,5\n15,5\n", "mixes units"),
    ],
)
def test_an_unsettled_form_is_not_guessed(rows, message, saved):
    table = read_table(saved(rows))
    table.require(["b"])
    with pytest.raises(InputError, match=f"table.csv, column 'a'.*{message}"):
        table.require(["a"])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=80))
def test_floats_come_back_exactly(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "floats.csv"
    cells = ["0.5", *map(repr, values)]
    for mark, separator in ((".", ","), (",", ";")):
        path.write_text(
            f"a{separator}b\n" + "".join(f"{c.replace('.', mark)}{separator}1\n" for c in cells)
        )
        assert read_table(path).columns["a"].values.tolist() == [0.5, *values]


def test_keys():
    same = ["Floor Area", "floor_area", " FloorArea", "floor.area", "floor-area", "floor（area）"]
    assert set(map(column_key, same)) == {"floorarea"}
    distinct = ["x_1_2", "x_12", "x-12", "x+12", "x12%"]
    keys = list(map(column_key, distinct))
    assert len(set(keys)) == len(distinct)
    assert list(map(column_key, keys)) == keys


def test_asked_kinds(saved):
    path = saved("code,flag,town,gap\n007,N,Gent,\n8.0,N,Namur,\n7,N,Spa,\n7,N,Mons,\n")
    kinds = {"code": "text", "flag": "text", "town": "number", "gap": "date"}
    table = read_table(path, schema=Schema({key: Meaning(kind) for key, kind in kinds.items()}))
    assert table.columns["code"].levels == read_table(path).columns["code"].as_text().levels
    assert table.columns["flag"].levels == ("n",)
    assert table.columns["gap"].kind == "date"
    assert "'gent'" in table.unclear["town"]


def test_strays_are_counted():
    assert read_table(column([*range(30), "oops", "NA"])).columns["a"].strays == 1


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "x": [0.1, np.inf, np.nan, 4.0],
            "n": pd.array([1, None, 3, 4], dtype="Int64"),
            "c": pd.Categorical(["A", "a ", None, "b"]),
            "b": pd.array([True, False, None, True], dtype="boolean"),
            "d": pd.to_datetime(["2024-02-01 12:00", None, None, "2024-02-02 00:00"]).tz_localize(
                "+01:00"
            ),
            "e": np.nan,
        }
    )


@pytest.mark.parametrize("form", ["pandas", "polars", "parquet", "csv"])
def test_every_container_gives_the_same_table(form, frame, contents, tmp_path):
    frame["d"] = frame["d"].dt.tz_convert("Europe/Paris")
    source = frame
    if form in ("parquet", "csv"):
        getattr(frame.set_axis([7, 5, 3, 9]), f"to_{form}")(source := tmp_path / f"a.{form}")
    elif form == "polars":
        source = pl.from_pandas(frame)
    assert contents(source) == {
        "x": ("number", [0.1, None, None, 4]),
        "n": ("number", [1, None, 3, 4]),
        "c": ("text", ["a", "a", None, "b"]),
        "b": ("boolean", [1, 0, None, 1]),
        "d": ("date", [FEB_1 + 0.5, None, None, FEB_1 + 1]),
        "e": ("empty", [None] * 4),
    }


@pytest.mark.parametrize("wrap", [np.asarray, lambda array: pd.DataFrame(array, copy=False)])
def test_floats_are_neither_copied_nor_changed(wrap):
    array = np.ones((50_000, 2))
    assert all(np.shares_memory(c.values, array) for c in read_table(wrap(array)).columns.values())
    array[3, 0] = np.inf
    assert next(iter(read_table(wrap(array)).columns.values())).missing.sum() == 1
    assert array[3, 0] == np.inf


def test_a_vector_is_not_a_table():
    with pytest.raises(InputError, match="rows by columns"):
        read_table(np.ones(3))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["", ";;;;\n\nTotal;;;;\n", "short\n"])
def test_chunks_follow_evidence_that_comes_late(encoding, ending, saved, contents, monkeypatch):
    rows = [f"{n % 3};1.{n:03};01/02/2024;{n % 2};" for n in range(300)]
    rows += [f"é{n};2,5;13/02/2024;yes;{n}" for n in range(100)]
    path = saved("\n".join(["code;amount;day;flag;late", *rows, ending]), encoding=encoding)
    whole = contents(path)
    monkeypatch.setattr(grid, "CHUNK_BYTES", 1024)
    kinds = [[c.kind for c in chunk.columns.values()] for chunk in read_chunks(path)]
    assert len(kinds) > 5
    assert all(found == ["text", "number", "date", "boolean", "number"] for found in kinds)
    assert contents(path) == whole
    assert (whole["amount"][1][7], whole["day"][1][0]) == (1007, FEB_1)
    assert len(whole["code"][1]) == 400 + (ending == "short\n")


def test_a_total_sums_over_all_chunks(saved, monkeypatch):
    path = saved("a,b,c\n" + "1.5,2,3\n" * 1000 + "1500,2000,3000\n")
    assert read_table(path).rows == 1000
    monkeypatch.setattr(grid, "CHUNK_BYTES", 1024)
    assert read_table(path).rows == 1000


def test_groups(saved):
    groups = read_groups(saved("Site,a\nNA,1\nEU,2\neu ,3\n,4\n007,5\n"), "site")
    found = {name: table.columns["a"].values.tolist() for name, table in groups.items()}
    assert found == {"NA": [1], "EU": [2, 3], "(no Site)": [4], "007": [5]}
    assert groups["EU"].columns["site"].levels == ("eu",)


@pytest.mark.parametrize("seed", range(4))
def test_the_short_cut_agrees_with_the_long_way(seed, saved, contents, monkeypatch):
    random = np.random.default_rng(seed)
    cells = ["1", "-2.5", "1.234", "1e-3", "0", "", "", "inf", "nan", "+4", ".5", " 7", "x", "1,2"]
    taken = 0
    for _ in range(150):
        separator, ending = random.choice([",", "\t"]), random.choice(["\n", "\r\n"])
        body = random.choice(cells[: random.integers(5, 16)], (random.integers(0, 7), 3))
        rows = [[random.choice(["", "a"]), "b", "y"], *body]
        path = saved(ending.join(map(separator.join, rows)) + random.choice(["", ending]))
        skip = frozenset(["y"][: seed % 2])
        if plain.read_plain(path.read_bytes(), skip):
            taken += 1
            quick = contents(path, skip=skip)
            with monkeypatch.context() as patch:
                patch.setattr(delimited, "read_plain", lambda *_: None)
                assert contents(path, skip=skip) == quick
    assert taken > 10


@pytest.mark.parametrize("first", ["Z", "+01:00", "-0330"])
@pytest.mark.parametrize("second", ["Z", "+02:00", "-0500", ""])
def test_times_are_local_and_an_earlier_model_still_gets_utc(first, second):
    cells = [f"2024-02-01T12:30:45{first}", f"2024-02-01T06:10:15.5{second}", None]
    stamps = [pd.Timestamp(cell) for cell in cells[:2]]
    for utc in (False, True):
        moved = [s.tz_convert("UTC") if utc and s.tz else s for s in stamps]
        days = [s.tz_localize(None).timestamp() / 86_400 for s in moved]
        read = read_table(column(cells), schema=Schema(utc=utc)).columns["a"].values
        np.testing.assert_allclose(read, [*days, np.nan], rtol=1e-13)
