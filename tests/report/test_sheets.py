import csv
import io

import numpy as np
import pandas as pd
import pytest

from sourcewise.report.predictions import predictions_csv
from sourcewise.report.sheets import sources_csv


def cells(name):
    table = pd.DataFrame({"score": [-0.5], "reason": [name]}, index=[name])
    _, row = csv.reader(io.StringIO(sources_csv(table), newline=""))
    return row


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@x", "\tx", "\rx", "  =1", "-1\n=1"])
def test_a_formula_stays_text(name):
    assert cells(name) == [f"'{name}", "-0.5", f"'{name}"]


@pytest.mark.parametrize("name", ["Oslo", "a=b", "-5", "+1.5", 'a,"b"', "a\r=1", "Århus", ""])
def test_other_names_are_unchanged(name):
    assert cells(name) == [name, "-0.5", name]


def test_a_semicolon_starts_no_cell_where_it_is_the_separator():
    text = sources_csv(pd.DataFrame({"weight": [1.0]}, index=["a;=1"]))
    assert [len(row) for row in csv.reader(io.StringIO(text), delimiter=";")] == [1, 1]


def test_predictions_read_back_as_the_same_floats():
    values = np.random.default_rng(0).normal(size=(50, 3)) * np.logspace(-20, 20, 50)[:, None]
    header, *lines = predictions_csv(values).splitlines()
    assert header == "prediction,low,high"
    assert [list(map(float, line.split(","))) for line in lines] == values.tolist()
