"""`update` and `rows_to_label`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, SourceSelectionRegressor, load, select
from sourcewise.auto.errors.posterior import HYPOTHESES, Posterior
from sourcewise.report import report_html
from tests.labels.stores import covered, features, fitted, mse, rare, store, updated

NEW = [store(seed, 400) for seed in range(100, 140)]
NOISE = (3**2 + 0.5**2) / 2


def typical(values):
    return np.exp(np.mean(np.log(values)))


def gain(model, tables, labels):
    return typical([mse(updated(model, t[:labels]), t[100:]) / mse(model, t[100:]) for t in tables])


def test_each_label_helps_and_the_backtest_says_how_much():
    one, ten, hundred = (gain(fitted(), NEW, labels) for labels in (1, 10, 100))
    assert hundred < ten < one < 1
    assert fitted().result_.errors.rehearsal.gain == pytest.approx(ten, abs=0.1)


@pytest.mark.parametrize("sources", [1, 24])
@pytest.mark.parametrize("factor", [2, 1000])
def test_a_store_unlike_any_source_is_learnt(sources, factor):
    tables = [table.assign(y=factor * table.y) for table in NEW]
    models = [updated(fitted(sources), table[:10]) for table in tables]
    errors = np.array(list(map(mse, models, tables)))
    low, high = np.array([model.mse_interval_ for model in models]).T
    assert typical(errors) < 1.5 * NOISE * factor**2
    assert np.mean((low <= errors) & (errors <= high)) >= 0.7
    assert np.mean(list(map(covered, models, tables))) >= 0.8


def test_a_thousand_labels_teach_what_no_source_shows():
    table = store(100, 3000)
    table["y"] += 4 * table.stock.abs()
    errors = [mse(updated(fitted(), table[:n]), table[1000:]) for n in (10, 100, 1000)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 1.1 * NOISE


@pytest.mark.parametrize("labels", [1, 2, 3, 10, 200])
@pytest.mark.parametrize("slip", [-999, 5e4, 1e30])
def test_a_wild_label_is_set_aside(labels, slip):
    table = store(100, level=1)[:labels]
    with pytest.warns(UserWarning, match="slips"):
        slipped = updated(fitted(), table.assign(y=np.r_[slip, table.y[1:]]))
    sound = updated(fitted(), table[1:]) if labels > 1 else fitted()
    np.testing.assert_allclose(slipped.predict(NEW[0]), sound.predict(NEW[0]))
    assert slipped.mse_interval_ == pytest.approx(sound.mse_interval_)


@pytest.mark.filterwarnings("ignore:Labels set aside")
def test_far_labels_outvote_the_model_even_one_by_one():
    model, table = fitted(), NEW[0].assign(y=10 * NEW[0].y)
    for row in range(20):
        model = updated(model, table[row : row + 1])
    assert mse(model, table) < 1.5 * NOISE * 10**2


def test_far_labels_that_agree_are_learnt():
    table = store(100, 600)
    table["y"] += 100 * (table.stock > 1)
    model = updated(fitted(), table[:300])
    assert model.result_.updates[-1].set_aside == 0
    assert mse(model, table[300:]) < mse(fitted(), table[300:]) / 3


def test_a_rare_label_does_no_harm():
    model, tables = fitted(label=rare), [t.assign(y=rare(t)) for t in NEW]
    assert gain(model, tables, 10) < 1.02
    lucky = pd.concat([tables[0].nlargest(1, "y"), tables[0].nsmallest(9, "y")])
    after = updated(model, lucky)
    assert after.result_.updates[-1].set_aside == 0
    assert model.predict(tables[0]).mean() < after.predict(tables[0]).mean() < 0.07


def test_both_intervals_follow_the_update():
    models = [updated(fitted(), table[:10]) for table in NEW]
    pairs = list(zip(models, [table[10:] for table in NEW], strict=True))
    assert 0.87 < np.mean([covered(model, table) for model, table in pairs]) < 0.96
    held = [model.mse_interval_[0] <= mse(model, t) <= model.mse_interval_[1] for model, t in pairs]
    assert np.mean(held) >= 0.85
    widths = [np.diff(m.predict_interval(features(NEW[0]))).mean() for m in (fitted(), *models)]
    assert np.mean(widths[1:]) < 0.9 * widths[0]


def test_labels_in_turn_teach_what_they_would_together(tmp_path):
    model, table = fitted(model="auto"), NEW[3]
    for start in range(0, 20, 5):
        updated(model, table[start : start + 5]).save(tmp_path / "model.json")
        model = load(tmp_path)
    together = updated(fitted(model="auto"), table[:20])
    np.testing.assert_allclose(model.predict(table), together.predict(table), atol=0.3)
    assert "which makes 20 in all" in report_html(model.result_)


def test_the_first_model_is_unchanged_and_the_new_one_holds_no_rows():
    model, table = fitted(), NEW[0][:10]
    before = model.result_.to_json()
    better = updated(model, table)
    assert model.result_.to_json() == before
    assert hasattr(model, "predictions_")
    assert not hasattr(better, "predictions_")
    text = json.dumps(json.loads(better.result_.to_json()))
    assert not any(repr(abs(cell))[:11] in text for cell in table.select_dtypes(float).stack())


def test_the_coefficients_are_a_posterior_mean():
    prior, rng = fitted().result_.errors.prior, np.random.default_rng(0)
    X, z = rng.normal(size=(80, len(prior.variances))), rng.normal(size=80)
    posterior = Posterior.before(prior).seeing(X[:7], z[:7]).seeing(X[7:], z[7:])
    leap = np.diag(np.pad(prior.leap, (0, X.shape[1] - 2)))
    covariances = [size * prior.covariance + jump * leap for size, jump in HYPOTHESES]
    means = [c @ X.T @ np.linalg.solve(X @ c @ X.T + np.eye(80), z) for c in covariances]
    np.testing.assert_allclose(posterior.coefficients, posterior.chances @ means, atol=1e-6)


def test_a_label_beyond_the_sources_bounds_moves_them():
    table = NEW[0].assign(y=NEW[0].y - 60)
    assert fitted().result_.model.lowest == 0
    assert mse(updated(fitted(), table[:30]), table) < 1.5 * NOISE


@pytest.mark.filterwarnings("ignore:Rows left out")
def test_blank_labels_and_the_model_s_codes_are_left_out():
    sources = {k: store(k) for k in range(6)}
    sources = {k: t.assign(y=t.y.mask(t.index % 9 == 0, -9999)) for k, t in sources.items()}
    model, table = select(sources, features(NEW[0]), "y", model="ridge"), NEW[0][:12]
    holed = table.assign(y=np.r_[np.nan, -9999, table.y[2:]])
    for each in (updated(model, holed), model.update(holed)):
        assert each.result_.updates[-1].unlabelled == 2
        np.testing.assert_allclose(each.predict(table), updated(model, table[2:]).predict(table))


@pytest.mark.parametrize(
    ("y", "says"),
    [([1, 2], "3 rows, but y has 2"), ([np.nan] * 3, "No row"), (list("abc"), "numbers")],
)
def test_labels_that_cannot_be_used_are_refused(y, says):
    with pytest.raises(InputError, match=says):
        fitted().update(features(NEW[0][:3]), y)


def test_arrays_are_updated_by_position():
    rows = pd.concat([store(k).drop(columns="promotion").assign(store=k) for k in range(12)])
    table = store(100, level=5).drop(columns="promotion").to_numpy()
    X, y = table[:, :2], table[:, 2]
    model = SourceSelectionRegressor(model="ridge")
    model.fit(rows.to_numpy()[:, :2], rows.y.to_numpy(), rows.store.to_numpy(), X)
    chosen = model.rows_to_label(X)
    assert model.update(X[chosen], y[chosen]).score(X, y) > model.score(X, y) + 0.5


def test_chosen_rows_teach_more_than_random_ones():
    model, ratios = fitted(), []
    for table in NEW:
        pool, rest = table[:200], table[200:]
        chosen = pool.iloc[model.rows_to_label(features(pool))]
        ratios.append(mse(updated(model, chosen), rest) / mse(updated(model, pool[:10]), rest))
    assert typical(ratios) < 1


def test_blank_rows_are_not_chosen():
    table = features(NEW[0][:20]).reindex(range(-3, 20))
    assert fitted().rows_to_label(table, 5).min() >= 3


def test_rows_are_chosen_once_and_in_order_of_use():
    table = features(NEW[0][:30])
    every = fitted().rows_to_label(table, 50)
    assert sorted(every) == list(range(30))
    assert list(fitted().rows_to_label(table, 4)) == list(every[:4])


@pytest.mark.parametrize("count", [0, -1, 2.5, 1001])
def test_a_count_that_makes_no_sense_is_refused(count):
    with pytest.raises(InputError, match="1 to 1,000"):
        fitted().rows_to_label(features(NEW[0]), count)


@pytest.mark.parametrize("version", ["version_1", "version_2", "version_3", "paper"])
def test_a_model_without_a_backtest_says_to_fit_again(version):
    folder = Path(__file__).parents[1] / "core" / version
    if version == "paper":
        table = features(NEW[0])
        model = select({k: store(k) for k in range(4)}, table, "y", method="paper")
    else:
        model, table = load(folder), pd.read_csv(folder / "target.csv")
    for call in (model.predict_interval, model.rows_to_label, model.update):
        with pytest.raises(InputError, match=r"[Ff]it again"):
            call(table)
