"""Labels of two classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import sourcewise
from sourcewise import InputError, SourceSelectionClassifier, load, select
from sourcewise.cli import terminal
from tests.core import data


def chance(table):
    return 1 / (1 + np.exp(1 - 3 * table.a + table.b))


def ward(seed, rows=150):
    table = data.table(seed, rows)
    return table.assign(y=(np.random.default_rng(seed).random(rows) < chance(table)) * 1)


WARDS = {f"w{k}": ward(k) for k in range(8)} | {
    "calm": ward(8).query("y == 0"),
    "grim": ward(9).query("y == 1"),
}
NEW = ward(99, 2000)


def spelled(first, second, tables=WARDS):
    return {k: t.assign(y=[(first, second)[y] for y in t.y]) for k, t in tables.items()}


def ridge(sources, **options):
    return select(sources, NEW[:100], "y", model="ridge", **options)


@pytest.mark.parametrize(
    "classes",
    [("alive", "Dead"), ("F", "M"), ("no", "fraud"), ("none", "mild"), ("No", "Yes"),
     (False, True), (1, 2), (-1, 1), ("否", "是"), ("<=50K", ">50K"), ("class 1", "class 2"),
     ("-", "+"), ("not fraud", "fraud")],
)  # fmt: skip
def test_any_spelling_gives_the_same_probabilities(classes, tmp_path):
    expected, sources = ridge(WARDS), spelled(*classes)
    one = pd.concat(table.assign(ward=name) for name, table in sources.items())
    sourcewise.index(data.write(tmp_path / "files", sources), "y", tmp_path / "catalog")
    for fitted in (
        ridge(sources),
        ridge(one.astype({"y": "category"}) if isinstance(classes[0], str) else one, group="ward"),
        ridge(tmp_path / "files"),
        ridge(tmp_path / "catalog"),
    ):
        np.testing.assert_allclose(fitted.predictions_, expected.predictions_, rtol=1e-6)
        assert len(fitted.classes_) == 2
    few = spelled(*classes, {0: NEW[:20]})[0]
    assert fitted.result_.evaluate(few).mse == pytest.approx(
        expected.result_.evaluate(NEW[:20]).mse
    )
    assert fitted.score(few, few.y) == pytest.approx(expected.score(NEW[:20], NEW.y[:20]), rel=1e-5)
    np.testing.assert_array_equal(fitted.predict_proba(few)[:, 1], fitted.predict(few))
    better = expected.update(NEW[:20]).predict(NEW)
    for updated in (fitted.update(few), fitted.update(few, few.y)):
        np.testing.assert_allclose(updated.predict(NEW), better, rtol=1e-5)


def test_case_blanks_and_missing_words_make_no_class():
    sources = spelled("alive", "dead")
    sources["w0"]["y"] = [" DEAD ", "Alive", None, "N/A", "unknown"] * 30
    fitted = ridge(sources)
    assert list(fitted.classes_) == ["alive", "dead"]
    assert fitted.sources_.unlabelled["w0"] == 90
    told = terminal.selection(fitted.result_, None)
    assert "the probability that y is dead" in told
    assert "Brier score" in told
    assert "RMSE" not in told


def test_two_amounts_stay_amounts_unless_they_are_declared():
    assert ridge(spelled(10, 20)).predictions_.min() >= 10
    fitted = ridge(spelled(9, 10), categorical=["y"])
    np.testing.assert_allclose(fitted.predictions_, ridge(WARDS).predictions_, rtol=1e-6)


@pytest.mark.parametrize(
    "words",
    [["low", "mid", "high"], ["yes", "no", "maybe"], ["none", "mild", "bad"], list("abcdefghij")],
)
def test_more_classes_are_refused(words):
    sources = {k: t.assign(y=np.resize(words, len(t))) for k, t in WARDS.items()}
    with pytest.raises(InputError, match=f"has {len(words)} classes"):
        ridge(sources)
    X, y, groups = data.stacked(sources)
    with pytest.raises(InputError, match=f"has {len(words)} classes"):
        SourceSelectionClassifier().fit(X, y, groups)


def test_a_third_class_is_refused_later_too():
    fitted = ridge(spelled("alive", "dead"))
    for use in (fitted.update, fitted.result_.evaluate):
        with pytest.raises(InputError, match="'lost', where the classes are 'alive' and 'dead'"):
            use(NEW[:2].assign(y=["dead", "lost"]))


def test_the_probabilities_are_calibrated_and_never_certain():
    fitted = select({k: ward(k, 400) for k in range(10)}, NEW, "y")
    made = pd.Series(fitted.predictions_)
    bins = pd.qcut(made, 8)
    assert (made - chance(NEW)).groupby(bins).mean().abs().max() < 0.04
    assert log_loss(NEW.y, made) < 1.05 * log_loss(NEW.y, chance(NEW))
    after = fitted.update(NEW[:30].assign(y=0)).predict(NEW)
    assert 0 < after.min() < made.max() < 1


@pytest.mark.parametrize("classes", [("stays", "went"), (3, 7), (False, True)])
@pytest.mark.parametrize("method", ["auto", "paper"])
def test_the_classifier_keeps_its_classes(classes, method, tmp_path):
    X, y, groups = data.stacked(spelled(*classes))
    fitted = SourceSelectionClassifier(method).fit(X, y.astype(object).mask(X.c > 2), groups, NEW)
    fitted.save(tmp_path / "model.json")
    new = spelled(*classes, {0: NEW})[0]
    for model in (fitted, load(tmp_path)):
        assert model.classes_.tolist() == list(classes)
        assert model.score(new, new.y) > 0.8
        chances = model.predict_proba(new)
        assert 0 <= chances.min() <= chances.max() <= 1
        assert model.result_.evaluate(new).mse == pytest.approx(
            np.mean((chances[:, 1] - NEW.y) ** 2)
        )


def test_the_classifier_learns_from_labels():
    X, y, groups = data.stacked(spelled("stays", "went"))
    fitted = SourceSelectionClassifier().fit(X, y, groups, NEW)
    better = fitted.update(NEW[:40], ["went"] * 40)
    assert better.predict_proba(NEW)[:, 1].mean() > fitted.predict_proba(NEW)[:, 1].mean() + 0.05
    with pytest.raises(InputError, match="'lost'"):
        fitted.update(NEW[:1], ["lost"])
