"""A result's use of the target's labels: which rows to label, and the result that they give."""

from collections import Counter
from numbers import Integral
from typing import Any

import numpy as np

from sourcewise.auto.errors.choice import CANDIDATES
from sourcewise.core.errors import InputError
from sourcewise.core.limits import MAX_CHOSEN_ROWS
from sourcewise.core.moments import Array, Index
from sourcewise.core.rows import Rows
from sourcewise.prepare.decoding import without_codes
from sourcewise.run.records import Update
from sourcewise.run.result import Result
from sourcewise.sketch.rows import usable
from sourcewise.sketch.scan import Header
from sourcewise.tables import Source, column_key, read_table
from sourcewise.tables.words import spell


def rows_to_label(result: Result, table: Any, count: int) -> Index:
    """Positions in the table, the most useful first."""
    blend, errors = result.backtested()
    if not (isinstance(count, Integral) and 1 <= count <= MAX_CHOSEN_ROWS):
        raise InputError(f"n must be a whole number from 1 to {MAX_CHOSEN_ROWS:,}, not {count!r}.")
    rows = Rows.join(list(result.read(table, Header(), Counter())))
    if not len(rows):
        raise InputError("The table has no rows to choose from.")
    places = np.sort(np.random.default_rng(0).permutation(len(rows))[:CANDIDATES])
    cells = blend.layout.cells(rows.take(places))
    return places[errors.rows_to_label(cells, blend.of(cells), int(count))]


def updated(result: Result, table: Any, y: Array | None) -> Result:
    """The result with these labels too. Without `y`, they are in the table."""
    blend, errors = result.backtested()
    header, wild = Header(), Counter[str]()
    rows = Rows.join(list(result.read(table, header, wild, labelled=y is None)))
    rows = rows if y is None else _with_labels(result, rows, y)
    if not len(rows):
        raise InputError(f"No row has a value of '{result.label}' to learn from.")
    cells = blend.layout.cells(rows)
    plain = blend.of(cells)
    learnt, aside = errors.updated(cells, plain, rows.y)
    missed = (rows.y - errors.corrected(cells, plain))[~aside]
    expected, interval = result.expected_mse, result.mse_interval
    if len(missed):
        expected, interval = learnt.expected_error(result.target_rows)
    update = Update(
        labels=len(missed),
        set_aside=int(aside.sum()),
        unlabelled=header.rows - len(rows),
        missed=float(np.sqrt(np.mean(missed**2))) if len(missed) else None,
        shift=learnt.shift - errors.shift,
        mse_before=result.expected_mse,
        notes=result.reading_notes(header, wild),
    )
    changes = {"errors": learnt, "expected_mse": expected, "mse_interval": interval}
    changes["classes"] = result.classes if learnt.binary else []
    return result.model_copy(update=changes | {"updates": [*result.updates, update]})


def read_labels(result: Result, y: Any) -> Array:
    """Labels in any spelling that the model's sources might have had."""
    import pandas as pd  # slow to import, and `predict` does without it

    cells = pd.DataFrame({result.label: np.ravel(np.asarray(y, object))}).infer_objects()
    table = read_table(
        Source("y", data=cells), label=result.label, schema=result.encoding.meanings, frozen=True
    )
    if (column := table.column(result.label)).strays:
        raise InputError(
            f"y must hold the classes {result.classes[0]!r} and {result.classes[1]!r}."
        )
    return column.values


def as_classifier(result: Result, classes: list[Any]) -> Result:
    """A classifier's result, whose labels were 0 and 1, as one of these classes."""
    plain = [each if isinstance(each, bool | int | float) else str(each) for each in classes]
    schema = result.encoding.meanings.with_column(
        column_key(result.label), kind="boolean", classes=tuple(str(spell(each)) for each in plain)
    )
    encoding = result.encoding.model_copy(update={"meanings": schema})
    return result.model_copy(update={"encoding": encoding, "classes": plain, "classifier": True})


def _with_labels(result: Result, rows: Rows, y: Array) -> Rows:
    """Less the rows whose label is missing, or is one of the model's codes for that."""
    if len(y) != len(rows):
        raise InputError(f"X has {len(rows):,} rows, but y has {len(y):,} labels.")
    key = column_key(result.label)
    rows.numbers[-1] = y
    return without_codes(usable(rows), key, {key: result.encoding.meanings.of(key).codes})
