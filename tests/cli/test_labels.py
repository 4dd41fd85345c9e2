"""`suggest` and `update`."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sourcewise

pytestmark = pytest.mark.usefixtures("project")


def frame(outcome, **options):
    assert outcome.exit_code == 0, outcome.output
    return pd.read_csv(io.StringIO(outcome.stdout), **options)


def test_suggested_rows_once_labelled_make_the_model_the_target_s_own(run):
    dear = pd.read_csv("labelled.csv").eval("rent = 2 * rent")
    dear.to_csv("dear.csv", index=False)
    rows = frame(run("suggest", "out", "dear.csv", "-n", "8"))
    assert list(rows.row - 1) == list(sourcewise.load("out").rows_to_label("new.csv", 8))
    assert rows.rent.isna().all()
    rows.assign(rent=dear.rent[rows.row - 1].to_numpy()).to_csv("eight.csv", index=False)

    told = run("update", "out", "eight.csv", "--out", "better").output
    assert "learnt from 8 labels" in told
    assert "moved up" in told
    assert "What the labels changed" in Path("better/report.html").read_text("utf-8")
    before, after = (frame(run("predict", folder, "new.csv")) for folder in ("out", "better"))
    assert (
        np.mean((after.prediction - dear.rent) ** 2)
        < np.mean((before.prediction - dear.rent) ** 2) / 10
    )
    assert dear.rent.between(after.low, after.high).mean() > 0.7


def test_suggested_cells_keep_their_spelling_and_stay_text(run):
    table = pd.read_csv("new.csv").assign(row="007", remark="=1+1", change="-1,5")
    table.to_csv("more.csv", index=False)
    rows = frame(run("suggest", "out", "more.csv"), dtype=str)
    assert list(rows) == ["row number", *table, "rent"]
    assert rows[["row", "remark", "change"]].drop_duplicates().to_numpy().tolist() == [
        ["007", "'=1+1", "-1,5"]
    ]


def test_suggestions_take_a_label_with_a_decimal_comma(run, select):
    for file in [*Path("towns").iterdir(), Path("new.csv")]:
        pd.read_csv(file).to_csv(file, sep=";", decimal=",", index=False)
    select("--model", "ridge")
    Path("few.csv").write_text(run("suggest", "out", "new.csv").stdout.replace('""\n', "1100,5\n"))
    told = json.loads(run("update", "out", "few.csv", "--out", "better", "--json").stdout)
    first, table = sourcewise.load("out"), pd.read_csv("new.csv", sep=";", decimal=",")
    same = first.update(table.iloc[first.rows_to_label(table)], [1100.5] * 10)
    assert told["shift"] == pytest.approx(same.result_.updates[0].shift)


def test_a_workbook_s_numbers_are_suggested_plainly(run):
    pd.read_csv("new.csv").to_excel("new.xlsx", index=False)
    book, text = (frame(run("suggest", "out", f"new.{kind}")) for kind in ("xlsx", "csv"))
    pd.testing.assert_frame_equal(book, text, check_dtype=False)
    assert "e0" not in run("suggest", "out", "new.xlsx").stdout


def test_an_update_never_replaces_the_model_that_it_reads(run, contents):
    before, outcome = contents("out"), run("update", "out", "labelled.csv", "--out", "out")
    assert (outcome.exit_code, contents("out")) == (1, before)
    assert "is an input" in outcome.output


def test_no_earlier_predictions_are_left_beside_an_updated_model(run, contents):
    run("update", "out", "labelled.csv", "--out", "first")
    told = json.loads(run("update", "first", "labelled.csv", "--out", "out", "--json").stdout)
    assert set(contents("out")) == {"model.json", "report.html", "sources.csv"}
    assert told["expected_mse"] == sourcewise.load("out").expected_mse_
    assert not Path("out/.sourcewise-staging").exists()


def test_a_table_without_the_label_is_refused(run):
    outcome = run("update", "out", "new.csv", "--out", "better")
    assert (outcome.exit_code, Path("better").exists()) == (1, False)
    assert "no column 'rent'" in outcome.output


def test_select_says_what_labels_would_gain(first_run):
    assert "Ten labels of the target" in first_run[1].output
