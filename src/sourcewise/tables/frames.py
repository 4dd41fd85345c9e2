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
from sourcewise.tables.cells import Cells, finite
from sourcewise.tables.dates import timestamp_days
from sourcewise.tables.table import Column
from sourcewise.tables.words import column_key, spell


def open_frame(data: Any, skip: frozenset[str]) -> grid.Grid:
    names, rows, series, block = _parts(data)
    read = [column_key(name) not in skip for name in names]
    if block is not None:
        block = _finite_block(block if all(read) else block[:, read])

    def chunks() -> Iterator[grid.Chunk]:
        cells = zip(names, series(), read, strict=True)
        yield grid.Chunk(rows, [_column(name, held) if use else None for name, held, use in cells])

    return grid.Grid(names, chunks, block)


def open_parquet(opener: grid.Opener, skip: frozenset[str]) -> grid.Grid:
    with opener() as stream:
        schema = parquet.read_schema(stream)
    read = [name for name in schema.names if column_key(name) not in skip]

    def chunks() -> Iterator[grid.Chunk]:
        with opener() as stream:
            file = parquet.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
            size = max(grid.CHUNK_BYTES // (8 * len(read) + 1), 1)
            batches = file.iter_batches(size, columns=read, use_threads=False)
            for batch in batches if file.metadata.num_rows else [schema.empty_table()]:
                columns = [_from_arrow(n, batch[n]) if n in read else None for n in schema.names]
                yield grid.Chunk(batch.num_rows, columns)

    return grid.Grid(schema.names, chunks)


def _parts(data: Any) -> tuple[list[str], int, Callable[[], Iterable[Any]], np.ndarray | None]:
    """The names, the number of rows, the columns, and all the numbers if they come cheap."""
    if isinstance(data, pd.DataFrame):
        names = list(map(str, data.columns))
        return names, len(data), lambda: (s for _, s in data.items()), _shared_block(data)
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        table = data.to_arrow() if hasattr(data, "to_arrow") else pa.table(data)
        return table.column_names, len(table), lambda: table.columns, None
    array = _array(data)
    block = array.astype(np.float64, copy=False) if array.dtype.kind in "fiu" else None
    names = [f"x{at}" for at in range(array.shape[1])]
    return names, len(array), lambda: map(pd.Series, array.T), block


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


def _shared_block(frame: pd.DataFrame) -> np.ndarray | None:
    """The row-major array behind a frame, where one pass beats a strided pass for each column."""
    if frame.shape[1] and all(dtype == np.float64 for dtype in frame.dtypes):
        small = frame.size < 1 << 16
        if small or not frame.iloc[:, 0].to_numpy().flags.contiguous:
            return frame.to_numpy()
    return None


def _finite_block(values: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return values if np.isfinite(values.sum()) else finite(values)


def _column(name: str, values: pd.Series | pa.ChunkedArray) -> Cells | Column:
    if not isinstance(values, pd.Series):
        return _from_arrow(name, values)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiu":
        return Column(name, "number", _finite_block(values.to_numpy(np.float64)))
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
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
        labels = _from_arrow(name, values.dictionary)
        if isinstance(labels, Cells):
            return Cells(labels.strings.take(values.indices))
        column = _from_arrow(name, values.dictionary_decode())
        coded = isinstance(column, Column) and column.kind == "number"
        return column.as_text() if isinstance(column, Column) and coded else column
    if types.is_string(stored) or types.is_large_string(stored) or types.is_string_view(stored):
        return Cells(values.cast(pa.string()))
    if types.is_timestamp(stored) or types.is_date(stored):
        return Column(name, "date", timestamp_days(values))
    if types.is_duration(stored):
        seconds = values.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
        return Column(name, "number", seconds)
    if types.is_decimal(stored):
        values = values.cast(pa.string())  # By way of text, it rounds to the nearest float.
    elif not (types.is_integer(stored) or types.is_floating(stored) or types.is_boolean(stored)):
        return _spelled(values.to_pylist())
    numbers = pc.cast(values, pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return Column(name, "boolean" if types.is_boolean(stored) else "number", _finite_block(numbers))
