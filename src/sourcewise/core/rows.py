"""Rows of a table as arrays: the form in which they are summed, sampled and encoded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array

PART = "\x1f"
"""Joins a column's key to a part of it, such as a date's weekday. No column's key holds it."""
MARK = f"{PART}mark"
"""The part that has what cells say beside their value, or in place of one. Most say nothing."""


class Text(NamedTuple):
    codes: NDArray[np.int32]
    """Positions in `levels`; -1 is a missing cell."""
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Rows:
    keys: tuple[str, ...]
    """The numeric columns, sorted."""
    numbers: Array
    """A line for each key and a last one for the label. NaN is a missing cell."""
    texts: dict[str, Text]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Rows with the same columns end to end, holding only the levels that they use."""
        keys = dict.fromkeys(key for part in parts for key in part.texts)
        texts = {key: joined([part.text(key) for part in parts]) for key in keys}
        return cls(parts[0].keys, np.concatenate([part.numbers for part in parts], axis=1), texts)

    def __len__(self) -> int:
        return self.numbers.shape[1]

    @property
    def nbytes(self) -> int:
        """About as much as they take, where a level is a short string."""
        texts = self.texts.values()
        return self.numbers.nbytes + sum(t.codes.nbytes + 80 * len(t.levels) for t in texts)

    @property
    def y(self) -> Array:
        return self.numbers[-1]

    def lines(self, keys: Sequence[str]) -> Array:
        """The numbers for `keys`; a column that these rows lack is missing throughout."""
        if tuple(keys) == self.keys:
            return self.numbers[:-1]
        if len(keys) == 1 and keys[0] in self.keys:
            return self.numbers[None, self.keys.index(keys[0])].copy()
        places = np.array(positions(self.keys, keys), dtype=np.intp)
        lines = self.numbers[places]
        lines[places < 0] = np.nan
        return lines

    def text(self, key: str) -> Text:
        """A column as levels, even if it holds numbers. One that these rows lack is missing."""
        if key in self.texts:
            return self.texts[key]
        if key not in self.keys:
            return Text(np.full(len(self), -1, np.int32), ())
        values, codes = np.unique(self.lines([key])[0], return_inverse=True)
        levels = tuple(f"{value:.15g}" for value in values[~np.isnan(values)])
        return Text(np.where(codes < len(levels), codes, -1).astype(np.int32), levels)

    def codes(self, key: str, numbering: Mapping[str, int]) -> NDArray[np.int32]:
        """A text column's levels by their `numbering`, and -1 for any other cell."""
        codes, levels = self.text(key)
        return np.array([*(numbering.get(level, -1) for level in levels), -1], np.int32)[codes]

    def only(self, keys: Sequence[str], texts: Iterable[str]) -> Self:
        """These rows with just those columns."""
        same = tuple(keys) == self.keys
        numbers = self.numbers if same else np.vstack([self.lines(keys), self.y])
        return type(self)(tuple(keys), numbers, {key: self.text(key) for key in texts})

    def take(self, index: NDArray[np.intp] | slice) -> Self:
        numbers = (
            self.numbers[:, index] if isinstance(index, slice) else self.numbers.take(index, 1)
        )
        texts = {key: Text(text.codes[index], text.levels) for key, text in self.texts.items()}
        return type(self)(self.keys, numbers, texts)

    def blocks(self, size: int = 2048) -> Iterator[Self]:
        """The rows in pieces that stay small when encoded."""
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))


def column_of(key: str) -> str:
    """The column that a key belongs to: itself, unless it is a part of one."""
    return key.partition(PART)[0]


def joined(parts: Sequence[Text]) -> Text:
    """End to end, with only the levels that they use."""
    places: dict[str, int] = {}
    codes = []
    for part in parts:
        renumber = np.full(len(part.levels) + 1, -1, dtype=np.int32)
        used = np.flatnonzero(np.bincount(part.codes + 1)[1:]).tolist()
        renumber[used] = [places.setdefault(part.levels[code], len(places)) for code in used]
        codes.append(renumber[part.codes])
    return Text(np.concatenate(codes), tuple(places))


def positions(held: Sequence[object], wanted: Sequence[object]) -> list[int]:
    """Where each of `wanted` stands in `held`, or -1."""
    places = {item: place for place, item in enumerate(held)}
    return [places.get(item, -1) for item in wanted]
