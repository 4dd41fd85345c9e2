"""The estimator among scikit-learn's tools, and the ways to give it data."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from sourcewise import InputError, SourceSelectionClassifier, SourceSelectionRegressor, select
from sourcewise.auto import method as auto
from sourcewise.core.settings import Settings
from sourcewise.paper import method as paper
from sourcewise.run.pipeline import pool_of
from tests.core import data

X, y, groups = data.stacked(data.archive())
TARGET = data.target()


def fit(X=X, y=y, groups=groups, target=TARGET, **options):
    return SourceSelectionRegressor(**options).fit(X, y, groups=groups, X_target=target)


REPEATS = "a repeated row can be held out while its copy is trained on, and a weighted row cannot"


@parametrize_with_checks(
    [
        kind(method=method)
        for kind in (SourceSelectionRegressor, SourceSelectionClassifier)
        for method in ("auto", "paper")
    ],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": REPEATS for kind in ("dense", "sparse")
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_frames_arrays_polars_and_files_give_one_answer(tmp_path):
    expected = fit().predict(TARGET)
    folder = data.write(tmp_path / "all", data.archive())
    data.write(tmp_path, {"one": X.assign(y=y, Site=groups), "target": TARGET})
    for found in (
        fit(X.to_numpy(), y.to_numpy(), list(groups), TARGET.to_numpy()).predict(TARGET.to_numpy()),
        fit(groups=groups.astype(str), target=TARGET.to_numpy()).predict(TARGET.to_numpy()),
        fit(
            pl.from_pandas(X), pl.from_pandas(y), pl.Series(list(groups)), pl.from_pandas(TARGET)
        ).predict(pl.from_pandas(TARGET)),
        fit().predict(tmp_path / "target.csv"),
        select(list(data.archive().values()), TARGET, "y").predictions_,
        select(folder, tmp_path / "target.csv", "y").predictions_,
        select(str(folder / "s*.csv"), TARGET, "y").predictions_,
        select(tmp_path / "one.csv", TARGET, "y", group="site").predictions_,
    ):
        np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_interleaved_groups_give_the_same_answer():
    order = np.arange(len(X)).reshape(6, -1).T.ravel()
    found = fit(X.iloc[order], y.iloc[order], groups[order])
    np.testing.assert_array_equal(found.predict(TARGET), fit().predict(TARGET))


def test_a_group_column_splits_several_tables(tmp_path):
    table = X.assign(y=y, site=groups)
    data.write(tmp_path, {"p": table[:240], "q": table[240:360], "whole": data.table(9)})
    (tmp_path / "r.csv").touch()
    sources = select(tmp_path, TARGET, "y", group="site").sources_
    assert sources["rows"].to_dict() == {
        "p/s0": 120,
        "p/s1": 120,
        "q/s2": 120,
        "r": 0,
        "whole": 120,
    }
    with pytest.raises(InputError, match="'town'"):
        select(tmp_path, TARGET, "y", group="town")


def test_predict_matches_columns_by_name():
    fitted, renamed = fit(), TARGET.iloc[:, ::-1].rename(columns=lambda name: f" {name.upper()}")
    np.testing.assert_array_equal(fitted.predict(renamed.assign(d="x")), fitted.predict(TARGET))
    with pytest.raises(InputError, match="'b'"):
        fitted.predict(TARGET.drop(columns="b"))


@pytest.mark.parametrize("names", [range(12), np.arange(12) / 2, pd.date_range("2020", periods=12)])
def test_sources_keep_the_names_that_they_were_given(names):
    given = pd.Index(names).repeat(np.arange(12) * 10 + 5)
    sources = fit(groups=given).sources_
    assert sources["rows"].to_dict() == given.value_counts().to_dict()
    assert list(sources.index) == list(names)


def test_without_groups_or_target_all_rows_are_one_source():
    with pytest.warns(UserWarning, match="No groups.*metadata routing"):
        fitted = SourceSelectionRegressor().fit(X, y)
    assert any("No groups" in note for note in fitted.notes_)
    assert fitted.sources_["weight"].tolist() == [1]
    assert data.error(fitted, TARGET) < 0.01


def test_a_feature_may_share_the_labels_name():
    fitted = fit(X.rename(columns={"a": "y"}), target=TARGET.rename(columns={"a": "y"}))
    np.testing.assert_allclose(
        fitted.predict(TARGET.rename(columns={"a": "y"})), data.truth(TARGET), atol=0.1
    )


def target_mean_seen(**options):
    with config_context(enable_metadata_routing=True):
        chooser = SourceSelectionRegressor().set_fit_request(groups=True, X_target=True)
        pipeline = clone(Pipeline([("scale", StandardScaler()), ("fit", chooser)], **options))
        pipeline.fit(X + 100, y, groups=groups, X_target=TARGET + 100)
    return pipeline[-1].result_.shifts[0].target_mean


def test_a_pipeline_transforms_the_target_only_when_told_to():
    assert target_mean_seen() == pytest.approx(100, abs=2)
    assert target_mean_seen(transform_input=["X_target"]) == pytest.approx(0, abs=2)


def test_cross_validation_routes_groups_and_target():
    with config_context(enable_metadata_routing=True):
        chooser = SourceSelectionRegressor().set_fit_request(groups=True, X_target=True)
        routed = {"groups": groups, "X_target": TARGET}
        assert cross_val_score(chooser, X, y, cv=GroupKFold(2), params=routed).min() > 0.99


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"method": "best"}, "'auto' or 'paper'"),
        ({"model": "forest"}, "'ridge', 'boosted'"),
        ({"model": LogisticRegression()}, "regressor"),
        ({"model": KNeighborsRegressor()}, "sample_weight"),
        ({"paper": {"ratio": "guess"}}, "paper.ratio"),
        ({"groups": groups[1:]}, "one for each"),
        ({"groups": [None, *groups[1:]]}, "missing for 1 rows"),
        ({"target": TARGET.to_numpy()[:, :2]}, "X_target has 2 features"),
        ({"target": TARGET[:0]}, "no rows"),
    ],
)
def test_bad_arguments_get_a_plain_error(options, says):
    with pytest.raises(InputError, match=says):
        fit(**options)


def test_a_method_is_one_function_of_a_pool():
    pool = pool_of(X, y, groups, TARGET)
    assert paper.run(pool, Settings(paper={"top_sources": 1})).sources["weight"].max() == 1
    assert auto.run(pool, Settings()).sources["weight"].max() < 1


def test_shifts_are_in_the_users_units():
    fitted = fit(X * 1000, target=TARGET * 1000)
    shift, means = fitted.result_.shifts[0], 1000 * X["a"].groupby(groups).mean()
    assert shift.feature == "a"
    assert shift.target_mean == pytest.approx(1000 * TARGET["a"].mean())
    assert shift.sources_sd == pytest.approx(1000 * X["a"].std(ddof=0))
    assert shift.mixture_mean == pytest.approx(means @ fitted.sources_["weight"])


def test_a_notebook_shows_the_report_once_fitted():
    assert "s3" in fit()._repr_mimebundle_()["text/html"]
    assert "SourceSelectionRegressor" in SourceSelectionRegressor()._repr_html_()


def test_importing_the_package_loads_no_numerical_library():
    code = "import sourcewise, sys; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
