from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

from sourcewise.core.moments import Moments
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.pool import Pool, Source, Target
from sourcewise.core.settings import Settings
from sourcewise.paper import method as paper
from sourcewise.paper import simplex
from sourcewise.paper.distances import DISTANCES


def pool_of(tables, target):
    sources = [
        Source(
            f"s{k}", len(y), Moments.of(np.c_[X, y]), X[:200], y[:200], lambda t=(X, y): t, f"s{k}"
        )
        for k, (X, y) in enumerate(tables)
    ]
    features = [f"x{j}" for j in range(target.shape[1])]
    return Pool(features, sources, Target(len(target), Moments.of(target), target))


def draw(seed=0, sources=5, rows=240, features=3, target_rows=200):
    """Pure covariate shift, with y = Σx + noise of variance 0.25."""
    rng = np.random.default_rng(seed)
    tables = [rng.normal(rng.normal(0, 0.3, features), 1, (rows, features)) for _ in range(sources)]
    labelled = [(X, X.sum(axis=1) + rng.normal(0, 0.5, rows)) for X in tables]
    return labelled, rng.normal(size=(target_rows, features))


def run(pool, model="ridge", **values):
    settings = Settings(method="paper", model=model, paper=PaperSettings(**values))
    diagnosis = paper.diagnose(pool, settings)
    return paper.fit(pool, diagnosis, paper.mix(pool, diagnosis, settings), settings)


def held(selection, name):
    return next(a.held for a in selection.assumptions if a.name == name)


def test_the_model_is_the_weighted_ridge_on_all_rows_of_the_mixture():
    tables, target = draw()
    tables[1] = tables[1][0][:70], tables[1][1][:70]
    pool, settings = pool_of(tables, target), Settings(paper=PaperSettings(ridge_penalty=0.1))
    diagnosis = paper.diagnose(pool, settings)
    even = paper.mix(pool, diagnosis, settings, estimator=lambda s, t: lambda X: np.zeros(len(X)))
    selection = paper.fit(pool, diagnosis, even, settings)
    weights = np.repeat(selection.sources["weight"] / pool.rows, pool.rows.astype(int))
    X, y = (np.concatenate(part) for part in zip(*tables, strict=True))
    expected = Ridge(0.1).fit(X, y, weights).predict(target)
    assert selection.model.predict(target) == pytest.approx(expected)


def test_weighting_finds_the_slope_of_a_curve_where_the_target_lies():
    rng = np.random.default_rng(0)
    X, target = rng.normal(size=(3000, 1)), rng.normal(1, 0.4, (500, 1))
    selection = run(pool_of([(X, X[:, 0] ** 2)], target), ratio="gaussian")
    assert selection.model.coefficients == pytest.approx([2], abs=0.1)


def test_noisy_and_distant_sources_get_no_weight():
    tables, target = draw(sources=8)
    tables[0] = tables[0][0], np.random.default_rng(0).permutation(tables[0][1])
    tables[1] = tables[1][0] + 3, tables[1][1] + 9
    table = run(pool_of(tables, target), gate_threshold=1.0).sources
    assert table["weight"].iloc[:2].tolist() == [0, 0]
    assert table.index[~table["kept"]].tolist() == ["s1"]
    assert ((table["reason"] == "") == table["kept"]).all()


def test_a_trusted_source_passes_the_gate():
    tables, target = draw(sources=20, rows=100)
    tables[0] = tables[0][0] + 3, tables[0][1] + 9
    pool = pool_of(tables, target)
    trusting = replace(pool, sources=[replace(pool.sources[0], trusted=True), *pool.sources[1:]])
    kept = [paper.diagnose(p, Settings()).sources["kept"].iloc[0] for p in (pool, trusting)]
    assert kept == [False, True]


@pytest.mark.parametrize("distance", [4, 10, 100, 1e5])
def test_the_one_near_source_wins_however_far_the_rest_are(distance):
    for seed in range(4):
        tables, target = draw(seed, sources=12)
        tables[1:] = [(X + distance, y) for X, y in tables[1:]]
        selection = run(pool_of(tables, target), top_sources=3)
        error = np.mean((selection.model.predict(target) - target.sum(axis=1)) ** 2)
        assert selection.sources["weight"].iloc[0] > 0.99
        assert error < 0.05
        assert selection.expected_mse == pytest.approx(0.25, rel=0.3)


def test_without_overlap_the_best_source_is_kept_and_the_user_is_told():
    tables, target = draw()
    selection = run(pool_of(tables, target + 50))
    table = selection.sources
    assert table.index[table["kept"]].tolist() == [table["gate"].idxmin()]
    assert not held(selection, "overlap")
    assert not held(selection, "gate margin")
    assert any("No source passed" in note for note in selection.notes)
    assert any("extrapolates" in note for note in selection.notes)


def test_only_the_top_ranked_sources_are_read_again():
    pool, read = pool_of(*draw()), set()
    sources = [replace(s, read=lambda s=s: read.add(s.name) or s.read()) for s in pool.sources]
    table = run(replace(pool, sources=sources), top_sources=2).sources
    assert read == set(table.index[table["rank"] <= 2])


