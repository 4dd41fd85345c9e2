"""What each format hands over: names, and cells that are not yet typed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from sourcewise.tables.cells import Cells
from sourcewise.tables.table import Column
from sourcewise.tables.words import column_key

CHUNK_BYTES = 1 << 23

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Passed = tuple[tuple[str, int | str], ...]


class Chunk(NamedTuple):
    rows: int
    columns: Sequence[Cells | Column | None]  # None may stand for a skipped column.
    passed: Passed = ()

    def only(self, keep: np.ndarray) -> "Chunk":
        if keep.all():
            return self
        columns = [
            Cells(c.strings.filter(keep)) if isinstance(c, Cells) else c and c.take(keep)
            for c in self.columns
        ]
        return Chunk(int(keep.sum()), columns, self.passed)


@dataclass(frozen=True)
class Grid:
    """`chunks()` gives at least one chunk, and can be called again for another pass."""

    names: list[str]
    chunks: Callable[[], Iterator[Chunk]]
    semicolons: bool = False
    decimal: str = ""
    """The mark that numbers were written with, if they come already parsed from text."""

    def only(self, keep: np.ndarray) -> "Grid":
        """The rows that `keep` marks, so that no other has a say in how they are typed."""

        def chunks() -> Iterator[Chunk]:
            start = 0
            for chunk in self.chunks():
                yield chunk.only(keep[start : start + chunk.rows])
                start += chunk.rows

        return replace(self, chunks=chunks)

    def with_constants(self, constants: dict[str, str | None]) -> "Grid":
        """With a column for each of these that it lacks."""
        own = set(map(column_key, self.names))
        new = {name: cell for name, cell in constants.items() if column_key(name) not in own}

        def chunks() -> Iterator[Chunk]:
            for chunk in self.chunks():
                added = [
                    Cells(pa.repeat(pa.scalar(c, pa.string()), chunk.rows)) for c in new.values()
                ]
                yield chunk._replace(columns=[*chunk.columns, *added])

        return replace(self, names=[*self.names, *new], chunks=chunks)
