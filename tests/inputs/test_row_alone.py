"""A row's prediction depends on that row and the model alone."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sourcewise import InputError, load
from tests.inputs import made

GERMAN = {"sep": ";", "decimal": ","}


def untidy(rng, rows):
    """Every kind of column, with each kind of cell that a batch could make ambiguous."""
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(730, size=rows), "D")
    level, price = rng.uniform(1, 9, rows).round(3), rng.choice([19, 49, 999, 1299, 1999], rows)
    region, grade = rng.choice(["NA", "EU", "no"], rows), rng.integers(1, 14, rows)
    table = pd.DataFrame(
        {
            "day": days.strftime("%m/%d/%Y"),
            "stamp": np.where(rng.random(rows) < 0.05, "0", days.strftime("%Y%m%d")),
            "level": level,
            "sensor": np.where(rng.random(rows) < 0.1, -999.9, rng.uniform(5, 15, rows).round(1)),
            "price": price,
            "income": [
                f"{amount:,}"
                for amount in rng.integers(900, 2_000_000, rows) // 10 ** rng.integers(3, size=rows)
            ],
            "region": region,
            "grade": [f"{n}A" if n > 11 else str(n) for n in grade],
            "lead": np.where(level < 2, "<2", level.astype(str)),
            "lap": [
                f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}".removeprefix("0:")
                for s in rng.integers(600, 5000, rows)
            ],
            "open": rng.choice(["Y", "N"], rows),
        }
    )
    effects = [
        level,
        price / 200,
        3 * (days.day_of_week > 4),
        4 * (region == "NA"),
        3 * (grade % 3),
    ]
    return table.assign(y=np.sum(effects, axis=0) + table.sensor.clip(0) + rng.normal(size=rows))


@pytest.fixture(scope="module", params=[0, 1])
def fitted(request, tmp_path_factory):
    rng, folder = np.random.default_rng(request.param), tmp_path_factory.mktemp("fit")
    sources, target = {k: untidy(rng, 250) for k in range(5)}, untidy(rng, 120)
    fitted = made.fit(sources, target, folder, model="auto")
    assert made.mse(fitted, target) < 2
    assert len(fitted.result_.encoding.columns) == target.shape[1] - 1
    fitted.save(folder / "model.json")
    return load(folder), target.drop(columns="y"), fitted.predictions_


@pytest.mark.filterwarnings("ignore:Cells of")
@pytest.mark.parametrize("size", [1, 2, 7])
def test_any_batch(fitted, size, tmp_path):
    model, target, expected = fitted
    for rows in (
        np.random.default_rng(size).permutation(len(target))[: 70 // size * size].reshape(-1, size)
    ):
        target.iloc[rows].to_csv(tmp_path / "batch.csv", index=False)
        np.testing.assert_allclose(model.predict(tmp_path / "batch.csv"), expected[rows], rtol=1e-9)


@pytest.mark.parametrize("form", ["parquet", "xlsx", "tsv", "float32", "polars", "arrow", "typed"])
def test_any_format_and_float_width(fitted, form, tmp_path):
    model, target, expected = fitted
    given = tmp_path / f"target.{form}"
    match form:
        case "parquet":
            target.astype({"level": "float32", "region": "category"}).to_parquet(given)
        case "xlsx":
            target.to_excel(given, index=False)
        case "tsv":
            target.to_csv(given, sep="\t", index=False, encoding="utf-16")
        case "float32":
            given = target.astype(dict.fromkeys(["level", "sensor", "price"], "float32"))
        case "polars":
            given = pl.from_pandas(target)
        case "arrow":
            given = pa.Table.from_pandas(target)
        case "typed":
            laps = pd.to_timedelta([lap if len(lap) > 5 else f"0:{lap}" for lap in target.lap])
            typed = {"day": pd.to_datetime(target.day), "stamp": target.stamp.astype(int)}
            given = target.assign(lap=laps, open=target.open == "Y", **typed).set_index("day")
    np.testing.assert_allclose(model.predict(given), expected, rtol=1e-9)


def test_a_model_keeps_its_decimal_mark(tmp_path):
    sources, target = made.tables(0)
    fitted = made.fit(sources, target, tmp_path, GERMAN)
    (tmp_path / "one.csv").write_text("c;x\n1,234;2,345\n")
    expected = fitted.predict(pd.DataFrame({"c": [1.234], "x": [2.345]}))
    assert fitted.predict(tmp_path / "one.csv") == expected


def test_a_table_may_prove_a_mark_that_the_model_never_met(tmp_path):
    sources, target = made.tables(0)
    fitted = made.fit(sources, target, tmp_path)
    german = made.saved(tmp_path, {"german": target}, **GERMAN) / "german.csv"
    np.testing.assert_array_equal(fitted.predict(german), fitted.predictions_)


@pytest.mark.parametrize(
    ("column", "cells", "says"),
    [("day", ["13/01/2022", "01/02/2022"], "the day first"), ("income", ["0,5", "1,234"], "comma")],
)
def test_a_table_that_contradicts_the_model_is_refused(fitted, column, cells, says):
    model, target, _ = fitted
    with pytest.raises(InputError, match=f"'{column}' has '{cells[1]}'.*{says}"):
        model.predict(target[:2].assign(**{column: cells}))


def test_a_word_among_numbers_is_told_and_a_column_of_words_is_refused(fitted):
    model, target, _ = fitted
    with pytest.warns(UserWarning, match="'level' that are no number"):
        assert model.predict(target[:1].assign(level="broken")) == model.predict(
            target[:1].assign(level=None)
        )
    with pytest.raises(InputError, match="'level' holds text"):
        model.predict(target[:5].assign(level=list("vwxqz")))
    with pytest.raises(InputError, match="'day' holds numbers"):
        model.predict(target[:1].assign(day=44_200))


@pytest.mark.parametrize("cell", [{"level": -99}, {"level": 99}, {"day": "01/01/1900"}])
def test_a_code_that_the_model_never_met_is_missing_and_told(fitted, cell):
    model, target, _ = fitted
    with pytest.warns(UserWarning, match="that lie far beyond"):
        coded = model.predict(target[:1].assign(**cell))
    assert coded == model.predict(target[:1].assign(**dict.fromkeys(cell)))


def test_a_model_keeps_a_unit_of_any_name():
    sources, target = made.tables(
        0, lambda rng, k, n: ([f"{v} mmHg" for v in rng.integers(80, 160, n)], 0)
    )
    fitted = made.fit(sources, target)
    assert fitted.predict(target[:1]) == pytest.approx(fitted.predictions_[0])
    with pytest.raises(InputError, match="'c' is in kpa"):
        fitted.predict(target[:1].assign(c="16 kPa"))
