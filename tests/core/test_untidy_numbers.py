"""Units that differ between tables, and numbers that stand for missing cells."""

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, index, load, select
from tests.core import data


def written(frame, form, factor=1):
    """With `a` as a share near 0.3, times `factor`, in the given form."""
    return frame.assign(a=[form.format(factor * (a + 6) / 20) for a in frame["a"]])


PERCENT, POINTS, FRACTION = ("{:.2f}%", 100), ("{:.2f}", 100), ("{:.4f}", 1)
KILOS, GRAMS = ("{:.4f} kg", 1), ("{:.1f} g", 1000)
CLASHES = [(PERCENT, POINTS), (POINTS, PERCENT), (KILOS, GRAMS)]


def archive(usual, odd):
    sources = {name: written(frame, *usual) for name, frame in data.archive().items()}
    return sources | {"odd": written(data.table(7), *odd)}


@pytest.mark.parametrize(("usual", "odd"), CLASHES)
def test_a_table_in_another_unit_is_named_and_never_mixed_in(tmp_path, usual, odd):
    index(data.write(tmp_path / "all", archive(usual, odd)), "y", tmp_path / "catalog")
    select(tmp_path / "catalog", written(data.target(), *usual), "y").save(tmp_path / "model.json")
    fitted = load(tmp_path)
    assert fitted.sources_.query("stage == 'filter'").index.tolist() == ["odd"]
    assert "column 'a' is in" in fitted.sources_.loc["odd", "reason"]
    with pytest.raises(InputError, match=r"column 'a'.*one unit"):
        fitted.predict(written(data.target(), *odd))
    with pytest.raises(InputError, match=r"column 'a'.*one unit"):
        select(archive(usual, usual), written(data.target(), *odd), "y")


@pytest.mark.parametrize("odd", [PERCENT, KILOS])
def test_a_unit_that_only_some_tables_write_changes_nothing(odd):
    plain = select(archive(FRACTION, FRACTION), written(data.target(), *FRACTION), "y")
    for target in (FRACTION, odd):
        data.assert_same(
            select(archive(FRACTION, odd), written(data.target(), *target), "y"), plain
        )


def test_units_that_the_target_cannot_settle_are_noted():
    fitted = select(archive(KILOS, GRAMS), written(data.target(), *FRACTION), "y")
    assert any("'a' in g and kg" in note for note in fitted.notes_)


@pytest.mark.parametrize("code", [999999, -999, 9999.9])
@pytest.mark.parametrize("column", ["a", "y"])
def test_a_code_for_missing_gives_the_result_of_a_blank(code, column):
    def marked(frame, value):
        return frame.assign(**{column: frame[column].mask(frame.index % 9 == 0, value)})

    def run(value):
        sources = {name: marked(frame, value) for name, frame in data.archive().items()}
        return select(sources, marked(data.table(99), value), "y")

    coded, blank = run(code), run(np.nan)
    np.testing.assert_allclose(coded.predictions_, blank.predictions_, atol=0.25 * (column == "a"))
    assert any(f"'{column}'" in note and str(code) in note for note in coded.notes_)
    alone = coded.predict(marked(data.table(99), code).head(1))
    assert alone == pytest.approx(coded.predictions_[:1])
    errors = [coded.result_.evaluate(marked(data.table(99), value)) for value in (code, np.nan)]
    assert errors[0].rows == errors[1].rows
    assert errors[0].mse == pytest.approx(errors[1].mse, rel=0.1)


def test_nines_within_reach_of_the_other_cells_are_numbers():
    prices = pd.Series(np.tile([49.0, 199, 349, 999], 30))
    sources = {name: frame.assign(c=prices) for name, frame in data.archive().items()}
    assert (
        select(sources, data.target().assign(c=prices), "y").result_.encoding.meanings.codes == {}
    )


@pytest.mark.parametrize("never", ["9999-12-31", "0001-01-01"])
def test_the_ends_of_the_calendar_are_missing_dates(never):
    def run(cell):
        days = pd.Series(pd.date_range("2020-01-01", periods=120, freq="5D").astype(str))
        days[3] = cell
        sources = {name: frame.assign(day=days) for name, frame in data.archive().items()}
        return select(sources, data.target().assign(day=days), "y")

    data.assert_same(run(never), run(""))


@pytest.mark.parametrize("model", ["ridge", "boosted"])
def test_cells_that_only_the_target_lacks_count_in_the_expected_error(model):
    labelled = data.table(99, 600, shift=0)
    labelled.loc[::3, "a"] = np.nan
    fitted = select(data.archive(), labelled, "y", model=model)
    measured = fitted.result_.evaluate(labelled)
    assert measured.covered
    assert fitted.expected_mse_ == pytest.approx(measured.mse, rel=0.3)
    assert any("blank cells" in note and "'a'" in note for note in fitted.notes_)


def test_a_column_that_is_known_only_with_the_label_is_no_feature():
    sources = {name: frame.assign(tax=frame["y"] / 5) for name, frame in data.archive().items()}
    fitted = select(sources, data.target().assign(tax=pd.Series([0.2, 0.3])), "y")
    assert fitted.result_.dropped == {"tax": "it is nearly empty in the target"}


@pytest.mark.parametrize("rows", [1, 8, 80])
def test_identifiers_are_known_in_a_target_of_any_length(rows):
    def numbered(frame, start):
        count = np.arange(len(frame))
        return frame.assign(order_no=start + 3 * count, index=count, room_number=count % 9)

    sources = {f"s{k}": numbered(data.table(k), 1000 * k) for k in range(6)}
    fitted = select(sources, numbered(data.target(rows), 90_000), "y")
    assert fitted.result_.dropped.keys() == {"order_no", "index"}
