"""Tables that come with types: pandas and polars frames, arrays, and Parquet files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as parquet

from sourcewise.core.errors import InputError
from sourcewise.tables import grid
from sourcewise.tables.cells import Cells
from sourcewise.tables.numbers import finite, widened
from sourcewise.tables.source import is_records
from sourcewise.tables.table import Column
from sourcewise.tables.times import timestamp_days
from sourcewise.tables.words import column_key, like, spell


def open_frame(data: Any, skip: frozenset[str]) -> grid.Grid:
    names, rows, series = _parts(data)

    def chunks() -> Iterator[grid.Chunk]:
        cells = zip(names, series(), strict=True)
        yield grid.Chunk(rows, [None if column_key(n) in skip else _column(n, c) for n, c in cells])

    return grid.Grid(names, chunks)


def open_parquet(opener: grid.Opener, skip: frozenset[str]) -> grid.Grid:
    pa.array(pd.array([], "period[D]"))  # pandas tells Arrow of its types on their first use.
    with opener() as stream:
        schema = parquet.read_schema(stream)
    indexes = (schema.pandas_metadata or {}).get("index_columns", [])
    counted = [i for i in indexes if isinstance(i, dict) and i["name"] not in (None, *schema.names)]
    read = [name for name in schema.names if column_key(name) not in skip]

    def chunks() -> Iterator[grid.Chunk]:
        with opener() as stream:
            options = {"buffer_size": 1 << 16, "pre_buffer": False}
            file, done = parquet.ParquetFile(stream, coerce_int96_timestamp_unit="us", **options), 0
            size = max(grid.CHUNK_BYTES // (8 * len(read) + 1), 1)
            batches = file.iter_batches(size, columns=read, use_threads=False)
            for batch in batches if file.metadata.num_rows else [schema.empty_table()]:
                held = {name: iter(batch.schema.get_all_field_indices(name)) for name in read}
                columns = [
                    _from_arrow(n, batch[next(held[n])]) if n in held else None
                    for n in schema.names
                ]
                places, done = done + np.arange(len(batch)), done + len(batch)
                columns += [
                    _column(str(i["name"]), 1.0 * i["start"] + i["step"] * places) for i in counted
                ]
                yield grid.Chunk(len(batch), columns)

    return grid.Grid([*schema.names, *(str(index["name"]) for index in counted)], chunks)


def _parts(data: Any) -> tuple[list[str], int, Callable[[], Iterable[Any]]]:
    """The names, the number of rows, and the columns. A named index is a column."""
    if isinstance(data, pd.DataFrame):
        own = list(map(str, data.columns))
        taken = {"", *map(column_key, own)}
        index = {
            str(name): pd.Series(data.index.get_level_values(at))
            for at, name in enumerate(data.index.names)
            if name is not None and column_key(name) not in taken
        }
        return [*own, *index], len(data), lambda: [*_series(data), *index.values()]
    if is_records(data):
        fields = list(dict.fromkeys(field for record in data for field in record))
        lines = ([record.get(field) for record in data] for field in fields)
        return list(map(str, fields)), len(data), list(map(_of_records, lines)).copy
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        table = data.to_arrow() if hasattr(data, "to_arrow") else pa.table(data)
        return table.column_names, len(table), lambda: table.columns
    array = _array(data)
    return [f"x{at}" for at in range(array.shape[1])], len(array), lambda: _lines(array)


def _of_records(cells: list[Any]) -> Cells | Column:
    cells = [None if pd.isna(cell) is True else cell for cell in cells]
    if all(
        cell is None or isinstance(cell, float) or (type(cell) is int and abs(cell) < 2**53)
        for cell in cells
    ):
        return Column("", "number", finite(np.array(cells, float)))
    return _spelled(cells)


def _array(data: Any) -> np.ndarray:
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.dtype.names:
        raise InputError("it is a structured array. Pass pandas.DataFrame(array)")
    if array.ndim != 2:
        raise InputError(
            f"a {type(data).__name__} of shape {array.shape} is not a table. "
            "Pass a path, a DataFrame or an array of rows by columns"
        )
    return array


def _series(frame: pd.DataFrame) -> Iterable[Any]:
    """Where a row-major array lies behind a frame, one pass beats a strided one a column."""
    floats = frame.shape[1] and all(dtype == np.float64 for dtype in frame.dtypes)
    if floats and (frame.size < 1 << 16 or not frame.iloc[:, 0].to_numpy().flags.contiguous):
        return _lines(frame.to_numpy())
    return (series for _, series in frame.items())


def _lines(array: np.ndarray) -> Iterable[Column | pd.Series]:
    if array.dtype.kind not in "fiu":
        return map(pd.Series, array.T)
    return (Column("", "number", line) for line in finite(widened(array)).T)


def _column(name: str, values: Any) -> Cells | Column:
    if isinstance(values, Cells):
        return values
    if isinstance(values, Column):
        return Column(name, "number", values.values)
    if isinstance(values, pa.ChunkedArray):
        return _from_arrow(name, values)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "f":
        return Column(name, "number", finite(widened(np.asarray(values))))
    # Arrow would turn a mixture such as dates and datetimes into the type of the first.
    if values.dtype != object or pd.api.types.infer_dtype(values) == "string":
        with suppress(pa.ArrowException, TypeError):
            return _from_arrow(name, pa.array(values, from_pandas=True))
    return _spelled(values.astype(object).where(values.notna(), None))


def _spelled(values: Any) -> Cells:
    return Cells(pa.array(map(spell, values), pa.string()))


def _from_arrow(name: str, values: pa.Array | pa.ChunkedArray) -> Cells | Column:
    if isinstance(values, pa.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    stored, types = values.type, pa.types
    if types.is_dictionary(stored):
        column = _from_arrow(name, values.dictionary.take(values.indices))
        if isinstance(column, Cells):  # A category of digits is no quantity.
            digits = like(column.distinct[0], r"^\d*$").all()
            return Column(name, "text", *column.levels()) if digits else column
        return column.as_text() if column.kind == "number" else column
    if getattr(stored, "extension_name", "") == "pandas.period":
        periods = pd.Series(stored.to_pandas_dtype().__from_arrow__(values))
        return _column(name, periods.dt.to_timestamp())
    exact = not types.is_integer(stored) or (pc.max(values).as_py() or 0) < 2**53  # as a float
    if not exact or stored in (pa.string(), pa.large_string(), pa.string_view()):
        return Cells(values.cast(pa.string()))
    if types.is_timestamp(stored) and stored.tz:
        local = timestamp_days(pa.array(values.to_pandas().dt.tz_localize(None)))
        return Column(name, "date", local, offsets=local - timestamp_days(values))
    if types.is_timestamp(stored) or types.is_date(stored):
        return Column(name, "date", timestamp_days(values))
    if types.is_duration(stored):
        seconds = values.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
        return Column(name, "duration", seconds)
    if types.is_decimal(stored):
        values = values.cast(pa.string())  # By way of text, it rounds to the nearest float.
    elif not (types.is_integer(stored) or types.is_floating(stored) or types.is_boolean(stored)):
        return _spelled(values.to_pylist())
    if stored != pa.float32():
        values = pc.cast(values, pa.float64(), safe=False)
    numbers = finite(widened(values.to_numpy(zero_copy_only=False)))
    return Column(name, "boolean" if types.is_boolean(stored) else "number", numbers)
