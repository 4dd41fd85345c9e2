"""A stand-in is predicted without its own labels."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from sourcewise import select
from sourcewise.auto.backtest import Backtest
from sourcewise.auto.blend import SPREAD, nested
from sourcewise.auto.learners.course import Course
from sourcewise.auto.learners.link import Link
from sourcewise.auto.parts import parts_of
from sourcewise.auto.training import train
from sourcewise.core.shared import ALONE
from theory.audits.cases import audit, generators
from theory.patching import watched, wrapped


def shops(rng, count=7, rows=70, features=10):
    """There are more products of features than the curves can take. `truth` is y less its noise."""
    shop = np.repeat(np.arange(count), rows)
    X = rng.normal(rng.normal(0, 0.3, (count, features))[shop])
    table = pd.DataFrame(X).add_prefix("x").assign(shop=[f"shop {k}" for k in shop])
    table["truth"] = X[:, 0] + X[:, 1] * X[:, 2] / 2 + rng.normal(0, 0.2, count)[shop]
    return table.assign(y=table["truth"] + rng.normal(size=len(X)))


def training(sources, target, **options):
    """What `select` trained on, and what came of it."""
    with watched("auto.training:train") as calls:
        select(sources, target, "y", group="shop", ignore=["truth"], **options)
    return calls[0]


def ten_rounds(_, boosters, *rest):
    for booster in 10 * boosters:
        booster.update()
    return [partial(booster.predict, num_threads=1) for booster in boosters], 10


@audit(1, rng=generators)
def test_own_labels_change_no_fit(rng):
    """Given the gate, the link and the rounds, its labels move others' predictions, not its own."""
    table = shops(rng)
    dated, new = table.assign(day=rng.integers(0, 100, len(table))), table["shop"] == "shop 0"
    cases = {
        "a new source": (table[~new], table[new]),
        "a later source": (dated[~new], dated[new].eval("day = day + 100")),
        "known groups": (table.iloc[::2], table.iloc[1::2]),
        "one source": (table[~new].assign(shop="all"), table[new]),
    }
    for case, tables in cases.items():
        with (
            wrapped("auto.learners.link:Link.fit", lambda *_: Link()),
            wrapped("auto.learners.rounds:grown", ten_rounds),
        ):
            (panel, splits, _, _, recipe, _, seed), before = training(*tables)
            k = rng.integers(len(splits.scored))
            y = panel.y.copy()
            y[splits.scored[k]] += rng.normal(5, 3, len(splits.scored[k]))
            panel = replace(panel, y=y)
            courses = 2 * (Course.of(panel, splits),)
            after = train(panel, splits, parts_of(panel, splits), courses, recipe, ALONE, seed)
        moved = np.abs(after.backtest.predictions - before.backtest.predictions)
        assert moved[before.backtest.stand_in == k].max() < 1e-9, case
        assert splits.time is not None or moved.max(axis=0).min() > 0.01, case


@audit(10, rng=generators)
def test_own_labels_choose_no_blend(rng):
    """Given the fits' predictions, its labels and its family's do not change the blend it gets."""
    stand_in, families = np.repeat(np.arange(6), 20), np.array([0, 0, 1, 2, 3, 4])
    y = rng.normal(size=len(stand_in))
    predictions = y[:, None] + rng.normal(0, [0.5, 1, 1.5], (len(y), 3))
    own, prior = families[stand_in] == 0, np.full(3, 1 / 3)
    before, after = (
        nested(Backtest(3 * [""], predictions, each, stand_in, families, np.ones(6)), prior, SPREAD)
        for each in (y, np.where(own, predictions[:, 2], y))
    )
    assert_allclose(after[own], before[own], atol=1e-8)
    assert np.abs(after - before).max() > 0.01


def following(rng, model, runs, table):
    """How far held-out predictions follow their own rows' noise, which flatters the MSE twice."""
    slopes = []
    for _ in range(runs):
        rows = table(rng)
        new = rows["shop"] == "shop 0"
        _, trained = training(rows[~new], rows[new], model=model)
        y = trained.backtest.y
        truth = rows.set_index("y")["truth"][y].to_numpy()
        slopes.append(np.mean((y - truth) * (trained.held_out - truth)))
    return np.mean(slopes)


@audit(1, rng=generators)
def test_nothing_flatters_the_backtest(rng):
    """With nothing held fixed, on wide tables or many levels, no prediction follows its noise."""

    def many_levels(rng):
        table = shops(rng, 9, 200, 3)
        return table.assign(item=rng.choice([f"item {k}" for k in range(300)], len(table)))

    wide = partial(shops, count=9, rows=100, features=30)
    assert following(rng, "ridge", 16, wide) < 0.017
    assert following(rng, "boosted", 4, many_levels) < 0.017
