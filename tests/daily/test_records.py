"""Rows as a list of dicts, and what `fit` leaves to `select`."""

import json

import numpy as np
import pytest

from sourcewise import InputError, SourceSelectionRegressor, select
from tests.core import data

TARGET = data.messy(20, 40).drop(columns="y")


@pytest.fixture(scope="module")
def fitted():
    return select({k: data.messy(k, 150) for k in range(6)}, TARGET, "y")


def test_records_predict_as_their_frame_does(fitted):
    records = TARGET.to_dict("records")
    from_json = json.loads(TARGET.to_json(orient="records", date_format="iso", double_precision=15))
    sparse = [{k: v for k, v in row.items() if v is not None} for row in from_json]
    for rows in (records, from_json, iter(records)):
        np.testing.assert_allclose(fitted.predict(rows), fitted.predictions_, rtol=1e-5)
    with pytest.warns(UserWarning, match="Some records lack 'c', 'kind'"):
        np.testing.assert_allclose(fitted.predict(sparse), fitted.predictions_, rtol=1e-5)
    one_by_one = [fitted.predict([row])[0] for row in records]
    np.testing.assert_allclose(one_by_one, fitted.predictions_, rtol=1e-9)
    assert fitted.predict_interval(records[:1]).shape == (1, 2)


def test_a_record_without_a_column_is_refused(fitted):
    with pytest.raises(InputError, match="no column 'a'"):
        fitted.predict(TARGET.drop(columns="a").to_dict("records"))
    with pytest.raises(InputError, match="in a list"):
        fitted.predict(TARGET.iloc[0].to_dict())
    for rows in ([], [{}], [TARGET.iloc[0].to_dict(), None]):
        with pytest.raises(InputError, match=r"no rows|must be a dict"):
            fitted.predict(rows)


@pytest.mark.parametrize("X", [list(data.archive().values()), data.archive(), ["a.csv"], "towns"])
@pytest.mark.parametrize("y", [(), ("y",), ([1.0] * 6,)])
def test_several_tables_point_to_select(X, y):
    with pytest.raises(InputError, match=r"sourcewise\.select\("):
        SourceSelectionRegressor().fit(X, *y)
