"""`select_many`."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, select, select_many
from sourcewise.auto.learners import rival, trees
from sourcewise.sketch.scan import Reader
from tests.core import data

SOURCES = {f"s{k}": data.messy(k, 100) for k in range(8)}
PLAIN = data.messy(21, 60).drop(columns="y")
TARGETS = {
    "plain": PLAIN,
    "alike": data.messy(24, 60),
    "blanks": PLAIN.assign(a=PLAIN.a.mask(PLAIN.b > 0)),
    "a few blanks": pd.concat([PLAIN, PLAIN[:1].assign(a=np.nan)]),
    "fewer columns": PLAIN.drop(columns="kind"),
    "other spelling": PLAIN.rename(columns=str.upper),
    "far": PLAIN.assign(a=PLAIN.a + 6),
    "later": PLAIN.assign(day=PLAIN.day + pd.Timedelta(1000, "D")),
    "coded": PLAIN.assign(b=PLAIN.b.mask(PLAIN.a > 1, -999)),
    "a source's rows": SOURCES["s1"][:50],
    7: SOURCES["s2"],
    "plain again": PLAIN.copy(),
}


def assert_as_alone(sources, targets, **options):
    fits = select_many(sources, targets, "y", **options)
    assert list(fits) == list(targets)
    for name, target in targets.items():
        alone = select(sources, target, "y", **options)
        data.assert_same(fits[name], alone)
        assert fits[name].result_.to_json() == alone.result_.to_json(), name


@pytest.mark.parametrize("options", [{}, {"model": "ridge", "shortlist": 5}, {"method": "paper"}])
def test_each_target_gets_what_it_would_get_alone(options):
    assert_as_alone(SOURCES, TARGETS, **options)


def test_known_groups_and_new_ones_get_what_they_would_get_alone():
    table = pd.concat(rows.assign(site=name) for name, rows in SOURCES.items())
    targets = {name: PLAIN.assign(site=name) for name in ("s1", "new", "s2")} | {"none": PLAIN}
    assert_as_alone(table, targets, group="site")


def test_like_targets_share_the_reading_and_the_trees(tmp_path, monkeypatch):
    calls = []

    def count(owner, name):
        work = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or work(*given))

    count(trees.BoostedTrees, "backtest"), count(rival, "pooled_trees"), count(Reader, "tables")
    targets = {k: data.table(100 + k, shift=[0, 0, 0]) for k in range(4)}
    fits = select_many(data.write(tmp_path, data.archive()), targets, "y")
    assert sorted(calls) == ["backtest"] * 3 + ["pooled_trees"] + ["tables"] * 6
    assert all(data.error(fits[k], targets[k]) < 0.01 for k in targets)


def test_a_folder_names_its_targets_and_a_refusal_names_its_target(tmp_path):
    folder = data.write(tmp_path, {"north": data.target(), "south": data.target(30)})
    fits = select_many(iter(data.archive().values()), folder, "y", ignore=iter("c"), model="ridge")
    assert {name: len(each.predictions_) for name, each in fits.items()} == {
        "north": 80,
        "south": 30,
    }
    assert all("c" in each.result_.dropped for each in fits.values())
    with pytest.raises(InputError, match=r"target 'empty'.*no rows"):
        select_many(data.archive(), {"empty": data.target(0)}, "y")
    with pytest.raises(InputError, match="no targets"):
        select_many(data.archive(), {}, "y")
