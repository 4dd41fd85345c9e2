"""The user's weights for the rows, and the paper's."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from sourcewise import InputError, SourceSelectionRegressor, select
from tests.core import data

X, y, groups = data.stacked(data.archive())
TARGET, ODD = data.target(), np.arange(len(X)) % 2 == 1
WAYS = [{}, {"model": "ridge"}, {"method": "paper"}]


def fit(y=y, weights=None, **options):
    return SourceSelectionRegressor(**options).fit(X, y, groups, TARGET, sample_weight=weights)


@pytest.mark.parametrize("options", WAYS)
def test_the_fit_is_the_weighted_mean_of_two_rules(options):
    fitted = fit(y + 4 * ODD, np.where(ODD, 3, 1), **options)
    assert np.mean(fitted.predict(TARGET) - data.truth(TARGET)) == pytest.approx(3, abs=0.3)
    assert fitted.expected_mse_ == pytest.approx(3, rel=0.2)


@pytest.mark.parametrize("options", WAYS)
def test_rows_of_no_weight_count_for_nothing(options):
    spoiled = fit(y + 30 * ODD * X.c, 1.0 * ~ODD, **options)
    without = SourceSelectionRegressor(**options).fit(X[~ODD], y[~ODD], groups[~ODD], TARGET)
    np.testing.assert_allclose(spoiled.predict(TARGET), without.predict(TARGET), atol=1e-7)


def test_rows_of_little_weight_count_for_little():
    fitted = fit(y + 5 * ODD * X.c, np.where(ODD, 1e-6, 1))
    assert data.error(fitted, TARGET) < 0.01
    assert np.ptp(fitted.predict_interval(TARGET), axis=1).mean() < 1


def test_a_source_of_little_weight_does_not_raise_the_expected_error_and_one_of_none_is_told():
    odd = np.isin(groups, ["s0", "s1"])
    slight, none = (fit(y + 0.3 * odd, np.where(odd, weight, 1)) for weight in (1e-9, 0))
    assert slight.expected_mse_ == pytest.approx(none.expected_mse_, rel=0.2)
    assert "weights of its labelled rows are all 0" in none.sources_.reason["s0"]


def test_one_row_that_holds_all_the_weight_is_told_of():
    fitted = fit(weights=np.where(np.arange(len(X)) == 0, 1e9, 1))
    assert any("720 rows count as 1." in note for note in fitted.notes_)
    assert fitted.sources_.ess["s0"] < 2
    assert "effective sample size" in [each.name for each in fitted.assumptions_ if not each.held]


@pytest.mark.parametrize("weight", [1, 1e-9, 250.0])
def test_even_weights_are_no_weights(weight):
    np.testing.assert_allclose(
        fit(weights=weight).predict(TARGET), fit().predict(TARGET), rtol=1e-6
    )


def test_a_column_weighs_as_the_argument_does_and_is_no_feature(tmp_path):
    weights = np.random.default_rng(0).integers(0, 5, len(X)) / 2
    table = X.assign(y=y + weights, Share=weights, site=groups)
    table.to_csv(tmp_path / "all.csv", sep=";", decimal=",", index=False)
    fitted = select(tmp_path / "all.csv", TARGET.assign(share=9), "y", group="site", weight="share")
    np.testing.assert_allclose(
        fitted.predictions_, fit(table.y, weights).predict(TARGET), rtol=1e-6
    )
    errors = (fitted.predict(X) - table.y) ** 2
    assert fitted.result_.evaluate(table).mse == pytest.approx(np.average(errors, weights=weights))
    assert fitted.result_.evaluate(table.drop(columns="Share")).mse == pytest.approx(errors.mean())


@pytest.mark.parametrize(
    ("cell", "says"), [(-1, "negative.*'s3'"), (np.nan, "blank.*'s3'"), (None, "'s3' has no")]
)
def test_a_column_of_bad_weights_is_refused(cell, says):
    sources = {name: table.assign(w=1.0) for name, table in data.archive().items()}
    sources["s3"].loc[5, "w"] = cell
    sources["s3"] = sources["s3"].drop(columns=["w"] * (cell is None))
    with pytest.raises(InputError, match=says):
        select(sources, TARGET, "y", weight="w")


@pytest.mark.parametrize("weights", [[1, 2], -1, np.nan, 0, "heavy"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="sample_weight"):
        fit(weights=weights)


@pytest.mark.parametrize("rows", [120, 1500])
def test_the_papers_weights_give_its_fit_in_another_model(rows):
    X, y, groups = data.stacked(data.archive(4, rows))
    order = np.random.default_rng(0).permutation(len(X))
    X, y, groups = X.iloc[order], (y + X.a**2).mask(X.c > 1.5).iloc[order], groups[order]
    target = data.target(400, shift=[1, 0, 0])
    fitted = SourceSelectionRegressor(method="paper").fit(X, y, groups, target)
    weights, labelled = fitted.row_weights_, y.notna().to_numpy()
    assert not weights[~labelled].any()
    other = Ridge(1e-9).fit(X[labelled], y[labelled], sample_weight=weights[labelled])
    np.testing.assert_allclose(other.predict(target), fitted.predict(target), atol=0.05)

    by_row = select(X.assign(y=y, g=groups), target, "y", group="g", method="paper").row_weights_
    names, places = map(by_row.index.get_level_values, ("source", "row"))
    assert list(names) == list(groups[places])
    pd.testing.assert_series_equal(by_row, pd.Series(weights[places], by_row.index, name="weight"))


def test_the_paper_s_weights_act_within_each_source():
    heavy = np.where(groups == groups[0], 10, 1) * (1 + ODD)
    plain, scaled = (fit(weights=w, method="paper").predict(TARGET) for w in (1 + ODD, heavy))
    np.testing.assert_allclose(scaled, plain, atol=1e-6)