@pytest.mark.parametrize("ratio", ["logistic", "gaussian", "ulsif", "kliep"])
def test_order_and_the_labels_units_do_not_matter(ratio):
    tables, target = draw(rows=90, target_rows=60)
    changed = [(-X[:, ::-1], 1e6 - 1e-3 * y) for X, y in tables[::-1]]
    first = run(pool_of(tables, target), ratio=ratio)
    second = run(pool_of(changed, -target[:, ::-1]), ratio=ratio)
    for column in ("weight", "gate", "score", "kept"):
        expected = first.sources[column].to_numpy(float)
        assert second.sources[column].to_numpy(float)[::-1] == pytest.approx(expected, abs=1e-5)
    assert np.array(second.mse_interval) * 1e6 == pytest.approx(first.mse_interval, rel=1e-5)


def with_columns(change):
    tables, target = draw()
    return [(change(X), y) for X, y in tables], change(target)


AWKWARD = {
    "one source": (draw(sources=1), 0.05),
    "30 target rows": (draw(target_rows=30), 0.05),
    "one target row": (draw(target_rows=1), 0.1),
    "duplicate columns": (with_columns(lambda X: np.c_[X, X]), 0.05),
    "a constant column": (with_columns(lambda X: np.c_[X, np.zeros(len(X))]), 0.05),
    "tiny sources": (draw(sources=12, rows=5), 1),
    "more columns than rows": (draw(rows=20, features=30), 30),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_pools_give_a_sensible_model(case):
    (tables, target), tolerance = AWKWARD[case]
    selection = run(pool_of(tables, target))
    truth = target[:, : 30 if target.shape[1] == 30 else 3].sum(axis=1)
    assert np.mean((selection.model.predict(target) - truth) ** 2) < tolerance
    assert selection.sources["weight"].sum() == pytest.approx(1)
    assert np.isfinite(selection.sources.select_dtypes("number")).all(axis=None)
    assert 0 < selection.mse_interval[0] < selection.expected_mse < selection.mse_interval[1]


@pytest.mark.parametrize("label", [0.0, 0.1, 1e9])
def test_a_constant_label_is_predicted(label):
    tables, target = draw()
    selection = run(pool_of([(X, np.full(len(X), label)) for X, _ in tables], target))
    assert selection.model.predict(target) == pytest.approx(label)


def test_the_interval_covers_under_pure_covariate_shift():
    covered = []
    for seed in range(40):
        tables, target = draw(seed, sources=4)
        selection = run(pool_of(tables, target))
        y = target.sum(axis=1) + np.random.default_rng([1, seed]).normal(0, 0.5, len(target))
        low, high = selection.mse_interval
        covered.append(low <= np.mean((y - selection.model.predict(target)) ** 2) <= high)
        assert high < 1.8 * low
    assert np.mean(covered) >= 0.8
    assert "pure covariate shift" in selection.notes[0]


@pytest.mark.parametrize("model", ["boosted", DecisionTreeRegressor(max_depth=4, random_state=0)])
def test_other_models_learn_the_curve_and_get_their_own_interval(model):
    tables, target = draw()
    pool = pool_of([(X, y + 2 * np.abs(X[:, 0])) for X, y in tables], target)
    truth = target.sum(axis=1) + 2 * np.abs(target[:, 0])
    flexible, linear = run(pool, model), run(pool)
    assert np.mean((flexible.model.predict(target) - truth) ** 2) < 0.2
    assert flexible.mse_interval[1] < linear.mse_interval[0]


def test_a_source_whose_distance_fails_is_rejected_and_ranked_last():
    tables, target = draw()
    tables[2] = tables[2][0][:99], tables[2][1][:99]
    failing = DISTANCES | {"own": lambda source, target: np.nan if len(source) == 99 else 1.0}
    table = paper.diagnose(pool_of(tables, target), Settings(), distances=failing).sources
    assert table.loc["s2", ["own", "kept"]].tolist() == [np.inf, False]
    assert table.loc["s2", "rank"] == table["rank"].max()
    assert "could not be computed" in table.loc["s2", "reason"]


def test_the_gate_and_the_optimiser_can_be_replaced():
    def stay(objective, start, steps):
        return simplex.descend(objective, start, steps=0)

    pool, settings = pool_of(*draw()), Settings()
    diagnosis = paper.diagnose(pool, settings, gate=lambda scores, *_: np.arange(len(scores)) < 2)
    mixture = paper.mix(pool, diagnosis, settings, optimiser=stay)
    selection = paper.fit(pool, diagnosis, mixture, settings)
    assert (selection.iterates > 0).tolist() == [[True, True, False, False, False]]
    assert any("still moving" in note for note in selection.notes)


@pytest.mark.parametrize(
    "values",
    [{"alpha": 1}, {"ridge_penalty": 0.0}, {"steps": "9"}, {"ess_weight": np.inf}, {"ratio": "x"}],
)
def test_bad_settings_are_refused(values):
    with pytest.raises(ValidationError):
        PaperSettings(**values)
