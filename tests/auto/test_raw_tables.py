"""Tables as people have them, with no option set. The noise has variance 1."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, SourceSelectionRegressor, load, select


def shop(seed, rows=200):
    rng = np.random.default_rng([seed, 7])
    size = rng.normal(rng.normal(0, 0.3), 1, rows)
    return pd.DataFrame({"size": size, "y": 3 * size + rng.normal(size=rows)})


def shops(change, count=10, rows=200):
    """The sources and the target, each after `change(table, k, rng)`."""
    *sources, target = (
        change(shop(k, rows if k < count else 400), k, np.random.default_rng([k, 8]))
        for k in range(count + 1)
    )
    return sources, target


def error(fitted, target):
    return np.mean((fitted.predict(target) - target.y) ** 2)


def holds(fitted, target):
    return fitted.mse_interval_[0] <= error(fitted, target) <= fitted.mse_interval_[1]


def with_item(levels):
    effects = np.random.default_rng(0).normal(0, 3, levels)

    def change(table, k, rng):
        item = rng.integers(levels, size=len(table))
        return table.assign(item_id=[f"i{j}" for j in item], y=table.y + effects[item])

    return change


@pytest.mark.parametrize("model", ["auto", "ridge"])
@pytest.mark.parametrize(
    ("levels", "count", "rows"), [(40, 8, 200), (600, 240, 60), (2000, 30, 1600)]
)
def test_any_number_of_levels_is_learnt(model, levels, count, rows):
    sources, target = shops(with_item(levels), count, rows)
    fitted = select(sources, target, "y", model=model)
    assert error(fitted, target) < 1.35
    assert holds(fitted, target)


def test_a_level_of_one_row_is_not_stored():
    sources, target = shops(with_item(40))
    sources[0].loc[0, "item_id"] = "only once"
    assert "only once" not in select(sources, target, "y").result_.to_json()


def test_levels_that_no_source_has_count_in_the_interval():
    sources, target = shops(with_item(12))
    fitted = select([t[~t.item_id.isin(["i6", "i9"])] for t in sources], target, "y")
    assert error(fitted, target) > 2.5
    assert holds(fitted, target)


def weekly(weeks, stores, drift=0.0):
    """Each store has a level of its own, and all of them take one random walk."""
    rng = np.random.default_rng(0)
    levels, walk = rng.normal(0, 6, 100), rng.normal(0, drift, 200).cumsum()
    week, store = (grid.ravel() for grid in np.meshgrid(weeks, stores))
    table = shop(weeks[0] + stores[0], len(week))
    day = pd.Timestamp("2022-01-03") + pd.to_timedelta(7 * week, "D")
    return table.assign(day=day, store=store, y=table.y + levels[store] + walk[week])


@pytest.mark.parametrize("model", ["auto", "ridge"])
@pytest.mark.parametrize("stores", [range(6), range(60)])
@pytest.mark.parametrize("asked", [slice(None), slice(2, 3)])
def test_known_groups_get_their_own_level(model, stores, asked, tmp_path):
    target = weekly(range(80, 130), stores[asked])
    fitted = select(weekly(range(80), stores), target, "y", group="store", model=model)
    assert error(fitted, target) < 1.6
    assert fitted.sources_.kept[[str(store) for store in stores[asked]]].all()
    fitted.save(tmp_path / "model.json")
    target.to_csv(tmp_path / "target.csv", index=False)
    assert load(tmp_path).predict(tmp_path / "target.csv") == pytest.approx(fitted.predictions_)


def test_known_groups_are_found_in_fit_and_in_a_table_for_each():
    past, target = weekly(range(80), range(40)), weekly(range(80, 100), range(40))
    X = past.drop(columns="y")
    by_fit = SourceSelectionRegressor().fit(X, past.y, past.store, target[X.columns])
    by_tables = select({f"store {k}": rows for k, rows in past.groupby("store")}, target, "y")
    assert max(error(by_fit, target), error(by_tables, target)) < 1.6


def test_more_known_groups_than_the_shortlist_are_all_learnt():
    target = weekly(range(80, 100), range(60))
    fitted = select(weekly(range(80), range(60)), target, "y", group="store", shortlist=10)
    assert error(fitted, target) < 1.6


def test_a_later_target_is_backtested_on_later_rows():
    """Held-out stores would share the walk with the rest, and make the error seem to be 1."""
    past, target = weekly(range(80), range(30), drift=1.0), weekly(range(80, 110), [0], drift=1.0)
    levels = past.groupby("store").y.transform("mean") - past.y.mean()
    fitted = select(
        past.assign(y=past.y - levels), target.drop(columns="store"), "y", group="store"
    )
    assert fitted.expected_mse_ > 1.5
    assert any("later rows" in note and "'day'" in note for note in fitted.notes_)


def test_months_are_not_rejected_for_their_season():
    def month(table, k, rng):
        day = 30 * k + rng.integers(30, size=len(table))
        dates = pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")
        return table.assign(day=dates, y=table.y + 3 * np.sin(day / 58))

    sources, target = shops(month, 9)
    assert select(sources, target, "y").sources_.kept.all()


@pytest.mark.parametrize("model", ["auto", "ridge"])
@pytest.mark.parametrize(
    ("label", "lowest", "highest"),
    [
        (lambda y, rng: rng.poisson(np.exp(y / 4)), 0, np.inf),
        (lambda y, rng: -np.exp(y / 4), -np.inf, 0),
        (lambda y, rng: (y > 0) * 1, 0, 1),
        (lambda y, rng: 1 / (1 + np.exp(-y)), 0, 1),
        (lambda y, rng: (y + 3).round().clip(1, 5), 1, 5),
    ],
)
def test_predictions_lie_where_labels_can_and_have_their_mean(model, label, lowest, highest):
    sources, _ = shops(lambda table, k, rng: table.assign(y=label(table.y, rng)))
    target = pd.concat(shop(k) for k in range(20, 60))
    labels = label(target.y, np.random.default_rng(0))
    made = select(sources, target, "y", model=model).predictions_
    assert lowest <= made.min() <= made.max() <= highest
    assert made.mean() == pytest.approx(labels.mean(), rel=0.05)


def test_sources_of_three_rows_are_pooled():
    sources, target = shops(lambda table, k, rng: table, 250, 3)
    fitted = select(sources, target, "y")
    assert error(fitted, target) < 1.2
    assert holds(fitted, target)


@pytest.mark.parametrize("lacking", [2, 8])
def test_a_column_that_some_sources_lack_is_used(lacking):
    def change(table, k, rng):
        extra = rng.normal(size=len(table))
        return table.assign(y=table.y + 3 * extra, **({} if k < lacking else {"extra": extra}))

    sources, target = shops(change, 12)
    fitted = select(sources, target, "y")
    assert error(fitted, target) < 1.25
    assert fitted.sources_.kept.all()


def test_a_column_that_is_constant_within_each_source_is_used():
    sources, target = shops(
        lambda t, k, rng: t.assign(floor=(f := rng.normal()), y=t.y + 4 * f), 20
    )
    assert error(select(sources, target, "y"), target) < 1.3


def test_a_mark_or_a_blank_is_a_feature():
    def change(table, k, rng):
        marked = rng.random(len(table)) < 0.4
        return table.assign(sale=np.where(marked, 1.0, np.nan), y=table.y + 5 * marked)

    sources, target = shops(change)
    assert error(select(sources, target, "y"), target) < 1.2


@pytest.mark.parametrize("filler", [0.0, -1.0, 99999.0])
def test_a_placeholder_is_not_relied_on(filler):
    sources, target = shops(lambda table, k, rng: table.assign(paid=table.y + 20))
    fitted = select(sources, target.assign(paid=filler), "y")
    assert error(fitted, target.assign(paid=filler)) < 1.2
    assert "placeholder" in fitted.result_.dropped["paid"]


def test_a_real_value_all_through_the_target_is_relied_on():
    def change(table, k, rng):
        offer = rng.integers(2, size=len(table)) * (k < 10)
        return table.assign(offer=offer, y=table.y + 5 * offer)

    sources, target = shops(change)
    assert error(select(sources, target, "y"), target) < 1.2


def relative(table, k, rng):
    """What counts is a row's place in its own table, whose level is arbitrary."""
    place = table["size"] - table["size"].mean()
    return table.assign(
        size=place + rng.normal(0, 3), y=table.y - 3 * table["size"] + 6 * (place.abs() > 1)
    )


