"""The short cut for a clean column of decimal commas reads what the long way does."""

import numpy as np
import pyarrow as pa
import pytest

from sourcewise.tables import read_table
from sourcewise.tables.cells import Cells


@pytest.mark.parametrize(
    "odd",
    ["7", "1,234", "-0,5", ",5", "1.234,5", "1.5", "1,2,3", "2,5e3", "NA", "inf", None],
)
def test_a_column_of_decimal_commas(odd):
    strings = pa.array(["skipped", "1,5", "-2,25", odd, "30"])[1:]
    quick = read_table(pa.table({"a": strings})).columns["a"].values
    np.testing.assert_array_equal(quick, Cells(strings).column("a", "number", 1).values)
    assert quick[[0, 1, 3]].tolist() == [1.5, -2.25, 30]
