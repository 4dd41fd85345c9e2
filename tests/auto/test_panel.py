"""Which rows are read, which stand in for the target, and what is made of their errors."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sourcewise import select
from sourcewise.auto import findings, method, panel
from sourcewise.auto.blanks import unseen_margin
from sourcewise.auto.cells import Category, Cells, Layout
from sourcewise.auto.groups import own_history
from sourcewise.auto.recipe import Recipe
from sourcewise.auto.splits import Splits
from sourcewise.core.pool import Pool
from sourcewise.core.rows import Rows, Text
from sourcewise.core.settings import Settings
from sourcewise.run.pipeline import pool_of
from theory.patching import watched


@pytest.mark.parametrize(("budget", "most"), [(2, 1), (12, 4), (65, 30), (90, 55)])
def test_small_tables_leave_their_share_to_the_others(budget, most):
    assert panel.fair_share(np.array([100, 5, 30]), budget) == most


@pytest.mark.parametrize(("rows", "used"), [(1500, 1024), (2100, 2100)])
def test_ridge_reads_a_source_again_only_for_twice_its_sample(world, rows, used):
    with watched("auto.panel:gather") as calls:
        world(3, rows=rows).fit(model="ridge")
    assert np.bincount(calls[0][1].source).tolist() == 3 * [used]


@pytest.mark.parametrize(
    ("names", "asked", "own"),
    [
        (["store 7", "store 8", "store 9"], [8], [False, True, False]),
        (["store 7", "store 8", "south"], [8], 3 * [False]),
        (["north", "east", "south"], [8], 3 * [False]),
        (["north", "east", "south"], [8, 9], [False, True, True]),
    ],
)
def test_a_number_is_a_group_if_the_names_or_several_values_say_so(names, asked, own):
    def rows(values):
        return Rows(("store",), np.array([values, values], float), {})

    sources = [
        SimpleNamespace(name=name, family=name, sample=rows([7 + k] * 3))
        for k, name in enumerate(names)
    ]
    pool = Pool([], sources, SimpleNamespace(whole=rows(asked)), numbers={"store": "store"})
    assert own_history(pool).own.tolist() == own


@pytest.mark.parametrize(("later", "groups"), [(True, 1), (False, 6)])
def test_known_groups_stand_in_whole_if_the_target_is_later_and_else_in_slices(later, groups):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"shop": np.repeat(list("abcdef"), 100), "day": rng.random(600)})
    rows["y"] = rows["day"] + rng.normal(size=600)
    asked = rows["day"] > 0.8 if later else rng.random(600) > 0.8
    with watched("auto.splits:split") as calls:
        select(rows[~asked], rows[asked], "y", group="shop", model="ridge")
    (made,), splits = calls[0]
    assert [len(set(made.source[own])) for own in splits.scored] == 6 * [groups]


def test_a_large_panel_still_trains_its_best_trees(world, monkeypatch):
    monkeypatch.setattr(panel, "LARGE", 0)
    pool = pool_of(*world(4, rows=40).tables()[:4])

    def favour_the_last(products, importance, prior, spread):
        weights = prior * np.arange(1, len(prior) + 1) ** 0.1
        return weights / weights.sum()

    found = method.run(pool, Settings(), recipe=replace(Recipe(), combine=favour_the_last))
    assert [name for name in found.blend if "trees" in name] == ["relative trees"]
    assert found.sources["weight"].sum() == pytest.approx(1)


@pytest.mark.parametrize(("fold_rows", "factor"), [(10_000, 1), (100, 0.25**0.3)])
def test_rows_that_no_fold_had_lower_the_interval_s_lower_end(
    world, monkeypatch, fold_rows, factor
):
    monkeypatch.setattr(findings, "FOLD_ROWS", fold_rows)
    with watched("auto.interval:predict_mse") as calls:
        fitted = world(6, rows=100, law=lambda X: 5.0 * (X[:, 0] > 0)).fit(model="boosted")
    low, high = calls[0][1][1]
    assert fitted.mse_interval_ == pytest.approx((factor * low, high))


def test_a_new_level_may_differ_as_one_variance_from_another():
    """Hiding a level costs 2, and half the target's rows have one level that is new."""
    layout = Layout(numbers=[], categories=[Category(key="c", levels=[*"abcdefgh"], many=False)])
    cells = Cells(layout, np.empty((0, 4)), np.array([[0, 1, -1, -1]], np.int32))
    target = Rows((), np.zeros((1, 4)), {"c": Text(np.array([0, 0, 1, 1]), ("a", "new"))})
    errors = np.array([1.0, 1, 3, 3])
    margin = unseen_margin(SimpleNamespace(cells=cells), target, np.arange(4), errors)
    assert margin == pytest.approx(1 + 2 * 0.5 / errors.mean() * (stats.f(1, 7).ppf(0.95) - 1))


def test_stand_ins_share_curves_only_if_they_share_a_part_to_learn_from():
    parts = list(np.arange(4)[:, None])
    folds = [(None, np.array([0, 1])), (None, np.array([2, 3]))]
    allowed = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 1]], bool)
    splits = Splits(folds, None, None, False, parts, np.arange(4), allowed, None, None)
    assert [cohort.tolist() for cohort in splits.cohorts] == [[0, 1], [2], [3], [4]]
