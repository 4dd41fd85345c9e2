import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import RidgeCV

from sourcewise import InputError, SourceSelectionRegressor, load


def over_pooling(case, **settings):
    X, y, _, target, labels = case.tables()
    pooled = RidgeCV(np.logspace(-3, 3, 7)).fit(X, y).predict(target)
    return case.fit(**settings).mse / np.mean((pooled - labels) ** 2)


@pytest.mark.parametrize("rows", [40, 300])
@pytest.mark.parametrize("sources", [1, 2, 3, 12])
@pytest.mark.parametrize(("model", "cost"), [("ridge", 8), ("auto", 12)])
def test_where_pooling_is_right_little_is_lost(world, sources, rows, model, cost):
    cases = (world(sources, rows=rows, seed=seed) for seed in range(8))
    assert (
        np.mean([over_pooling(case, model=model) for case in cases])
        < 1 + cost / (sources * rows) + 0.01
    )


def test_slopes_that_drift_with_the_features_are_followed(world):
    case = world(20)
    places = np.linspace(-2, 2, 20)
    laws = [lambda X, p=p: X[:, 0] + p * X[:, 1] + p for p in [*places, 1.5]]
    case.centres, case.laws = [np.array([0, 0, 0, p]) for p in places], laws[:-1]
    case.target, case.truth = np.array([0, 0, 0, 1.5]), laws[-1]
    fitted = case.fit()
    assert over_pooling(case) < 0.1
    assert abs(places[fitted.sources_.weight.idxmax()] - 1.5) < 0.6
    assert fitted.sources_.weight.sum() == pytest.approx(1)


def wave(X):
    return np.sin(X[:, :2].sum(axis=1)) + np.cos(X[:, 0] - X[:, 1])


def checks(X):
    return 2.0 * ((X[:, 0] > 0.5) ^ (X[:, 1] > -0.3))


@pytest.mark.parametrize("model", ["auto", "boosted", ExtraTreesRegressor(20, min_samples_leaf=3)])
@pytest.mark.parametrize("sources", [1, 6])
def test_flexible_models_learn_what_ridge_cannot(world, model, sources):
    case = world(sources, law=checks, rows=3000 // sources)
    fitted = case.fit(model=model)
    assert fitted.mse < 0.7 * case.fit(model="ridge").mse
    assert fitted.mse_interval_[0] < fitted.mse < fitted.mse_interval_[1]
    assert fitted.mse == case.fit(model=model).mse


def test_a_boosted_model_is_saved_as_text_and_predicts_the_same(world, tmp_path):
    case = world(4, law=checks)
    fitted, target = case.fit(model="boosted"), case.tables()[3]
    fitted.save(tmp_path / "model.json")
    assert (load(tmp_path / "model.json").predict(target) == fitted.predict(target)).all()


def test_a_useless_regressor_does_no_harm_and_cannot_be_saved(world, tmp_path):
    fitted = world().fit(model=DummyRegressor())
    assert fitted.mse < 1.15 * 0.3**2
    with pytest.raises(InputError):
        fitted.save(tmp_path / "model.json")


@pytest.mark.parametrize("model", ["auto", "ridge", "boosted"])
@pytest.mark.parametrize("level", [0.0, 7.0])
def test_a_constant_label_is_predicted(world, model, level):
    fitted = world(law=lambda X: np.full(len(X), level), noise=0.0).fit(model=model)
    assert fitted.mse < 1e-18
    assert fitted.sources_.kept.all()


@pytest.mark.parametrize("model", ["auto", "ridge", "boosted"])
def test_the_label_unit_changes_nothing(world, model):
    X, y, groups, target, _ = world(law=wave).tables()
    first, second = (
        SourceSelectionRegressor(model=model).fit(X, labels, groups=groups, X_target=target)
        for labels in (y, 1e-6 * y + 1)
    )
    assert (second.predict(target) - 1) * 1e6 == pytest.approx(first.predict(target), abs=1e-4)
    assert np.array(second.mse_interval_) * 1e12 == pytest.approx(first.mse_interval_, rel=1e-3)


def test_the_interval_covers_most_targets_when_errors_are_skewed(world):
    covered = []
    for seed in range(60):
        offsets = np.random.default_rng(seed).normal(0, 0.3, 13)
        case = world(seed=seed, rows=150)
        *case.laws, case.truth = [lambda X, o=o, law=case.truth: law(X) + o for o in offsets]
        fitted = case.fit(model="ridge")
        low, high = fitted.mse_interval_
        covered.append(low <= fitted.mse <= high)
        assert high / low < 100
    assert np.mean(covered) >= 0.75


@pytest.mark.parametrize(("sources", "enough"), [(1, False), (2, False), (8, False), (9, True)])
def test_too_few_sources_for_the_interval_is_said(world, sources, enough):
    fitted = world(sources).fit()
    assert fitted.held["enough sources"] == enough
    assert any("too few to promise" in note for note in fitted.notes_) != enough


@pytest.mark.parametrize("sources", [1, 2, 12])
@pytest.mark.parametrize(("target", "inside"), [(0.0, True), (3.0, False)])
def test_a_target_outside_the_sources_is_said(world, sources, target, inside):
    fitted = world(sources, spread=0.3 * (sources > 1), target=target).fit()
    assert fitted.held["target like the sources"] == inside
    assert any("outside the sources" in note for note in fitted.notes_) != inside


@pytest.mark.parametrize("per_source", [False, True])
def test_noise_in_a_far_feature_is_not_extrapolated(world, per_source):
    X, y, groups, target, labels = world().tables()
    X["zip"] = 10_000 + (groups if per_source else np.random.default_rng(0).normal(size=len(X)))
    target["zip"] = 90_000.0 + np.arange(len(target)) % 2
    target["a"] += 20
    fitted = SourceSelectionRegressor().fit(X, y, groups=groups, X_target=target)
    assert np.mean((fitted.predict(target) - labels - 40) ** 2) < 2
    assert any("in zip, where the model ignores" in note for note in fitted.notes_)
    assert any("in a, where the model extrapolates" in note for note in fitted.notes_)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_odd_pools_give_finite_answers(seed):
    rng = np.random.default_rng(seed)
    sizes, spread = rng.choice([5, 10, 50], rng.choice([1, 2, 3, 12])), rng.choice([0, 3, 100])
    tables = [rng.normal(rng.normal(0, spread, 8), 1, (rows, 8)) for rows in [*sizes, 2]]
    *sources, target = (np.c_[X[:, :6], np.exp(X[:, 6:].clip(-30, 30))] for X in tables)
    X, groups = np.concatenate(sources), np.repeat(np.arange(len(sizes)), sizes)
    y = X @ rng.normal(size=8) + rng.normal(0, rng.choice([0, 1]), len(X))
    fitted = SourceSelectionRegressor().fit(X, y, groups=groups, X_target=target)
    assert np.isfinite(fitted.predict(target)).all()
    assert 0 < fitted.mse_interval_[0] <= fitted.mse_interval_[1] < np.inf
