"""`predict_interval`."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError
from sourcewise.auto.errors.ranks import LEVELS, allowed, calibrate, guaranteed, rank
from tests.labels.stores import covered, features, fitted, rare, store, updated

NEW = [store(seed) for seed in (100, 101)]


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9])
def test_rows_of_new_domains_are_covered_at_the_level(level):
    rows = pd.concat(store(seed, 20) for seed in range(100, 500))
    coverage = np.mean([covered(fitted(first=500 * k), rows, level) for k in range(30)])
    assert level - 0.02 < coverage < level + 0.05


@pytest.mark.parametrize(("sources", "level"), [(4, 0.6), (9, 0.9), (19, 0.9), (30, 0.5)])
def test_the_guarantee_holds_whichever_source_is_the_new_one(sources, level):
    rng = np.random.default_rng(sources)
    tables = [rng.normal(3 * k, 1, rng.integers(1, 50)) for k in range(sources + 1)]
    coverage = []
    for k, new in enumerate(tables):
        others = tables[:k] + tables[k + 1 :]
        source = np.repeat(np.arange(sources), list(map(len, others)))
        coverage.append(np.mean(new <= allowed(calibrate(np.concatenate(others), source), level)))
    assert guaranteed(level, sources) <= np.mean(coverage) + 1e-9 < level + 2 / sources


def test_a_long_source_has_no_more_say_than_a_short_one():
    scores = np.r_[np.zeros(1000), 1, 2, 3]
    assert allowed(calibrate(scores, scores.astype(int)), 0.5) == 2


def test_nineteen_sources_guarantee_ninety_percent():
    assert guaranteed(0.9, 18) < 0.9 == guaranteed(0.9, 19)


def test_a_higher_level_never_has_a_lower_rank():
    assert all((np.diff(rank(LEVELS, sources)) >= 0).all() for sources in range(1, 40))


@pytest.mark.parametrize(("sources", "says"), [(1, "guarantee nothing"), (4, "72%"), (24, None)])
def test_too_few_sources_for_the_guarantee_is_said(sources, says):
    model = fitted(sources)
    (check,) = (each for each in model.assumptions_ if each.name == "guaranteed row intervals")
    assert check.held == (says is None) == (check.detail not in model.notes_)
    assert says is None or says in check.detail


def test_a_level_beyond_the_guarantee_is_warned_of():
    with pytest.warns(UserWarning, match="too few to guarantee 99%"):
        fitted().predict_interval(features(NEW[0]), 0.99)


def test_easy_rows_get_narrow_intervals():
    table = NEW[0]
    model = updated(fitted(), table[:30])
    widths = np.diff(model.predict_interval(features(table)))[:, 0]
    assert widths[table.promotion == "on"].mean() > 1.3 * widths[table.promotion == "off"].mean()


def counts(table):
    return (table.y - 52).clip(lower=0).round()


@pytest.mark.parametrize(("label", "highest"), [(rare, 1), (counts, np.inf)])
def test_intervals_hold_the_prediction_and_stay_where_labels_can_be(label, highest):
    table, model = NEW[0].assign(y=label(NEW[0])), fitted(label=label)
    for each in (model, updated(model, table[:10])):
        (low, high), made = each.predict_interval(table).T, each.predict(table)
        assert ((low >= 0) & (low <= made) & (made <= high) & (high <= highest)).all()


def test_a_yes_or_no_is_covered_after_its_rate_has_changed():
    table = store(100, 1000).eval("y = 1.0 * (stock + price > 0.7)")
    assert covered(updated(fitted(label=rare), table[:200]), table[200:]) >= 0.9


def test_a_row_s_interval_is_the_same_alone():
    model, table = updated(fitted(), NEW[1][:10]), features(NEW[1])
    np.testing.assert_allclose(
        model.predict_interval(table[7:8]), model.predict_interval(table)[7:8]
    )


@pytest.mark.parametrize("level", [0, 1, 90, np.nan, "0.9", None])
def test_a_level_that_is_no_probability_is_refused(level):
    with pytest.raises(InputError, match="between 0 and 1"):
        fitted().predict_interval(features(NEW[0]), level)
