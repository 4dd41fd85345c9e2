"""`model.json`."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from sourcewise import InputError, SourceSelectionRegressor, load, select
from tests.core import data

SOURCES = {k: data.messy(k, 150) for k in range(11)} | {11: data.messy(11, 2)}
TARGET = data.messy(20, 60)
STORED = Path(__file__).parent / "version_1"


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@pytest.mark.parametrize(
    "options", [{}, {"model": "ridge"}, {"model": "boosted"}, {"method": "paper"}]
)
def test_a_loaded_model_is_the_saved_one(tmp_path, options):
    fitted = select(SOURCES, TARGET, "y", **options)
    fitted.save(tmp_path / "model.json")
    loaded = load(tmp_path)
    np.testing.assert_array_equal(loaded.predict(TARGET), fitted.predictions_)
    pd.testing.assert_frame_equal(loaded.sources_, fitted.sources_, check_exact=True)
    assert (loaded.mse_interval_, loaded.assumptions_) == (
        fitted.mse_interval_,
        fitted.assumptions_,
    )
    assert loaded.result_.to_json() == fitted.result_.to_json()


def test_an_arrays_columns_keep_their_order_and_number(tmp_path):
    X, y, groups = data.stacked(data.archive())
    X, target = (frame.assign(k=1.0)[["c", "k", "b", "a"]] for frame in (X, data.target()))
    for fitted in (
        select(data.archive(), target, "y"),
        SourceSelectionRegressor().fit(X, y, groups, data.target()),
        SourceSelectionRegressor().fit(X.to_numpy(), y, groups, target.to_numpy()),
    ):
        fitted.save(tmp_path / "model.json")
        for model in (fitted, load(tmp_path)):
            np.testing.assert_allclose(
                model.predict(target.to_numpy()), data.truth(target), atol=0.1
            )


def test_it_is_strict_json_with_a_version_and_no_rows():
    sources = {"only": data.table(0).assign(remark=[f"private {i}" for i in range(120)])}
    text = select(sources, data.target().assign(remark="private 1"), "y").result_.to_json()
    assert json.loads(text, parse_constant=refuse)["format_version"] == 5
    assert "private" not in text
    cells = pd.concat([data.table(0), data.target()]).stack().dropna()
    assert not any(repr(cell)[:12] in text for cell in cells)


def test_a_users_regressor_predicts_but_cannot_be_saved(tmp_path):
    fitted = select(SOURCES, TARGET, "y", model=DecisionTreeRegressor(max_depth=2))
    assert fitted.result_.evaluate(TARGET).mse < 0.1
    with pytest.raises(InputError, match="DecisionTreeRegressor cannot be saved"):
        fitted.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"coefficients": [', '"coefficients": [1,'), "damaged"),
        (lambda text: text.replace('"origins": [', '"origins": [1,'), "damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 6'), "version 6"),
    ],
)
def test_a_file_that_cannot_be_used_gets_a_plain_error(tmp_path, damage, says):
    (tmp_path / "model.json").write_text(damage((STORED / "model.json").read_text()))
    with pytest.raises(InputError, match=says):
        load(tmp_path / "model.json")


def test_evaluate_counts_only_rows_with_labels():
    fitted = select(SOURCES, TARGET, "y")
    measured = fitted.result_.evaluate(TARGET.assign(y=TARGET["y"][10:]))
    assert (measured.rows, measured.unlabelled) == (50, 10)
    assert measured.mse == pytest.approx(np.mean((fitted.predictions_ - TARGET["y"])[10:] ** 2))
    with pytest.raises(InputError, match="'y'"):
        fitted.result_.evaluate(TARGET.drop(columns="y"))


@pytest.mark.parametrize(
    "version", ["version_1", "version_2", "version_3", "version_4", "version_5"]
)
def test_a_stored_model_still_predicts_the_same(version):
    folder = STORED.with_name(version)
    expected = pd.read_csv(folder / "target.csv")["prediction"]
    found = load(folder).result_.predict(folder / "target.csv")
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    assert "Expected error" in load(folder)._repr_html_()


def test_a_stored_update_keeps_its_intervals_and_its_labels():
    folder = STORED.with_name("version_4")
    model, table = load(folder), pd.read_csv(folder / "target.csv")
    np.testing.assert_allclose(model.predict_interval(table), table[["low", "high"]], rtol=1e-9)
    np.testing.assert_allclose(model.update(table[:10]).predict(table), table["again"], rtol=1e-6)


def test_a_stored_classifier_keeps_its_classes_and_its_evidence():
    folder = STORED.with_name("version_5")
    model, table = load(folder), pd.read_csv(folder / "target.csv")
    assert list(model.predict(table)) == list(np.where(table.prediction > 0.5, "went", "stayed"))
    assert model.comparison_.mse.idxmax() == "mean"
    assert model.importances_.idxmax() == "a"
    assert model.result_.evaluate(table).mse == pytest.approx(
        np.average((table.prediction - (table.y == "went")) ** 2, weights=table.sample_weight)
    )


def test_trees_are_stored_without_the_ends_of_their_inputs():
    sources = {name: t.assign(y=np.sign(t.a * t.b)) for name, t in data.archive().items()}
    trees = [
        member.trees
        for member in select(sources, data.target(), "y").result_.model.members
        if hasattr(member, "trees")
    ]
    assert trees
    assert not any(re.search(r"\[\S+:\S+\]", text) for text in trees)
