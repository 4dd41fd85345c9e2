"""The target's own rows are never trained on, and rows that only look like them are."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import SourceSelectionRegressor, index
from tests.inputs import made

pytestmark = pytest.mark.parametrize("seed", [0, 1, 2])


def scattered(sources, copy):
    return {
        name: pd.concat([t, copy[k :: len(sources)]]) for k, (name, t) in enumerate(sources.items())
    }


PLACES = {
    "less a row": lambda sources, copy: sources | {"t": copy[1:]},
    "a shuffled half": lambda sources, copy: sources | {"t": copy.sample(frac=0.5, random_state=0)},
    "single precision": lambda sources, copy: sources | {"t": copy.astype("float32")},
    "twice": lambda sources, copy: sources | {"t": copy, "u": copy[::-1].assign(extra=1)},
    "less a column": lambda sources, copy: sources | {"t": copy.drop(columns="c")},
    "appended": lambda sources, copy: sources | {"s3": pd.concat([sources["s3"], copy])},
    "three rows": lambda sources, copy: sources | {"s3": pd.concat([sources["s3"], copy[:3]])},
    "scattered": scattered,
    "in every snapshot": lambda sources, copy: {
        k: pd.concat([t, copy]) for k, t in sources.items()
    },
    "doubled": lambda sources, copy: sources | {"t": pd.concat([copy, copy])},
}


def wider(seed, **options):
    sources, target = made.tables(seed, **options)
    rng = np.random.default_rng(seed)
    *tables, target = (t.assign(z=rng.normal(size=len(t))) for t in [*sources.values(), target])
    return dict(zip(sources, tables, strict=True)), target


@pytest.mark.parametrize("place", PLACES)
def test_its_labels_change_nothing(place, seed):
    sources, target = wider(seed)
    fitted = made.fit(PLACES[place](sources, target.assign(y=target.y + 3)), target)
    np.testing.assert_allclose(
        fitted.predictions_, made.fit(sources, target).predictions_, atol=1e-9
    )
    assert fitted.sources_.reason.str.contains("target's own").any()
    assert not fitted.sources_.unlabelled.any()


def test_in_fit_and_under_the_papers_method(seed):
    sources, target = wider(seed)
    rows, X = pd.concat(scattered(sources, target)), target.drop(columns="y")
    fitted = SourceSelectionRegressor("paper").fit(rows[X.columns], rows.y, rows.index.codes[0], X)
    assert fitted.sources_.reason.str.contains("3[34] of its rows are the target's own").all()


def test_rows_that_no_sample_holds(seed, tmp_path):
    sources, target = wider(seed, count=2, rows=15_000)

    def predictions(shift):
        hiding = pd.concat([sources["s1"], target[:2].assign(y=target.y + shift)])
        folder = made.saved(tmp_path / f"all{shift}", sources | {"s1": hiding})
        index(folder, "y", tmp_path / f"catalog{shift}")
        fitted = made.fit(tmp_path / f"catalog{shift}", target[:50])
        assert fitted.sources_.reason["s1"].startswith("2 of its rows")
        return fitted.predictions_

    np.testing.assert_allclose(predictions(0), predictions(1), atol=1e-9)


def coarse(seed, values):
    sources, target = made.tables(seed, lambda rng, k, n: (rng.integers(values, size=n), 0))
    return {k: t.assign(x=t.x.round()) for k, t in sources.items()}, target.assign(
        x=target.x.round()
    )


@pytest.mark.parametrize("values", [2, 30, 300, 3000])
def test_rows_that_are_equal_by_chance_stay_and_a_copy_among_them_goes(values, seed):
    sources, target = coarse(seed, values)
    assert not made.fit(sources, target).sources_.reason.str.contains("target").any()
    table = made.fit(sources | {"t": target[1:]}, target).sources_
    assert table.weight["t"] == 0
    assert (table.ess * table.discount).drop("t").min() > 190


@pytest.mark.parametrize("label", [lambda y: y, lambda y: 1.0 * (y > 0)])
@pytest.mark.parametrize("on_grid", [2, 6])
def test_sources_that_share_a_grid_stay(on_grid, label, seed):
    sources, target = made.tables(seed)
    rng = np.random.default_rng(seed)
    for k in range(on_grid):
        sources[f"s{k}"] = target.assign(y=2 * target.x + rng.normal(0, 3, len(target)))
    fitted = made.fit({k: t.assign(y=label(t.y)) for k, t in sources.items()}, target)
    assert not fitted.sources_.reason.str.contains("target's own").any()


def test_a_lone_source_on_the_grid_stays_with_a_note(seed):
    _, target = made.tables(seed)
    assert made.noted(made.fit({"only": target}, target), "labelled copy")


def test_rows_that_are_equal_by_chance_stay_though_a_tariff_makes_their_labels_equal(seed):
    sources, target = made.tables(seed, lambda rng, k, n: (rng.integers(3000, size=n), 0))
    *sources, target = (t.assign(x=t.x > 0, y=t.c / 7) for t in [*sources.values(), target])
    assert not made.fit(sources, target).sources_.reason.str.contains("target").any()


def test_an_exact_and_a_rounded_copy_pass_for_a_grid_with_a_note(seed):
    sources, target = wider(seed)
    copies = {"t": target, "u": target.round({"y": 1})}
    assert made.noted(made.fit(sources | copies, target), "labelled copy")
