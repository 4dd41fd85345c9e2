"""`comparison_`, `importances_`, and what a user is told of them."""

import lightgbm
import numpy as np
import pandas as pd
import pytest

from sourcewise import SourceSelectionRegressor, load, select
from sourcewise.cli import terminal
from sourcewise.report import report_html


def site(seed, rows=250, signal=1.0, level=0.0):
    """The label needs trees for `step`, a line for `slope`, and neither `idle` nor `colour`."""
    rng = np.random.default_rng([seed, 14])
    table = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["Step Size", "slope", "idle"])
    table["kind"], table["colour"] = rng.choice(["a", "b"], rows), rng.choice(["x", "y"], rows)
    truth = 3 * np.sign(table["Step Size"]) + 2 * table.slope + 2 * (table.kind == "a")
    return table.assign(y=signal * truth + rng.normal(0, level) + rng.normal(0, 1, rows))


def fit(sources=15, options=None, **world):
    tables = {f"s{k}": site(k, **world) for k in range(sources)}
    return select(tables, site(99, **world).drop(columns="y"), "y", **options or {})


@pytest.fixture(scope="module")
def fitted():
    return fit()


def test_each_backtested_error_is_near_the_real_one_on_new_sources(fitted):
    rows = pd.concat([site(k) for k in range(15)])
    new = pd.concat([site(k) for k in range(100, 120)])
    X, T = (pd.get_dummies(t.drop(columns="y"), dtype=float).to_numpy() for t in (rows, new))
    made = {
        "sourcewise": fitted.predict(new),
        "mean": rows.y.mean(),
        "pooled ridge": T @ np.linalg.lstsq(X, rows.y)[0],
        "pooled trees": lightgbm.LGBMRegressor(learning_rate=0.05, verbose=-1)
        .fit(X, rows.y)
        .booster_.predict(T),
    }
    real = {name: np.mean((each - new.y) ** 2) for name, each in made.items()}
    assert list(fitted.comparison_.index) == list(real)
    assert fitted.comparison_.mse.to_dict() == pytest.approx(real, rel=0.1)
    assert fitted.comparison_.loc["pooled ridge", ["won", "sources"]].tolist() == [15, 15]


def test_our_figure_does_not_flatter_where_there_is_nothing_to_learn():
    errors = [fit(n, rows=40, signal=0).comparison_.mse for n in range(6, 12)]
    assert np.mean([each["sourcewise"] / each["mean"] for each in errors]) > 0.99


def test_importances_are_the_rise_in_error_by_the_users_columns(fitted):
    rises = fitted.importances_ * fitted.comparison_.mse["sourcewise"]
    assert list(rises.index[:3]) == ["Step Size", "slope", "kind"]
    assert rises.iloc[:3].tolist() == pytest.approx([18, 8, 2], rel=0.3)  # twice each variance
    assert rises[["idle", "colour"]].abs().max() < 0.1


@pytest.mark.parametrize("model", ["auto", "ridge"])
def test_a_date_is_one_column_and_an_unused_one_has_no_importance(model):
    def dated(seed):
        days = np.random.default_rng(seed).integers(0, 1500, 250)
        table = site(seed).assign(day=pd.Timestamp("2020") + pd.to_timedelta(days, "D"), fixed=1)
        return table.assign(y=table.y + 9 * np.sin(2 * np.pi * days / 365.25))

    rises = select(list(map(dated, range(6))), dated(9), "y", model=model).importances_
    assert set(rises.index) == set(dated(9)) - {"y"}
    assert (rises.idxmax(), rises["fixed"]) == ("day", 0)


def test_a_frames_own_names_index_the_importances():
    rows = pd.concat([site(k) for k in range(4)])
    X = rows[["idle", "slope"]].set_axis([10, 20], axis=1)
    fitted = SourceSelectionRegressor(model="ridge").fit(X, rows.y, np.arange(1000) // 250)
    assert list(fitted.importances_.index) == [20, 10]


def test_what_was_not_run_is_blank():
    assert fit(options={"model": "ridge"}).comparison_.mse.isna().tolist() == [0, 0, 0, 1]
    paper = fit(4, {"method": "paper"})
    assert paper.comparison_.mse.isna().all()
    assert paper.importances_.empty


def test_a_saved_model_keeps_its_evidence(fitted, tmp_path):
    fitted.save(tmp_path / "model.json")
    pd.testing.assert_frame_equal(load(tmp_path).comparison_, fitted.comparison_)
    pd.testing.assert_series_equal(load(tmp_path).importances_, fitted.importances_)


def test_the_first_line_says_when_the_features_tell_little(fitted):
    poor = fit(signal=0.1, level=5).result_
    first = terminal.selection(poor, None).splitlines()[0]
    assert first.startswith("The features tell little about y in a new source")
    assert "Ten labels of the target should help" in first
    assert "The features tell little" in report_html(poor).partition("</h1>")[0]
    assert terminal.selection(fitted.result_, None).startswith("To predict y")


def test_the_terminal_speaks_in_the_labels_units():
    tables = {k: site(k).eval("y = 1e5 * y") for k in range(6)}
    fitted = select(tables, site(99), "y", model="ridge")
    told = terminal.selection(fitted.result_, None)
    assert f"Expected RMSE on the target: {fitted.expected_mse_**0.5:,.0f} " in told
    assert f"{fitted.expected_mse_:,.0f}" not in told


def test_the_bins_show_calibration_and_the_theory_is_folded_away(fitted):
    bins = pd.DataFrame(map(dict, fitted.result_.showing.bins))
    assert bins.rows.min() >= 20
    np.testing.assert_allclose(bins.predicted, bins.observed, atol=0.3)
    above, _, below = report_html(fitted.result_).partition("Checks for the theory")
    assert above.count('<circle class="sw-weight"') == len(bins) == 10
    assert "condition number" in below
    assert "condition number" not in above


def test_evaluate_measures_what_it_says(fitted):
    table = site(100).eval("y = y + 1")
    measured, errors = fitted.result_.evaluate(table), fitted.predict(table) - table.y
    low, high = fitted.predict_interval(table).T
    sources_mean = np.mean([site(k).y for k in range(15)])
    assert [measured.bias, measured.mae, measured.r2] == pytest.approx(
        [errors.mean(), errors.abs().mean(), fitted.score(table, table.y)]
    )
    assert measured.rows_covered == table.y.between(low, high).mean()
    assert measured.mean_mse == pytest.approx(np.mean((table.y - sources_mean) ** 2))
    assert "too low on average" in terminal.evaluation(fitted.result_, measured)