def test_a_row_s_place_in_its_table_is_learnt_and_its_batch_plays_no_part():
    sources, target = shops(relative, 30)
    fitted = select(sources, target, "y")
    assert error(fitted, target) < 0.6 * error(select(sources, target, "y", model="ridge"), target)
    assert fitted.predict(target[:1]) == pytest.approx(fitted.predictions_[:1], rel=1e-9)


def test_without_a_target_no_table_s_mean_is_assumed():
    rows = pd.concat(shops(relative, 30)[0], keys=range(30))
    fitted = SourceSelectionRegressor().fit(rows[["size"]], rows.y, rows.index.get_level_values(0))
    trees = fitted.result_.model.members[1:]
    assert trees
    assert not any(member.inputs.centred for member in trees)


def test_without_openmp_trees_are_refused_in_one_line_and_ridge_works(monkeypatch):
    def missing(name):
        raise OSError("libgomp.so.1: cannot open shared object file")

    monkeypatch.setattr("sourcewise.core.boosting.import_module", missing)
    sources, target = shops(lambda table, k, rng: table)
    with pytest.raises(InputError, match=r"^[^\n]*OpenMP[^\n]*libgomp1[^\n]*$"):
        select(sources, target, "y")
    assert error(select(sources, target, "y", model="ridge"), target) < 1.2


@pytest.mark.parametrize("model", ["auto", "ridge"])
def test_noise_that_grows_with_the_label_biases_nothing(model):
    def ratio(seed):
        sizes = np.random.default_rng(seed).lognormal(0, 0.6, 41)
        sources, _ = shops(
            lambda t, k, rng: t.assign(y=sizes[k] * rng.lognormal(0, 0.1, len(t))), 40, 100
        )
        return (
            select(sources, shop(seed + 50), "y", model=model).predictions_.mean()
            / sizes[:40].mean()
        )

    assert np.mean([ratio(seed) for seed in range(10)]) == pytest.approx(1, abs=0.05)
