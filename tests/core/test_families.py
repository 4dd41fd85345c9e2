"""Copies and near copies share a family; unrelated tables never do."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import select
from sourcewise.run.pipeline import pool_of
from tests.core import data


def families(sources):
    pool = pool_of(*data.stacked(sources), None)
    return {source.name: source.family for source in pool.sources if source.family != source.name}


@pytest.mark.parametrize("rows", [6, 200, 5000])
def test_a_shuffled_copy_joins_its_original(rows):
    sources = data.archive(4, rows)
    sources["t"] = sources["s1"].sample(frac=1, random_state=0)
    assert families(sources) == {"t": "s1"}


@pytest.mark.parametrize("rows", [60, 1200, 60_000])
@pytest.mark.parametrize("label", [lambda y: y, np.sign], ids=["continuous", "two-valued"])
@pytest.mark.parametrize(("shared", "expected"), [(0.9, {"u": "t"}), (0.33, {})])
def test_only_exports_that_mostly_overlap_are_one_family(rows, label, shared, expected):
    whole = data.table(50, 2 * rows)
    sources = data.archive(3, 100) | {
        "t": whole[:rows],
        "u": whole[round(rows * (1 - shared)) :][:rows],
    }
    assert families({name: f.assign(y=label(f["y"])) for name, f in sources.items()}) == expected


@pytest.mark.parametrize("rows", [20, 100, 3000])
@pytest.mark.parametrize("values", [2, 6, 12])
def test_tables_of_few_values_are_not_related_by_chance(rows, values):
    rng = np.random.default_rng(0)
    cells = rng.integers(0, values, (60, rows, 4))
    sources = {f"s{k}": pd.DataFrame(cells[k], columns=[*"abcy"]) for k in range(60)}
    assert families(sources | {"t": sources["s7"]}) == {"t": "s7"}


def test_a_shared_grid_of_features_is_no_overlap():
    grid = data.table(0)
    assert families({f"s{k}": grid.assign(y=data.table(k)["y"]) for k in range(4)}) == {}


def test_an_extra_column_or_another_format_hides_no_copy(tmp_path):
    sources = data.archive()
    data.write(tmp_path, sources)
    sources["s2"][20:].assign(remark="checked").to_excel(tmp_path / "t.xlsx", index=False)
    fitted = select(tmp_path, data.target(), "y")
    assert fitted.sources_.loc["t", "family"] == "s2"
    assert any("vouch" in note and "'t'" in note for note in fitted.notes_)


def test_copies_do_not_narrow_the_interval():
    sources = {
        name: f.assign(y=f["y"] + np.sin(3 * k))
        for k, (name, f) in enumerate(data.archive(12).items())
    }
    doubled = sources | {f"{name} copy": frame.copy() for name, frame in sources.items()}
    plain, copied = (select(given, data.target(), "y") for given in (sources, doubled))
    assert copied.expected_mse_ > 0.7 * plain.expected_mse_


@pytest.mark.parametrize(("count", "rows"), [(6, 120), (30, 100), (4, 1500)])
def test_a_merged_export_gives_way_to_its_parts(count, rows):
    parts = data.archive(count, rows)
    sources = parts | {"all": pd.concat(parts.values()).assign(extra=1)}
    fitted, plain = (select(tables, data.target(), "y") for tables in (sources, parts))
    assert "repeats the rows" in fitted.sources_.loc["all", "reason"]
    np.testing.assert_allclose(fitted.predictions_, plain.predictions_, atol=1e-6)
    assert fitted.mse_interval_ == pytest.approx(plain.mse_interval_, rel=1e-4)
    assert select(sources, data.target(), "y", trust=["all"]).sources_.loc["all", "kept"]


def test_a_long_table_stays_if_it_has_rows_of_its_own_or_repeats_by_chance():
    parts = data.archive()
    longer = pd.concat([parts["s0"], parts["s1"], data.table(50)])
    coarse = {name: frame.round() for name, frame in (parts | {"all": data.table(7, 900)}).items()}
    for sources in (parts | {"all": longer}, coarse):
        assert select(sources, data.target(), "y").sources_.loc["all", "shortlisted"]


def test_a_chain_of_overlaps_is_not_one_family():
    whole = data.table(50, 1400)
    lists = {f"m{k:02}": whole[50 * k :][:150] for k in range(25)}
    assert families(lists) == {}


def test_a_shared_row_is_trained_on_once():
    whole = data.table(50, 1400)
    lists = {f"m{k:02}": whole[50 * k :][:150] for k in range(25)}
    fitted = select(lists, data.target(), "y")
    assert (fitted.sources_.ess * fitted.sources_.discount).sum() == pytest.approx(1350)
