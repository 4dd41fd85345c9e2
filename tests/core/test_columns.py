"""Which columns become features, and how."""

import re

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, select
from tests.core import data


def with_column(make, rows=120, count=6):
    """The archive and the target, with the columns that `make(k, rows)` gives for table k."""
    tables = [*data.archive(count, rows).values(), data.target(rows)]
    *sources, target = (frame.assign(**make(k, rows)) for k, frame in enumerate(tables))
    return {f"s{k}": frame for k, frame in enumerate(sources)}, target


def used(fitted):
    return set(fitted.result_.encoding.columns.values())


def test_categories_booleans_dates_and_missing_cells_are_used():
    def make(seed):
        rng, frame = np.random.default_rng(seed), data.messy(seed, 400)
        frame["open"] = rng.random(400) < 0.5
        days = (frame["day"] - pd.Timestamp("2020-01-01")).dt.days
        season, weekend = np.sin(2 * np.pi * days / 365.25), frame["day"].dt.day_of_week > 4
        rare = frame["kind"] == "rare1"
        effects = [frame["open"], frame["c"].isna(), days / 300, season, weekend, rare]
        return frame.assign(y=frame["y"] + np.sum(effects, axis=0))

    target = make(10)
    fitted = select({k: make(k) for k in range(6)}, target, "y")
    assert fitted.result_.evaluate(target).mse < 0.02
    assert {"kind=rare1", "c is missing", "open"} <= set(fitted.result_.encoding.names)


def test_every_target_row_gets_a_prediction():
    sources, target = {k: data.messy(k, 200) for k in range(5)}, data.messy(9, 30)
    target.loc[0] = None
    target.loc[1, "kind"] = "never seen"
    target.loc[2, "a"] = np.inf
    predictions = select(sources, target, "y").predictions_
    assert predictions.shape == (30,)
    assert np.abs(predictions).max() < 20


def test_a_few_weeks_of_dates_teach_no_season():
    def days(k, rows):
        return {"day": pd.date_range("2021-03-01", periods=49)[np.arange(rows) % 7 + 7 * k]}

    names = select(*with_column(days), "y").result_.encoding.names
    assert not any("of year" in name for name in names)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("id", lambda k, n: np.arange(n)),
        ("Customer ID", lambda k, n: np.arange(n) * 7 + k),
        ("CUSTOMERID", lambda k, n: np.arange(n) + 1000 * k),
        ("order_no", lambda k, n: np.arange(n) * 97 + k),
        ("reference", lambda k, n: [f"R{k}-{i}" for i in range(n)]),
        ("who", lambda k, n: [f"person {i + n * (k % 6)}" for i in range(n)]),
    ],
)
@pytest.mark.parametrize("rows", [120, 1100])
def test_identifiers_are_not_features(name, make, rows):
    fitted = select(*with_column(lambda k, n: {name: make(k, n)}, rows), "y")
    assert used(fitted) == {"a", "b", "c"}
    assert re.search("identifier|too few source rows", fitted.result_.dropped[name])


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("t", lambda k, n: np.arange(n) + n * (k == 6)),
        ("store_id", lambda k, n: np.arange(n) // 3),
        ("sales_lag1", lambda k, n: np.arange(n).cumsum() + k),
        ("amount paid", lambda k, n: np.random.default_rng(k).choice(10**6, n, replace=False)),
        ("price_index", lambda k, n: np.linspace(90, 110, n) + k),
        ("room number", lambda k, n: np.arange(n) % 9),
        ("humid", lambda k, n: np.arange(n) % 60),
    ],
)
def test_measures_are_not_mistaken_for_identifiers(name, make):
    assert name in used(select(*with_column(lambda k, n: {name: make(k, n)}), "y"))


def test_features_and_ignore_override_the_choice():
    sources, target = with_column(lambda k, n: {"id": np.arange(n)})
    assert used(select(sources, target, "y", features=["A", "id"])) == {"a", "id"}
    assert used(select(sources, target, "y", ignore=["C"])) == {"a", "b"}


@pytest.mark.parametrize(
    ("options", "named"),
    [({"features": ["a", "bb"]}, "bb"), ({"ignore": ["d"]}, "'d'"), ({"features": ["y"]}, "label")],
)
def test_a_wrong_name_is_refused(options, named):
    with pytest.raises(InputError, match=named):
        select(data.archive(), data.target(), "y", **options)


def test_extra_columns_do_no_harm_and_are_listed():
    sources, target = data.archive(), data.target()
    plain = select(sources, target, "y")
    sources["s1"] = sources["s1"].assign(**{"New Sensor": 1.5, "Old Remark": "fine"})
    fitted = select(sources, target.assign(**{"New Sensor": np.arange(80) / 7}), "y")
    data.assert_same(fitted, plain)
    assert fitted.result_.dropped == {
        "New Sensor": "only 1 of the 6 sources have it, and it is constant there",
        "Old Remark": "the target does not have it",
    }
    assert any("New Sensor" in note for note in fitted.notes_)


def test_a_column_that_many_sources_lack_costs_none_of_them():
    sources = data.archive(7)
    for name in ("s0", "s1", "s2"):
        sources[name] = sources[name].drop(columns="c")
    fitted = select(sources, data.target(), "y")
    assert "c" in used(fitted)
    assert fitted.sources_["shortlisted"].all()
    assert data.error(fitted, data.target()) < 0.01


def test_a_column_that_names_the_source_is_dropped():
    assert "site" not in used(select(*with_column(lambda k, n: {"site": f"site {k}"}), "y"))


def test_a_column_is_read_as_the_kind_that_most_tables_give_it():
    def make(k, n):
        return {"grade": np.resize([1, 2] if k in (0, 6) else ["1", "2", "top", "none given"], n)}

    sources, target = with_column(make)
    sources = {n: f.assign(y=f["y"] + (f["grade"].astype(str) == "2")) for n, f in sources.items()}
    fitted = select(sources, target, "y")
    assert fitted.sources_.loc["s0", "kept"]
    np.testing.assert_allclose(
        fitted.predictions_, data.truth(target) + (target["grade"] == 2), atol=0.1
    )


def test_the_paper_refuses_too_many_levels_by_name():
    sources, target = with_column(
        lambda k, n: {"zone": [f"z{i % 1100}" for i in range(n)]}, 3300, 2
    )
    with pytest.raises(InputError, match=r"'zone'.*1,000.*--ignore"):
        select(sources, target, "y", method="paper")
    assert used(select(sources, target, "y", method="paper", ignore="zone")) == {"a", "b", "c"}


def test_too_many_columns_are_refused_before_any_source_is_read():
    target, stages = pd.DataFrame(np.ones((3, 2500))), []
    with pytest.raises(InputError, match=r"2,500 columns.*2,000"):
        select(data.archive(), target, "y", progress=lambda *step: stages.append(step))
    assert stages == []


def test_too_many_encoded_features_are_refused():
    def make(k, n):
        return {
            f"t{j}": [f"l{k}-{i % 100}" if k < 6 else "l0-0" for i in range(n)] for j in range(4)
        }

    with pytest.raises(InputError, match=r"2,403 features.*2,000"):
        select(*with_column(make, 300), "y", method="paper")


def test_no_shared_column_is_refused():
    with pytest.raises(InputError, match=r"No column.*'other'"):
        select(data.archive(), pd.DataFrame({"other": [1.0, 2.0]}), "y")
