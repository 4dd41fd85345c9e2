import numpy as np
import pytest

from sourcewise import SourceSelectionRegressor


def shuffled(law):
    return lambda X: np.random.default_rng(0).permutation(law(X))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda law: lambda X: 2.2 * law(X), "labels run 2.2 times the others'"),
        (lambda law: lambda X: law(X) + 2, "above the others'"),
        (lambda law: lambda X: 20 - law(X), "opposite"),
        (shuffled, "unrelated to the features"),
        (lambda law: lambda X: law(X) - 8 * (np.arange(len(X)) % 7 == 0), "as noisy"),
    ],
)
def test_spoiled_labels_are_rejected_with_their_cause(world, damage, words):
    case = world()
    case.laws[3] = damage(case.truth)
    fitted = case.fit()
    assert list(fitted.sources_.index[~fitted.sources_.kept]) == [3]
    assert words in fitted.sources_.reason[3]
    assert fitted.sources_.weight[3] == 0
    assert fitted.mse < 1.15 * case.noise**2


@pytest.mark.parametrize(
    ("factor", "words"), [(1e-3, "0.001 times"), (1000, "1000 times"), (1e9, "1000000000 times")]
)
def test_a_label_unit_is_measured(world, factor, words):
    X, y, groups, target, _ = world().tables()
    y[groups == 5] *= factor
    fitted = SourceSelectionRegressor().fit(X, y, groups=groups, X_target=target)
    assert words in fitted.sources_.reason[5]


@pytest.mark.parametrize("factor", [2.54, 1e6, 1e12])
def test_a_feature_in_another_unit_is_named_and_does_no_harm(world, factor):
    X, y, groups, target, labels = world().tables()
    X.loc[groups == 5, "a"] *= factor
    fitted = SourceSelectionRegressor().fit(X, y, groups=groups, X_target=target)
    assert fitted.sources_.reason[5].startswith("a runs")
    assert fitted.sources_.kept.sum() == 11
    assert np.mean((fitted.predict(target) - labels) ** 2) < 1.15 * 0.3**2


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("noise", [0.0, 0.3, 5.0])
def test_sound_sources_all_pass(world, seed, noise):
    assert world(seed=seed, spread=1.0, noise=noise).fit().sources_.kept.all()


def changed(X):
    return 14 + X @ [-1.0, 1.0, 0.5, 2.0]


def with_regime(world, members, centre, seed=0):
    case = world(sources=16, seed=seed, truth=changed, target=centre)
    for k in range(members):
        case.centres[k], case.laws[k] = case.centres[k] / 2 + centre, changed
    return case


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("members", "centre"), [(1, 1.5), (2, 1.0), (3, 0.6), (5, 1.0), (7, 1.0)])
def test_a_minority_that_is_like_the_target_is_followed(world, members, centre, seed):
    fitted = with_regime(world, members, centre, seed).fit()
    assert fitted.sources_.kept[:members].all()
    assert fitted.mse < 1.3 * 0.3**2


def test_the_same_minority_is_rejected_when_the_target_is_like_the_majority(world):
    case = with_regime(world, 3, 1.0)
    case.target, case.truth = 0.0, case.laws[-1]
    fitted = case.fit()
    assert not fitted.sources_.kept[:3].any()
    assert fitted.mse < 1.15 * 0.3**2


def test_a_spoiled_source_within_the_new_regime_is_still_rejected(world):
    case = with_regime(world, 4, 1.0)
    case.laws[0] = lambda X: 2.2 * changed(X)
    fitted = case.fit()
    assert list(fitted.sources_.kept[:4]) == [False, True, True, True]
    assert fitted.mse < 1.3 * 0.3**2


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("members", [1, 3])
def test_trust_says_what_the_features_cannot(world, members, seed):
    case = world(spread=0.0, truth=changed, seed=seed)
    case.laws[:members] = [changed] * members
    assert not case.fit().sources_.kept[:members].any()
    fitted = case.fit(trust=[0])
    assert fitted.sources_.kept[:members].all()
    assert fitted.mse < 1.3 * 0.3**2


def test_a_trusted_source_far_from_the_target_is_kept_but_not_followed(world):
    case = world()
    case.centres[0], case.laws[0] = 2.0, changed
    fitted = case.fit(trust=[0])
    assert fitted.sources_.kept[0]
    assert fitted.sources_.reason[0].startswith("trusted")
    assert fitted.mse < 1.3 * 0.3**2


def test_sources_are_not_blamed_for_a_category_that_the_others_lack(world):
    X, y, groups, target, labels = world().tables()
    kinds = np.array(["flat", "house", "loft"])
    X["kind"], target["kind"] = kinds[groups % 3], kinds[np.arange(len(target)) % 3]
    fitted = SourceSelectionRegressor()
    fitted.fit(X, y + 5 * (X.kind == "house"), groups=groups, X_target=target)
    assert fitted.sources_.kept.all()
    errors = fitted.predict(target) - labels - 5 * (target.kind == "house")
    assert np.mean(errors**2) < 1.2 * 0.3**2


def test_wild_labels_in_every_source_are_pointed_out(world):
    X, y, groups, target, _ = world().tables()
    y[::150] *= 100
    fitted = SourceSelectionRegressor().fit(X, y, groups=groups, X_target=target)
    assert any("mistyped labels" in note for note in fitted.notes_)
    assert world().fit().held["no wild labels"]


@pytest.mark.parametrize("members", [1, 2])
def test_spoiled_sources_that_are_nearest_by_chance_are_not_a_regime(world, members):
    case = world(sources=16, spread=1.5)
    for k in range(members):
        case.centres[k], case.laws[k] = np.zeros(4), changed
    case.centres[members] = np.full(4, 0.5)
    assert not case.fit().sources_.kept[:members].any()


def test_a_cause_is_named_only_for_a_source_far_past_the_others(world):
    case, offsets = world(16), np.random.default_rng(0).normal(0, 0.5, 16)
    offsets[3] = 3
    case.laws = [lambda X, offset=offset: case.truth(X) + offset for offset in offsets]
    assert (
        case.fit(model="ridge").sources_.reason[3].endswith("for like rows; the cause is not clear")
    )
    case.laws[3] = lambda X: case.truth(X) + 30
    assert case.fit(model="ridge").sources_.reason[3].endswith("check their zero")


def test_dear_sources_pass_where_effects_multiply(world):
    case, factors = world(30, noise=0.0), np.random.default_rng(1).normal(0, 0.5, 30)
    case.laws = [lambda X, f=f: np.exp(f + X[:, 0] / 2 + X[:, 1] * X[:, 2] / 8) for f in factors]
    assert case.fit(model="ridge").sources_.kept.all()
