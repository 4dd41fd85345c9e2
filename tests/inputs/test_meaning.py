"""A column's meaning comes from its values in all the tables together."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, SourceSelectionRegressor, index, select
from tests.inputs import made
from tests.inputs.made import RIGHT

pytestmark = pytest.mark.parametrize("seed", [0, 1])


def measured(spell):
    def column(rng, k, rows):
        values = rng.uniform(0, 20, rows).round(1)
        return [spell(value, rng) for value in values.tolist()], np.maximum(values, 4)

    return column


def timed(spell):
    def column(rng, k, rows):
        seconds = rng.integers(600, 7200, rows)
        return [spell(pd.Timedelta(seconds=int(s))) for s in seconds], seconds / 300

    return column


def local_hours(rng, k, rows):
    times = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(9000, size=rows), "h")
    offset = ["-05:00", "+0100", "Z", "+09:00"][k % 4]
    return times.strftime(f"%Y-%m-%dT%H:%M:%S{offset}"), 5 * np.sin(times.hour * np.pi / 12)


COLUMNS = {
    "ZIP codes": made.coded([f"{z:05}" for z in range(1000, 9000, 200)]),
    "numbered products": made.coded(list(range(7001, 7025))),
    "four numbered regions": made.coded([1, 2, 3, 4]),
    "diagnoses": made.coded([f"{n}.{n % 7}1" for n in range(250, 270)]),
    "few classes": made.coded(["1", "1A", "2", "2B"]),
    "many classes": made.coded([*map(str, range(1, 15)), "1A", "2B"]),
    "NA as a region": made.coded(["NA", "EU", "-", None]),
    "a real far price": made.coded([1, 2, 3, 999]),
    "compact dates": made.weekends("%Y%m%d"),
    "compact times": made.weekends("%Y%m%d1230"),
    "local hours": local_hours,
    "bounds": measured(lambda value, rng: "<4" if value < 4 else value),
    "footnotes": measured(
        lambda value, rng: f"{value}{rng.choice(['', '*', '†', ' [a]', '¹', ' p'])}"
    ),
    "any unit": measured(lambda value, rng: f"{max(value, 4)} µg/m³"),
    "a unit without a space": measured(lambda value, rng: f"{max(value, 4) * 10:.0f}g"),
    "thousands and millions": measured(
        lambda v, rng: f"${max(v, 4) * 100:.0f}K" if v < 10 else f"${v / 10:.2f}M"
    ),
    "margins of error": measured(lambda value, rng: f"{max(value, 4)} ± 0.3"),
    "clocks": timed(lambda span: str(span.to_pytimedelta())),
    "race times": timed(lambda span: str(span.to_pytimedelta()).removeprefix("0:")),
    "spans": timed(lambda span: f"{span.seconds // 3600}h {span.seconds // 60 % 60}m"),
    "ISO spans": timed(lambda span: span.isoformat()),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_is_learnt_under_any_name(name, seed, tmp_path):
    sources, target = made.tables(seed, COLUMNS[name])
    called = {"c": ["store_id", "Row Number"][seed]}
    sources = {k: table.rename(columns=called) for k, table in sources.items()}
    assert made.mse(made.fit(sources, target.rename(columns=called), tmp_path), target) < RIGHT


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize(
    ("column", "short"),
    [
        (made.weekends("%m/%d/%Y"), lambda c: c.str[3:5] < "13"),
        (COLUMNS["few classes"], lambda c: c.str.len() == 1),
        (COLUMNS["race times"], lambda c: c.str.len() == 5),
        (made.coded(["NA", "NO", "SE"]), lambda c: c == "NA"),
    ],
)
def test_other_tables_settle_what_one_cannot(column, short, grouped, seed, tmp_path):
    sources, target = made.tables(seed, column, rows=400)
    sources["s2"], target = (table[short(table.c)] for table in (sources["s2"], target))
    if grouped:  # Here it is the target that settles the sources.
        rows = pd.concat({k: t[short(t.c)] for k, t in sources.items()}, names=["site", None])
        settler = made.tables(seed + 2, column)[1]
        fitted = made.fit({"all": rows.reset_index(0)}, settler, tmp_path, group="site")
        error = (fitted.predict(target) - target.y) ** 2
    else:
        fitted = made.fit(sources, target, tmp_path)
        error = (fitted.predictions_ - target.y) ** 2
    assert fitted.sources_.kept.all()
    assert error.mean() < 1.5


def test_other_files_settle_a_thousands_mark_in_a_label(seed, tmp_path):
    sources, target = made.tables(seed)
    target["y"] = target.y * 1000 + 20_000
    for name, table in sources.items():
        cents = ".00" * (name != "s1")
        sources[name] = table.assign(y=[f"{y * 1000 + 20_000:,.0f}{cents}" for y in table.y])
    fitted = made.fit(sources, target, tmp_path)
    assert fitted.sources_.kept.all()
    assert made.mse(fitted, target) < RIGHT * 1e6


def readings(rng, k, rows):
    values = rng.uniform(5, 15, rows)
    return values.round(2), values + 10


@pytest.mark.parametrize("rows", [3, 200])
@pytest.mark.parametrize("code", [-200, -1, 8888, -77.7])
def test_any_value_that_lies_apart_is_a_code(code, rows, seed):
    sources, target = made.tables(seed, readings, count=1200 // rows // (1 + (rows < 9)), rows=rows)
    rng = np.random.default_rng(seed)
    for table in sources.values():
        table.loc[rng.random(rows) < 0.08, "c"] = table.loc[rng.random(rows) < 0.08, "y"] = code
    fitted = made.fit(sources, target)
    assert made.mse(fitted, target) < RIGHT
    assert fitted.result_.encoding.meanings.codes == {"c": (code,), "y": (code,)}
    assert str(code) in made.noted(fitted, "missing 'y'")


def test_a_code_too_rare_for_a_sample_is_found_in_a_catalog(seed, tmp_path):
    sources, target = made.tables(seed, readings, count=3, rows=20_000)
    sources["s1"].loc[[5, 900, 7000], "y"] = 99_999
    index(made.saved(tmp_path / "all", sources), "y", tmp_path / "catalog")
    fitted = made.fit(tmp_path / "catalog", target[:300])
    assert fitted.sources_.unlabelled.tolist() == [0, 3, 0]


@pytest.mark.parametrize(
    "labels",
    [
        lambda rng, n: np.where(rng.random(n) < 0.3, 0, rng.uniform(1000, 1100, n)),
        lambda rng, n: rng.choice([9.99, 19.99, 29.99, 199], n),
        lambda rng, n: rng.integers(-1, 30, n),
        lambda rng, n: rng.lognormal(0, 2, n).round(),
        lambda rng, n: rng.lognormal(0, 1, n).clip(max=8),
    ],
    ids=["zeros", "prices", "from -1", "long tail", "capped"],
)
def test_real_labels_are_no_codes(labels, seed):
    rng, (sources, target) = np.random.default_rng(seed), made.tables(seed)
    fitted = made.fit({k: t.assign(y=labels(rng, len(t))) for k, t in sources.items()}, target)
    assert not fitted.sources_.unlabelled.any()


def test_a_target_that_is_a_place_apart_keeps_its_value(seed):
    sources, target = made.tables(seed, lambda rng, k, n: ([k + 100 * (k == 12)] * n, 0), count=12)
    assert not made.fit(sources, target).result_.encoding.meanings.codes


def test_a_first_day_that_stands_for_no_date_is_a_code(seed):
    sources, target = made.tables(seed, made.weekends("%Y-%m-%d"))
    sources = {k: t.assign(c=t.c.mask(t.index % 20 == 0, "1900-01-01")) for k, t in sources.items()}
    fitted = made.fit(sources, target)
    assert "1900-01-01" in made.noted(fitted, "'c'")
    assert made.mse(fitted, target) < RIGHT


@pytest.mark.parametrize("missing", [[7, "x"], {"y": 7, "C": ["7.0", "X"]}])
def test_declared_cells_are_as_blanks(missing, seed, tmp_path):
    def marked(frames, *cells):
        rows = frames["s0"].index
        masks = {"c": (rows % 7 == 0, cells[0]), "y": (rows % 9 == 0, cells[1])}
        return {
            k: t.astype(object).assign(
                **{c: t[c].astype(object).mask(*m) for c, m in masks.items()}
            )
            for k, t in frames.items()
        }

    sources, target = made.tables(seed, lambda rng, k, n: (c := rng.uniform(0, 20, n), c))
    index(made.saved(tmp_path / "all", marked(sources, "x", 7)), "y", tmp_path / "catalog")
    declared = made.fit(tmp_path / "catalog", target, missing=missing)
    blank = made.fit(marked(sources, None, None), target)
    np.testing.assert_array_equal(declared.predictions_, blank.predictions_)
    assert declared.predict(target[:1].assign(c=7)) == blank.predict(target[:1].assign(c=np.nan))


def test_a_declaration_overrules_a_code(seed):
    sources, target = made.tables(seed, readings)
    sources["s0"].loc[:9, "y"] = -50
    assert made.fit(sources, target).sources_.unlabelled.sum() == 10
    assert made.fit(sources, target, missing={"y": []}).sources_.unlabelled.sum() == 0


def test_a_declared_category_has_no_order(seed):
    sources, target = made.tables(seed, COLUMNS["numbered products"])
    assert made.mse(made.fit(sources, target, method="paper"), target) > 5
    assert made.mse(made.fit(sources, target, method="paper", categorical="C"), target) < 1.5
    rows, X = pd.concat(sources), target[["c", "x"]].to_numpy()
    fitted = SourceSelectionRegressor("paper", categorical=[0])
    fitted.fit(rows[["c", "x"]].to_numpy(), rows.y, rows.index.codes[0], X)
    assert np.mean((fitted.predict(X) - target.y) ** 2) < 1.5
    for option in ({"categorical": ["d"]}, {"missing": {"d": 0}}):
        with pytest.raises(InputError, match="names 'd'"):
            select(sources, target, "y", **option)


def test_a_row_number_that_follows_the_sorted_label_is_no_feature(seed):
    sources, target = made.tables(seed)
    sources = {k: t.sort_values("y").assign(c=range(len(t))) for k, t in sources.items()}
    fitted = made.fit(sources, target.assign(c=range(len(target))))
    assert "identifier" in fitted.result_.dropped["c"]


@pytest.mark.parametrize("effect", [lambda t: t / 30, lambda t: 3.0 * (t % 7 == 0)])
def test_a_counter_that_the_label_follows_is_a_feature(effect, seed):
    sources, target = made.tables(seed, lambda rng, k, n: (np.arange(n), effect(np.arange(n))))
    assert made.mse(made.fit(sources, target), target) < 1.5


def test_a_value_between_a_code_and_the_others_is_not_extrapolated(seed):
    jitter = [0, 0, 0, 1e-6, -1e-6] * 6
    sources, target = made.tables(
        seed, lambda rng, k, n: (c := rng.choice([*jitter, 100], n), c > 1)
    )
    target.loc[0, "c"] = 50
    fitted = made.fit(sources, target)
    assert made.mse(fitted, target) < RIGHT
    assert made.noted(fitted, "far beyond").endswith(": 1.")


def test_far_values_that_the_label_follows_stay_numbers(seed):
    sources, target = made.tables(
        seed, lambda rng, k, n: (c := rng.choice([19, 49, 999, 1999], n), c / 10)
    )
    fitted = made.fit(sources, target)
    assert not fitted.result_.encoding.meanings.codes
    assert 95 < fitted.predict(pd.DataFrame({"c": [1099], "x": [0]}))[0] < 125


@pytest.mark.parametrize("ignore", [[], ["other"]])
@pytest.mark.parametrize(("mark", "other"), [(",", ["1,2", "2,3"]), (".", [52.52, 48.1374])])
def test_the_same_column_elsewhere_says_more_than_its_neighbours(
    mark, other, ignore, seed, tmp_path
):
    def amounts(rng, k, rows):
        values = rng.integers(1000, 999_999 if k in (2, 6) else 3_000_000, rows)
        return [f"{value:,}".replace(",", mark) for value in values], values / 100_000

    sources, target = made.tables(seed, amounts)
    sources = {k: table.assign(other=np.resize(other, 200)) for k, table in sources.items()}
    fitted = made.fit(sources, target.assign(other=np.resize(other, 200)), tmp_path, ignore=ignore)
    assert fitted.sources_.kept.all()
    assert made.mse(fitted, target) < RIGHT


def test_declared_codes_may_be_too_long_for_a_float(seed):
    sources, target = made.tables(seed, made.coded([12345678901234560 + n for n in range(6)]))
    assert made.mse(made.fit(sources, target, categorical="c"), target) < RIGHT
